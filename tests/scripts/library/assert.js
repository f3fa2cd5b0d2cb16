const assert = require('node:assert');
const strict = require('node:assert/strict');
const show = require('./parts/show.cjs');

const raise = (value) => () => {
  throw value;
};
const long = Array.from({ length: 20 }, (_, i) => i);

show(() => assert.ok(long.length === 1));
show(() => assert(0, 'needs %d', 4));
show(() => assert.equal(1, '1'));
show(() => strict.equal(1, '1'));
show(() => strict.equal('hello world x', 'hello world y'));
show(() => strict.equal({}, {}));
show(() => strict.notEqual(1, 1));
show(() => strict.deepEqual(long, long.with(15, 0), 'my words'));
show(() => strict.deepEqual(new Error('a'), new Error('b')));
show(() => assert.deepEqual({ a: [1] }, { a: ['1'] }));
show(() => assert.partialDeepStrictEqual({ a: [1, 2, 3], b: 2 }, { a: [1, 3] }));
show(() => assert.match('a', /b/));
show(() => assert.fail());
show(() => assert.ifError(new Error('e')));
show(() => assert.throws(() => {}, TypeError, 'why'));
show(() => assert.throws(raise(new Error('x')), TypeError));
show(() => assert.throws(raise(new Error('x')), { name: /Err/, message: 'y' }));
show(() => assert.throws(raise(new Error('x')), () => 1));
show(() => assert.doesNotThrow(raise(new Error('x'))));
show(() => assert.strictEqual(1));

try {
  strict.equal(1, 2);
} catch (error) {
  console.log(error instanceof assert.AssertionError, { ...error }, error.stack.split('\n')[4].includes(__filename));
}
assert.rejects(async () => {}).catch((error) => console.log(error.message));
assert.rejects(Promise.reject(new RangeError('r')), RangeError).then(() => console.log('rejected'));
