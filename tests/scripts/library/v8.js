const assert = require('node:assert');
const v8 = require('node:v8');

const circle = { name: 'é' };
circle.self = [circle, new Map([[circle, new Set([circle])]])];
const shared = Buffer.from('ab');
const values = [
  ...[undefined, null, true, false, 0, -0, -1, 2 ** 31 - 1, -(2 ** 31), 2 ** 31, 1.5, Infinity, 0n, -5n, 2n ** 70n],
  ...['', 'plain', '€', ['€', 'a😀', '\ud800'], '€'.repeat(70), { 1: 'a', b: { c: [] }, 4294967295: 0 }],
  ...[[1, 'a'], [1, , 'a'], Object.assign(['a'], { extra: 1 }), circle, [shared, shared], JSON.parse('{"__proto__": 1}')],
  ...[new Date(1e12), /a/dgimsy, /b/u, /c/v, Object(true), Object(1.5), Object('a'), Object(2n), new ArrayBuffer(2)],
  ...[new ArrayBuffer(1, { maxByteLength: 4 }), new Uint16Array([1, 2, 3]).subarray(1), new DataView(new ArrayBuffer(1))],
  new BigInt64Array([-1n]),
];
for (const value of values) {
  const bytes = v8.serialize(value);
  assert.deepStrictEqual(v8.deserialize(bytes), value);
  console.log(bytes.toString('hex').slice(0, 100));
}

const error = Object.assign(new RangeError('far', { cause: [1, 'a'] }), { stack: 'here' });
console.log(v8.serialize(error).toString('hex'));
const copy = v8.deserialize(v8.serialize(error));
console.log(copy instanceof RangeError, copy.message, copy.cause, copy.stack);

for (const wrong of [Symbol('s'), () => {}, new WeakMap(), Promise.resolve(), new Proxy({}, {})]) {
  assert.throws(() => v8.serialize({ wrong }), /could not be cloned/);
}
const whole = v8.serialize(values);
for (let size = 0; size < whole.length; size += 7) assert.throws(() => v8.deserialize(whole.subarray(0, size)));

const { used_heap_size: used, total_heap_size: total, heap_size_limit: limit } = v8.getHeapStatistics();
console.log(used > 0, total >= used, limit > total, v8.getHeapSpaceStatistics().some((space) => space.space_used_size > 0));
