const sources = [
  'if (true) { function A() {} A.prototype.x = 1; } return new A().x',
  'let inner; { inner = f; function f() {} } return inner === f',
  '{ f = 2; function f() {} f = 3; } return f',
  'switch (1) { case 1: function f() {} f.x = 4; } return f.x',
];
for (const source of sources) console.log(new Function(source)());
