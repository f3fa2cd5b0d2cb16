// A parameter is one variable for the defaults and the body, unless the body declares it again.
const sources = [
  '(a, b = a++) => [a, b]',
  '(a, read = () => a) => { a = 2; return [read(), (() => a)()]; }',
  '(a, write = (x) => (a = x)) => { write(3); return [a, (() => a)()]; }',
  '(x, { a } = { a: 1 }, read = () => a) => { a += 3; return [a, read()]; }',
  '(a, read = () => a) => { var a; const before = a; a = 5; return [before, a, read()]; }',
  '(a, read = () => a) => { function a() {} return [typeof a, read()]; }',
  '(a, b = (a = 6), ...rest) => { var a; return [a, b, rest]; }',
  'function (a, read = () => a) { a = 7; return [read(), arguments[0]]; }',
  '(a, b = eval("a = 8")) => [a, eval("a")]',
  '(x) => [...(function* (a, read = () => a) { yield a++; yield read(); })(x)]',
];
for (const source of sources) console.log(new Function(`return ${source}`)()(1));
