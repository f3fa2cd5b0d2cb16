const sources = [
  'a = 1; const a = 2;',
  '(() => { [a] = [1]; })(); const a = 2;',
  'eval("a = 1"); const a = 2;',
  'class A { [A = 1]() {} }',
  'const a = 2; a = 1;',
  'const a = 2; (() => { a = 1; })();',
];
for (const source of sources) {
  try {
    new Function(source)();
  } catch (error) {
    console.log(error.name);
  }
}
