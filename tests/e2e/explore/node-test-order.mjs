// Logs the order in which node:test calls things. node-test-order.out has the lines with a > that Node 26 printed.
import assert from 'node:assert';
import test, { after, afterEach, before, beforeEach, describe, it, mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

const lines = [];
const log = (...words) => void lines.push(`> ${words.join(' ')}`);
process.on('exit', () => console.log(lines.join('\n')));

before(() => log('before'));
after(() => log('after'));
beforeEach((t) => log('beforeEach', t.name));
afterEach((t) => log('afterEach', t.name, t.passed));

test('subtests', (t) => {
  t.after(() => log('t.after'));
  t.afterEach((child) => log('t.afterEach', child.name));
  t.test('first', () => sleep(1).then(() => log('first')));
  t.test('second', (child) => log(child.fullName));
});

describe('suite', () => {
  log('building');
  before((_, done) => setImmediate(() => done(log('suite before'))));
  after(() => log('suite after'));
  describe('inner', () => {
    beforeEach(() => log('inner beforeEach'));
    it('deep', function (t) {
      log(t.fullName, this === t);
    });
  });
  it.skip('skipped', () => log('never'));
  it.todo('todo', () => log('todo runs'));
});

describe('async suite', async () => {
  await sleep(1);
  it('late', (t) => log(t.fullName));
});

describe('at once', { concurrency: true }, () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  it('waits', () => released.then(() => log('released')));
  it('releases', () => release());
});

test('plans', (t) => {
  t.plan(2);
  t.assert.equal(1, '1');
  t.assert.throws(() => t.plan(1));
});

const counter = {
  count: 1,
  add(amount) {
    return (this.count += amount);
  },
  get double() {
    return this.count * 2;
  },
};

test('mocks', (t) => {
  const fn = mock.fn(
    (a) => a + 1,
    (a) => a - 1,
    { times: 2 },
  );
  fn.mock.mockImplementationOnce(() => 0, 1);
  log(fn(5), fn(5), fn(5), fn.mock.callCount(), fn.length, JSON.stringify(fn.mock.calls[2].arguments));
  const add = t.mock.method(counter, 'add');
  t.mock.getter(counter, 'double', () => 'many');
  log(counter.add(2), add.mock.calls[0].this === counter, add.mock.calls[0].result, counter.double);
  const thrower = mock.fn(assert.fail);
  assert.throws(() => thrower('x'));
  const Mocked = mock.fn(Map);
  log(thrower.mock.calls[0].error.message, new Mocked([[1, 2]]).size, Mocked.mock.calls[0].target === Map);
});

test('mocks end with their test', () => log(counter.add.mock, counter.double));
log('end of file');
