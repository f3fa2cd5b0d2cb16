// The name of a function expression is hidden by whatever the function declares.
const sources = [
  'function a(a) { eval(""); return a; }',
  'function a() { var a = 2; eval(""); return [a, eval("a"), (() => a)()]; }',
  'function a(x, y = typeof a) { var a = 3; return [a, y]; }',
  'function a(x, y = () => typeof a) { var a = 4; return [a, y(), (() => a)()]; }',
  'function a() { const before = typeof a; eval("var a = 5"); return [before, a, (() => a)(), eval("a")]; }',
  'function a() { eval(""); a = 6; return [typeof a, (() => typeof a)()]; }',
];
for (const source of sources) console.log(new Function(`return ${source}`)()(1));
