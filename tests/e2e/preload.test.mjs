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

test('NODE_OPTIONS comes before the command line, and each --require before any --import', async (t) => {
  const cwd = folderWith(t, { ...FILES, 'a "b".mjs': 'seen.push("imported")' });
  const run = (NODE_OPTIONS, ...args) => phased(args, { cwd, env: { NODE_OPTIONS } });
  const options = String.raw`--import "./a \"b\".mjs"  --max_old_space_size=99 -r ./first.js`;
  const { lines, stderr } = await run(options, '-r', 'second', 'main.mjs');
  assert.deepEqual([lines, stderr], [['first,second,undefined,imported'], '']);
  assert.deepEqual((await run('--require=./first.js', 'worker.js')).lines, ['first']);
  const other = await run('--inspect --expose-gc -p 1', '-p', '[typeof gc, process.execArgv.length].join()');
  assert.deepEqual(other.lines, ['function,2']);
  assert.match(other.stderr, /ignores --inspect in NODE_OPTIONS[^]*ignores -p in/);
});
