const sources = [
  'class A { [eval("var leaked")]() {} } leaked',
  'class A extends (eval("var leaked = Object; leaked")) {} leaked',
  'class A { [frozen.x = 1]() {} }',
  'class A extends (delete frozen.x, Object) {}',
  'class A {} frozen.x = 1; eval("var leaked"); leaked',
  'try { class A extends 1 {} } catch {} frozen.x = 1',
];
for (const source of sources) {
  try {
    new Function('frozen', source)(Object.freeze({ x: 0 }));
    console.log('sloppy');
  } catch (error) {
    console.log(error.name);
  }
}
