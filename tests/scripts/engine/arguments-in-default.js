for (const mode of ['', '"use strict";']) {
  console.log(new Function(`${mode} return function (a, b = eval("arguments.length")) { return [b, arguments[0]]; }`)()(5));
}
