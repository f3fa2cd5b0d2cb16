// --require
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, phased } from './support.mjs';

const FILES = {
  'first.js': 'globalThis.seen = ["first"]',
  'node_modules/second/index.js': 'seen.push("second", typeof require.main)',
  'main.js': 'console.log(seen.join(), typeof module === "undefined" || require.main === module)',
  'main.mjs': 'console.log(seen.join())',
  'worker.js': 'new (require("worker_threads").Worker)("./main.mjs")',
};

test('modules load in their order, before any kind of program', async (t) => {
  const cwd = folderWith(t, FILES);
  const run = async (...args) =>
    (await phased(['run', '--require', 'first.js', '--require=second', ...args], { cwd })).lines;
  assert.deepEqual(await run('main.js'), ['first,second,undefined true']);
  for (const program of [['main.mjs'], ['worker.js'], ['-e', FILES['main.mjs']]]) {
    assert.deepEqual(await run(...program), ['first,second,undefined']);
  }
});

test('compare and explore load them in each run, and a page as scripts', async (t) => {
  const cwd = folderWith(t, FILES);
  for (const command of ['compare', 'explore']) {
    const { stdout, status } = await phased([command, '--check', '--require', './first.js', 'main.js'], { cwd });
    assert.match(stdout, /first true/);
    assert.equal(status, 0);
  }
});

test('one that is missing is named, and a job takes none', async (t) => {
  const cwd = folderWith(t, { ...FILES, 'jobs.yaml': 'jobs: {a: {every: 1h, file: main.js}}' });
  const missing = await phased(['run', '--require', './gone.js', 'main.js'], { cwd });
  assert.match(missing.stderr, /Cannot find module '.\/gone.js'/);
  assert.equal(missing.status, 1);
  const job = await phased(['run', '--require', 'first.js', 'jobs.yaml'], { cwd });
  assert.match(job.stderr, /--require/);
  assert.equal(job.status, 2);
});
