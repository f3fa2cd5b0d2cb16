// node:test, and Mocha's globals.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { folderWith, phased } from '../support.mjs';
import { assertOutcomes, explore, exploreScript } from './support.mjs';

const IMPORTS =
  "const { test, describe, it, before, mock } = require('node:test'); const sleep = require('timers/promises').setTimeout;";

// A name, the script, and its report.
const NODE_REPORTS = [
  [
    'passes, skips and notes',
    "describe('s', () => { it('a', (t) => t.diagnostic('note')); it.skip('b'); it.todo('c', () => { throw 1; }); });",
    ['  # note', '✔ s > a', '- s > b (skipped)', '- s > c (todo)', '1 passed, 0 failed, 1 skipped, 1 todo'],
  ],
  [
    'a failing subtest',
    "test('a', (t) => t.test('b', () => { throw new Error('two\\nlines'); })); test('c', () => {});",
    ['✖ a > b: two lines', '✔ c', '1 passed, 1 failed'],
  ],
  [
    "an exception in a test's timer",
    "test('a', (t, done) => setTimeout(() => { throw new Error('x'); })); test('b', () => {});",
    ['✖ a: x', '✔ b', '1 passed, 1 failed'],
  ],
  [
    'an exception after its test, while another runs',
    "test('a', () => { setTimeout(() => { throw new Error('x'); }, 1); }); test('b', () => sleep(50));",
    ['✔ a', '✖ a (after it had ended): x', '✔ b', '2 passed, 1 failed'],
  ],
  [
    'rejections after their test',
    `test('a', () => { Promise.reject(new Error('x')); sleep(1).then(() => { throw new Error('y'); }); });
     test('b', () => sleep(50));`,
    ['✔ a', '✖ a (after it had ended): x', '✖ a (after it had ended): y', '✔ b', '2 passed, 2 failed'],
  ],
  [
    'a timeout',
    "test('a', { timeout: 5 }, (t) => sleep(1e6, 0, { signal: t.signal }));",
    ['✖ a: timed out after 5 ms', '0 passed, 1 failed'],
  ],
  [
    'tests that cannot finish',
    "test('a', (t, done) => {}); test('b', () => new Promise(() => {})); test('c', () => {});",
    [
      ...['a', 'b'].map((name) => `✖ ${name}: it never finished: nothing is left that could end it`),
      '✔ c',
      '1 passed, 2 failed',
    ],
  ],
  [
    'an exit inside a test',
    "test('a', () => process.exit(0));",
    ['✖ a: the process exited before it finished', '0 passed, 1 failed'],
  ],
  [
    'a failing hook',
    "describe('s', () => { before(() => { throw new Error('x'); }); it('a', () => {}); });",
    ['- s > a (skipped: its suite failed first)', '✖ s: x', '0 passed, 1 failed, 1 skipped'],
  ],
  ['what we lack', "test('a', () => mock.module());", ['✖ a: mock.module is not a function', '0 passed, 1 failed']],
];

for (const [name, source, report] of NODE_REPORTS) {
  test(`node:test reports ${name}`, async () => {
    const run = await phased(['run', '--clock', 'virtual', '-e', `{ ${IMPORTS} ${source} }`]);
    assert.deepEqual([run.lines, run.status], [report, report.at(-1).includes(' 0 failed') ? 0 : 1], run.stderr);
  });
}

const MOCHA_REPORTS = [
  [
    'runs hooks around tests, and tests before suites',
    `describe('s', function () {
       before(function () { this.shared = 7; });
       context('inner', () => { beforeEach('named', () => log('inner')); specify('b', function () { log(this.shared); }); });
       beforeEach(() => log('outer'));
       afterEach(function () { log(this.currentTest.title, this.currentTest.state); });
       after((done) => setTimeout(() => done(log('after')), 5));
       it('a', (done) => fs.stat('.', done));
     });`,
    'outer a passed ✔ s > a outer inner 7 b passed ✔ s > inner > b after 2 passed, 0 failed',
  ],
  [
    'skips',
    "it('a'); xit('b', () => {}); it('c', function () { this.skip(); }); describe('s', () => { before(function () { this.skip(); }); it('d', log); });",
    '- a (skipped) - b (skipped) - c (skipped) - s > d (skipped) 0 passed, 0 failed, 4 skipped',
  ],
  [
    'picks',
    "it('a', log); describe('s', () => { it.only('b', () => {}); it('c', log); });",
    '✔ s > b 1 passed, 0 failed',
  ],
  [
    'has no timeout until one is set',
    `it('a', (done) => setTimeout(done, 60000)); it('b', function (done) { this.timeout(10); setTimeout(done, 99); });
     describe('s', function () { this.timeout('1s'); it('c', (done) => setTimeout(done, 2000)); });`,
    '✔ a ✖ b: timed out after 10 ms ✖ s > c: timed out after 1000 ms 1 passed, 2 failed',
  ],
  [
    'notices a second call of done',
    "it('a', (done) => { done(); setTimeout(done, 50); });",
    '✔ a ✖ a (after it had ended): done() was called more than once 1 passed, 1 failed',
  ],
  [
    'retries',
    "let runs = 0; it('a', () => { if (++runs < 3) throw new Error(); }).retries(2);",
    '✔ a 1 passed, 0 failed',
  ],
  [
    'retries as a test asks',
    "let runs = 0; it('a', function () { this.retries(1); throw new Error(++runs); });",
    '✖ a: 2 0 passed, 1 failed',
  ],
];

for (const [name, source, report] of MOCHA_REPORTS) {
  test(`Mocha ${name}`, async (t) => assertOutcomes(await exploreScript(t, source), [report]));
}

test('a retry does not hide a race', async (t) => {
  const source = `it('a', async () => {
    let isFirst; fs.stat('.', () => (isFirst = true)); await fs.promises.stat('.'); if (!isFirst) throw new Error('race');
  }).retries(3);`;
  const { texts } = await exploreScript(t, source, ['--depth', '1']);
  assert.deepEqual(texts, ['✔ a 1 passed, 0 failed', '✖ a: race 0 passed, 1 failed']);
});

test("Mocha's tests begin after a module's awaits", async (t) => {
  const source =
    "it('a', () => {}); await new Promise((resolve) => setTimeout(resolve, 9)); before(() => console.log('first'));";
  const cwd = folderWith(t, { 'a.mjs': source });
  const [{ schedule, stdout }] = (await explore(['a.mjs'], { cwd })).outcomes;
  assert.deepEqual(stdout, ['first', '✔ a', '1 passed, 0 failed']);
  assert.deepEqual((await phased(['run', '--schedule', schedule, 'a.mjs'], { cwd })).lines, stdout);
  assert.deepEqual((await phased(['run', 'a.mjs'], { cwd })).lines, stdout);
});

for (const name of ['node-test-order.mjs', 'mock-timers.cjs']) {
  test(`node:test runs ${name} as Node does`, async () => {
    const file = fileURLToPath(new URL(name, import.meta.url));
    const run = await phased(['run', file]);
    assert.equal(run.status, 0, run.stderr);
    const logged = run.lines.filter((line) => line.startsWith('>'));
    assert.equal(`${logged.join('\n')}\n`, readFileSync(file.replace(/.js$/, 'out'), 'utf8'));
  });
}
