// Rare kinds inside plain data, and plain data inside them.
const { inspect, types } = require('node:util');

const bare = (error) => Object.assign(error, { stack: `${error}` });
let calls = 0;
const counted = { [inspect.custom]: () => `call ${++calls}` };
const root = { counted, bytes: Buffer.of(1, 2), [Symbol("it's")]: 'line\n'.repeat(20) };
root.error = Object.assign(bare(new RangeError('far')), { root, list: [1, , 3] });
root.pairs = new Map([[root.bytes, new Set([root])]]).entries();
console.log(root);
console.log(inspect(root, { depth: 5, compact: true, sorted: true }));
console.log(JSON.stringify(inspect(root.error, { colors: true, depth: 1 })), calls);

for (const wrap of [(inner) => ({ inner }), (inner) => new Map([[0, inner]])]) {
  let deep = {};
  for (let i = 0; i < 50_000; i++) deep = wrap(deep);
  console.log(inspect(deep, { depth: null }).includes('Inspection interrupted prematurely'));
}

const failing = { get inner() { throw bare(new Error('getter')); } };
try {
  inspect([[{ [inspect.custom]: () => failing.inner }]]);
} catch (error) {
  console.log(error.message, inspect({ failing }, { getters: true }));
}

// Old libraries extend Object.prototype.
for (const name of ['keys', 'values', 'items', 'base', 'list']) {
  Object.defineProperty(Object.prototype, name, { value: () => [], writable: true, configurable: true });
}
console.log(Object.assign(new Date(0), { a: 1 }), Object.assign(new Set([1]), { a: 1 }));

for (const name of Object.keys(process.env)) delete process.env[name];
process.env.PORT = 80;
console.log(process.env, structuredClone(process.env), types.isProxy(process.env));
