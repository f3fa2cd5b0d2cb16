const { format, inspect } = require('node:util');
const show = require('./parts/show.cjs');

const withStack = (error, ...frames) => Object.assign(error, { stack: [error, ...frames].join('\n    at ') });
class Shape {
  static sides = 0;
  get area() {
    return 1;
  }
}

console.log(
  class extends Shape {},
  Shape,
  async function* pages() {},
  Object.setPrototypeOf(function bare() {}, null),
);
console.log([1, , , 4], Object.assign([1], { extra: true }), Object.create(Object.create(null)), Math, [1].values());
console.log(
  new WeakSet(),
  new WeakRef(Shape),
  new SharedArrayBuffer(2),
  (function () {
    return arguments;
  })(1),
);
console.log({ ['__proto__']: 1, 'a-b': -0, [Symbol('s')]: 2n, $: '\x9f\ud800' });

console.log(TextEncoder, TypeError, Map, structuredClone(new Error('cloned')).stack.startsWith('Error: cloned\n'));

const ring = { name: 'ring', list: [] };
ring.list.push(ring, new Map([[ring, ring.list]]));
console.log(ring);

// A proxy's traps never run, and an iterator does not move.
const proxy = new Proxy({ a: 1 }, { get: () => console.log('trap'), ownKeys: () => console.log('trap') });
const revocable = Proxy.revocable({}, {});
revocable.revoke();
console.log([proxy, new Proxy(proxy, {}), revocable.proxy], inspect(new Proxy([], {}), { showProxy: true }));
const entries = new Map([
  [1, 'a'],
  [2, 'b'],
  [3, 'c'],
]).entries();
entries.next();
console.log(entries, entries.next().value, entries, new Set('ab').values());

const shared = ['a', 'b', 'c', 'd', 'e'];
console.log(
  withStack(new Error('outer', { cause: withStack(new TypeError('inner'), 'x', ...shared) }), 'y', ...shared),
);
console.log(withStack(new AggregateError([withStack(new Error('one'))], 'all')), {
  nested: withStack(new Error('n'), 'f'),
});
console.log(withStack(new Error('deep'), 'start', ...Array(6).fill(['ping', 'pong']).flat()));

class Invalid extends Error {
  name = 'Invalid';
}
Error.stackTraceLimit = 0;
console.log(new Invalid('named after it was made'), Object.assign(new Error(), { message: 'set later' }).stack);

const detached = new Uint8Array(2);
structuredClone(detached, { transfer: [detached.buffer] });
console.log(detached, detached.buffer, Object.assign(new Date(0), { toISOString: null }));

const custom = { [inspect.custom]: (depth, options, again) => `depth ${depth}\n${again([1], options)}` };
console.log(
  { custom },
  { [inspect.custom]: () => new Set([1]) },
  inspect(custom, { customInspect: false, depth: 0 }).length > 20,
);
console.log(inspect(new Shape(), { showHidden: true, getters: true }), inspect({ a: { b: 1 } }, false, 0));
console.log(JSON.stringify(inspect([/^a(?<n>b|[c-d]+)\d{1,2}$/g, null, 'x', new Date(0)], { colors: true })));

let chain = {};
for (let i = 0; i < 70; i++) chain = { chain };
console.log(inspect(chain, { depth: null }).length);

console.log(format('%s %s %s %j %o %i%%', { a: { b: 1 } }, { toString: () => 'own' }, 5n, ring, [1], '12.5px'));
show(() => (inspect.defaultOptions = null));
inspect.defaultOptions = { depth: 0, numericSeparator: true };
console.log({ a: { b: 1 } }, 1234567);
