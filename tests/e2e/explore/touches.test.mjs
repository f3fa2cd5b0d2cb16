// The engine must report each use of the heap to explore, on its fast paths too. Each case has one callback that writes
// and one that reads, both of which have run often before. If either use is not reported, one outcome is lost.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { exploreScript } from './support.mjs';

const RUNS_BEFORE = 3000;

// The state, the ways to change it, and the ways to see the change. The first of each is paired with all of the other.
const STATES = [
  ['let v = 1', ['v = 2', 'v++', '++v', 'v--', 'v += 2', 'v += "a"', 'v *= 3', '[v] = [2]', 'for (v of [2]);'],
    ['v', 'v + 1', 'v < 2', 'v === 1 ? 1 : 2', 'v | 0', '-v', '[0, 1, 2][v]', '(() => v)()']],
  ['var v = 1', ['v = 2', 'v++', 'v += 2'], ['v', 'v + 1', 'v < 2']],
  ['let v = () => 1', ['v = () => 2'], ['v()']],
  ['let v = { x: 1 }', ['v = { x: 2 }'], ['v.x']],
  ['let v = "a"', ['v += "b"'], ['v', 'v.length', 'v[1]', 'v.charCodeAt(1)']],
  ['const o = { x: 1, get g() { return this.x; }, set g(x) { this.x = x; }, m() { return this.x; }, n() { this.x = 2; } }, k = "x"',
    ['o.x = 2', 'o.x++', 'o.x += 2', 'o[k] = 2', 'o[k]++', 'o.g = 2', 'o.n()', 'delete o.x', 'Object.assign(o, { x: 2 })',
      'Reflect.set(o, k, 2)', 'Object.defineProperty(o, k, { value: 2 })', 'const p = o; p.x = 2'],
    ['o.x', 'o[k]', 'o?.x', 'o.g', 'o.m()', '(({ x }) => x)(o)', '((p) => p.x + 1)(o)', 'Reflect.get(o, k)']],
  ['const o = { x: 1 }', ['o.x = 2'],
    ['({ ...o }).x', '(({ ...rest }) => rest.x)(o)', 'Object.assign({}, o).x', 'Object.values(o)', 'Object.entries(o)', 'JSON.stringify(o)', 'structuredClone(o).x']],
  ['const o = { x: 1 }, k = "y"', ['o.y = 2', 'o[k] = 2', 'Object.assign(o, { y: 2 })'],
    ['o.y', 'o[k]', 'k in o', 'Object.hasOwn(o, k)', 'o.hasOwnProperty(k)', 'Object.keys(o)', 'JSON.stringify(o)', '({ ...o }).y',
      '(() => { let s = ""; for (const key in o) s += key; return s; })()']],
  ['const top = { x: 1, m: () => 1 }, middle = Object.create(top), o = Object.create(middle)',
    ['top.x = 2', 'middle.x = 2', 'o.x = 2', 'Object.setPrototypeOf(middle, { x: 2 })', 'Object.setPrototypeOf(o, { x: 2 })'], ['o.x']],
  ['class A { m() { return 1; } } class B extends A { n() { return super.m(); } } const o = new B()',
    ['A.prototype.m = () => 2'], ['o.m()', 'o.n()']],
  ['function F() {} const o = new F()', ['F.prototype = {}', 'Object.setPrototypeOf(o, null)'], ['o instanceof F']],
  ['function F() { this.x = 1; }', ['F.prototype = { y: 2 }', 'F.prototype.y = 2'], ['new F().y']],
  ['const o = new Box()', ['o.set(2)', 'o.step()'], ['o.get()']],
  ['const a = [1, 2, 3], i = 2',
    ['a[2] = 9', 'a[i] = 9', 'a[i]++', 'a.pop()', 'a.shift()', 'a.unshift(0)', 'a.splice(2, 1)', 'a.fill(9)', 'a.reverse()', 'a.length = 0', 'a.sort((x, y) => y - x)'],
    ['a[2]', 'a[i]', 'a.at(2)', '[...a]', 'a.slice()', '[].concat(a)', 'a.join()', 'a.indexOf(3)', 'a.includes(3)', 'a.map((x) => x)', 'a.filter(Boolean)',
      'a.reduce((x, y) => x + y)', 'Array.from(a)', 'Math.max(...a)', 'Math.max.apply(null, a)', '(([, , x]) => x)(a)', 'JSON.stringify(a)', 'new Uint8Array(a)', '[...new Set(a)]',
      '(() => { let s = 0; for (const x of a) s += x; return s; })()', '(() => { let s = 0; a.forEach((x) => (s += x)); return s; })()']],
  ['const a = [1]', ['a.push(2)', 'a[1] = 2', 'a[a.length] = 2'], ['a.length', 'a[1]', '1 in a', 'Object.keys(a)']],
  ...['Uint8Array', 'Int32Array', 'Float64Array'].map((type) =>
    [`const a = new ${type}(2), i = 1`, ['a[i] = 2', 'a[i]++', 'a.fill(2)', 'a.set([2, 2])'], ['a[i]', 'a[1]', '[...a]', 'a.slice()']]),
  ['const b = Buffer.alloc(2), view = new DataView(b.buffer, b.byteOffset)', ['b[0] = 1', 'b.writeUInt16LE(1)', 'b.write("a")', 'view.setUint8(0, 1)'],
    ['b[0]', 'b.readUInt16LE()', 'b.toString("hex")', 'view.getUint8(0)']],
  ['const m = new Map([[1, 1]])', ['m.set(1, 2)', 'm.delete(1)', 'm.clear()'],
    ['m.get(1)', '[...m]', '[...m.values()]', 'new Map(m).get(1)', '(() => { for (const [, x] of m) return x; })()']],
  ['const s = new Set()', ['s.add(1)'], ['s.has(1)', 's.size', '[...s]']],
  ['const m = new WeakMap(), k = {}', ['m.set(k, 1)'], ['m.get(k)', 'm.has(k)']],
  ['const r = /a/g', ['r.lastIndex = 1', 'r.test("a")', 'r.exec("a")'], ['r.lastIndex', 'r.test("a")', 'r.exec("a")']],
  ['const g = (function* () { yield 1; yield 2; })()', ['g.next()', 'for (const _ of g) break'], ['g.next().value', '[...g]']],
  ['const g = [1, 2].values()', ['g.next()', 'for (const _ of g) break'], ['g.next().value', '[...g]']],
  ['globalThis.shared = 1', ['shared = 2', 'shared++', 'globalThis.shared = 2'], ['shared', 'shared + 1', 'globalThis.shared']],
  ['Math.abs = () => 1', ['Math.abs = () => 2'], ['Math.abs(1)']],
];

const script = (state, write, read) => `
  class Box { #x = 1; get() { return this.#x; } set(x) { this.#x = x; } step() { this.#x++; } }
  function make() { ${state}; return [() => { ${write}; }, () => ${read}]; }
  for (let n = 0; n < ${RUNS_BEFORE}; n++) { const [write, read] = make(); read(); write(); }
  const [write, read] = make();
  fs.stat('.', () => write());
  fs.stat('.', () => log(String(read())));`;

test('two callbacks that share nothing take one schedule', async (t) => {
  const { schedules, complete } = await exploreScript(t, script('const o = { x: 1, y: 1 }', 'o.x = 2', 'o.y'));
  assert.deepEqual([schedules, complete], [1, true]);
});

for (const [state, writes, reads] of STATES) {
  test(`each use is seen: ${state}`, async (t) => {
    const pairs = [...writes.map((write) => [write, reads[0]]), ...reads.slice(1).map((read) => [writes[0], read])];
    const lost = [];
    for (const [write, read] of pairs) {
      const { texts, status } = await exploreScript(t, script(state, write, read));
      if (texts.length !== 2 || status) lost.push(`${write} against ${read}: ${texts} (exit ${status})`);
    }
    assert.deepEqual(lost, []);
  });
}
