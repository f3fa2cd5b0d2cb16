// Valid programs that the parser must accept, and what they give.
const programs = [
  'let n = 0; a: b: for (let i = 0; i < 3; i++) { n++; continue a } n',
  'let n = 0; a: b: c: do for (const x of [1, 2]) { n += x; continue b } while (n < 3); n',
  'let n = 0; a: b: while (n < 3) { n++; break a } n',
  'a: { b: for (;;) continue a }',
  'a: b: { for (;;) continue a }',
  'Object.keys(new (class { get\n *one() {}\n set\n *two() {} })()).join()',
  'Object.keys(class { static get\n *one() {} }).join()',
  'class A { get *one() {} }',
  'new (class { prototype = 1 })().prototype',
  'class A { static prototype = 1 }',
];
for (const program of programs) {
  try {
    console.log(eval(program));
  } catch (error) {
    console.log(error.name);
  }
}
