// To assign to a function expression's name throws in strict code, although that function is sloppy.
for (const change of ['a = 1', 'a *= 2', 'a++', '[a] = [1]', 'for (a of [1]);']) {
  for (const inner of [
    `(() => { ${change} })()`,
    `(() => { 'use strict'; ${change} })()`,
    `eval('"use strict"; ${change}')`,
    `class C { static { ${change} } }`,
    `with ({}) (function () { 'use strict'; ${change} })()`,
  ]) {
    try {
      console.log(inner, new Function(`return (function a() { ${inner}; return typeof a; })()`)());
    } catch (error) {
      console.log(inner, error.name);
    }
  }
}
