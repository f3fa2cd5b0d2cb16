// The engine drops the check on a `let` or `const` only where it must have its value.
function show(name, run) {
  try {
    console.log(name, run());
  } catch (error) {
    console.log(name, error.name, error.name === 'TypeError' && /function/.test(error.message) ? error.message : '');
  }
}

// Each body is tried alone, and behind enough other locals to be out of the tracked range.
const BODIES = [
  'let x = x;',
  'let [a = b, b] = [];',
  'let [a] = a;',
  'const { a = a } = {};',
  'x = 1; let x;',
  'x++; let x = 0;',
  'typeof x; let x;',
  'for (let x of x);',
  'for (const x in { x });',
  'for (let i = 0, j = i + 1; ; ) return j;',
  'switch (1) { case 0: let x = 1; case 1: return x; }',
  'switch (0) { case 0: let x = 1; case 1: return x; }',
  'for (const n of [0, 1]) switch (n) { case 0: let x = 1; break; case 1: x = 2; } return "assigned";',
  'for (let i = 0; i < 2; i++) { if (i) return x; let x = 1; }',
  'let i = 0; do { if (i++) x += 1; let x = 1; } while (i < 2); return i;',
  'outer: for (let i = 0; i < 3; i++) { for (;;) { if (i === 2) return y; if (i) continue outer; break; } let y = i; }',
  'let n = 0; for (;;) { try { if (n++) return x; } finally { n++; } let x = 5; }',
  'try { throw 1; } catch { return x; } finally { 0; } let x;',
  'let out; try { let x = (() => { throw 1; })(); } catch { let x = 3; out = x; } return out;',
  'a: try { break a; } finally { return x; } let x = 1;',
  'for (const n of [0, 1]) { if (n) return eval("x"); let x = 1; }',
  'for (const n of [0, 1]) { const get = () => x; if (n) return get(); let x = 1; }',
  'for (const n of [0, 1]) { const get = () => eval("x"); if (n) return get(); let x = 1; }',
  'for (const n of [0, 1]) { with ({}) if (n) x += 1; let x = 1; } return "added";',
  'for (const n of [0, 1]) { if (n) [x] = [2]; let x = 1; } return "assigned";',
  'for (const n of [0, 1]) { if (n) x = 2; const x = 1; }',
  'const out = []; for (const n of [0, 1]) { let x; out.push(x); x = n; } return out;',
  'class A extends A {}',
  'class A { static [A.name] = 1; }',
  'return ((a = b, b) => a)();',
  'new (class extends Object { constructor() { let x = 1; this.x = x; super(); } })();',
  'return new (class extends Object { constructor(n) { let x = 1; if (n) super(); this.x = x; } })(0);',
  'const walk = (function* () { for (const n of [0, 1]) { yield n; if (n) yield x; let x = 1; } })(); return [...walk];',
  'let s = "a"; const tail = { toString: () => ((s = "b"), "c") }; s += tail; return s;',
  'let n = "1"; n++; let m = 1n; m--; let k = 2 ** 31 - 1; k++; return [n, m, k];',
  'let n = "1"; (() => { n++; n += 1; n--; })(); return n;',
  'const f = 1; f();',
  'const f = 1, a = 2; a + 1; f(a);',
  'const o = {}; o.missing();',
];
const padding = `let ${Array.from({ length: 300 }, (_, i) => `p${i} = ${i}`).join()};`;
for (const body of BODIES) {
  show(body, new Function(body));
  show('  far:', new Function(padding + body));
}
