for (const mode of ['', '"use strict";']) {
  for (const change of ['eval(""); a = 1', 'eval("a = 1")']) {
    try {
      console.log(new Function(`${mode} return (function a() { (() => { ${change}; })(); return typeof a; })()`)());
    } catch (error) {
      console.log(error.name);
    }
  }
}
