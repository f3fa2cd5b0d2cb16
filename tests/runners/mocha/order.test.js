const assert = require('node:assert/strict');

const log = [];
describe('outer', function () {
  before(function () {
    this.shared = 1;
  });
  describe('inner', () => it('runs after the tests beside it', () => assert.deepEqual(log, ['outer'])));
  it('has what the hooks gave it', function () {
    log.push('outer');
    assert.deepEqual([this.shared, this.fromRoot], [1, true]);
  });
  it('done with an error', (done) => void setTimeout(done, 1, new Error('no')));
  it('a timeout', (_done) => {}).timeout(20);
  it('leaves a rejection unhandled', (done) => void (Promise.reject(new Error('no')), setTimeout(done, 1)));
  it('has no function');
  it('skips itself', function () {
    this.skip();
  });
  let tries = 0;
  it('is retried', function () {
    this.retries(2);
    assert.equal(++tries, 3);
  });
});
