// Files for Jest, Vitest and Mocha: the results that the real runners gave, and searches of such files.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { RUNNERS, copyOfProject, here, projectWith, testFilesOf } from '../../runners/support.mjs';
import { folderWith, phased } from '../support.mjs';
import { explore } from './support.mjs';

const recorded = JSON.parse(readFileSync(`${here}/recorded.json`, 'utf8'));
const STATUSES = { '✔': 'passed', '✖': 'failed', '-': 'skipped' };

/** As recorded.json has them. Vitest's report has no entry for a suite whose hook failed. */
const resultsIn = (lines) =>
  lines
    .filter((line) => STATUSES[line[0]] && !line.startsWith('✖ a failed beforeAll:'))
    .map(
      (line) =>
        `${STATUSES[line[0]]}: ${line
          .slice(2)
          .replace(/: .*| \(\w+\)$/, '')
          .replaceAll(' > ', ' ')}`,
    );

// Vitest 5 has bundled the packages that earlier releases depend on.
for (const [runner, release = runner] of [...RUNNERS.map((name) => [name]), ['vitest', 'vitest-4']]) {
  for (const file of testFilesOf(runner)) {
    test(`${runner}/${file} has the real runner's results, with the packages of ${release}`, async (t) => {
      const expected = recorded[`${runner}/${file}`];
      const run = await phased(['run', file], { cwd: copyOfProject(t, runner, release) });
      assert.deepEqual(resultsIn(run.lines), expected, run.stderr);
      assert.equal(run.status, Number(expected.some((line) => line.startsWith('failed'))));
    });
  }
}

const SEARCH = `export function searcher(ask: (text: string) => Promise<string>, guarded: boolean) {
  let latest = 0;
  const state = { shown: '', async type(text: string) {
    const mine = ++latest;
    const answer = await ask(text);
    if (!guarded || mine === latest) state.shown = answer;
  } };
  return state;
}`;
const HEADS = {
  jest: 'const fn = jest.fn;',
  vitest: "import { expect, test, vi } from 'vitest'; const fn = vi.fn;",
  'node:test':
    "import { mock, test } from 'node:test'; import { expect } from 'expect'; const fn = mock.fn.bind(mock);",
};

for (const [runner, head] of Object.entries(HEADS)) {
  test(`--async-mocks finds a stale response under ${runner}, and the replay repeats it`, async (t) => {
    const source = `${head}
      import { searcher } from './search.ts';
      for (const guarded of [false, true])
        test(guarded ? 'guarded' : 'naive', async () => {
          const box = searcher(fn(async (text: string) => text), guarded);
          await Promise.all([box.type('a'), box.type('ab')]);
          expect(box.shown).toBe('ab');
        });`;
    const cwd = projectWith(t, runner, { 'search.ts': SEARCH, 'a.test.ts': source });
    assert.equal((await explore(['a.test.ts'], { cwd })).status, 0);
    assert.equal((await explore(['--async-mocks', '--grep', 'guarded', 'a.test.ts'], { cwd })).status, 0);

    const { failure } = await explore(['--async-mocks', 'a.test.ts'], { cwd });
    assert.match(failure.stdout[0], /^✖ naive/);
    assert.match(failure.decisions.join('\n'), /the mock that was called at search\.ts:5 settled late/);
    const replay = await phased(['run', '--async-mocks', '--schedule', failure.schedule, 'a.test.ts'], { cwd });
    assert.deepEqual([replay.status, replay.lines], [1, failure.stdout]);
  });
}

const TESTING_LIBRARY = [
  "import { waitFor } from '@testing-library/dom';",
  'waitFor(() => expect(done).toBe(true), slowly)',
];
for (const [runner, imports, wait] of [
  ['jest', ...TESTING_LIBRARY],
  ['vitest', ...TESTING_LIBRARY],
  ['vitest', '', 'vi.waitFor(() => expect(done).toBe(true), slowly)'],
  ['vitest', '', 'expect.poll(() => done, slowly).toBe(true)'],
]) {
  test(`late mocks do not outlast ${wait} under ${runner}`, async (t) => {
    const source = `/** @jest-environment jsdom */\n${HEADS[runner]}\n${imports}
      const slowly = { interval: 700 };
      test('waits', async () => {
        let done = false;
        const ask = fn().mockResolvedValue(true);
        ask().then(ask).then((answer) => (done = answer));
        await ${wait};
      });`;
    const cwd = projectWith(t, runner, { 'a.test.js': source });
    const { status, texts } = await explore(['--async-mocks', '--timeout', '55s', 'a.test.js'], { cwd });
    assert.deepEqual([status, texts], [0, ['✔ waits 1 passed, 0 failed']]);
  });
}

test('a runner that is not installed is named, with status 2', async (t) => {
  const cwd = folderWith(t, { 'a.test.js': "test('a', () => expect(jest.fn()).toBeDefined());" });
  for (const command of ['run', 'explore']) {
    const run = await phased([command, 'a.test.js'], { cwd });
    assert.equal(run.status, 2);
    assert.match(run.stderr, /npm install --save-dev jest/);
  }
});

test('a program with a test() of its own is no test file', async (t) => {
  const cwd = projectWith(t, 'jest', { 'a.js': "function test(a) { console.log(a); }\ntest('mine');" });
  assert.deepEqual((await phased(['run', 'a.js'], { cwd })).lines, ['mine']);
});
