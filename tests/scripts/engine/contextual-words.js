const sources = [
  'return (async => async)(1)',
  'return (([let = 2]) => let)([])',
  'return Object.keys(new (class { static\n })())',
  'var static = 4; class A {} static; class B {} 010; return static',
  'return ((a = `10` / 2) => a)()',
  'var of = 12; for (let a = of / 2; ; ) return a',
  'for (const a of /[)]/.exec(")")) return a',
  'return ((a = function () { if (1) /[)]/.test(""); return 7; }) => a())()',
  'return ((a = { default: 16 }.default / 2) => a)()',
];
for (const source of sources) console.log(new Function(source)());
