// What the recorded scripts cannot show of Node's library: costs, statuses and traces.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, phased } from './support.mjs';

const run = (source, ...args) => phased(['run', ...args, '-e', source]);

test('comparing Sets and Maps of objects reads each member a few times', async () => {
  const { stdout, stderr } = await run(`
    const assert = require('assert');
    let reads = 0;
    const items = () => Array.from({ length: 1000 }, (_, id) => ({ inner: { get id() { return reads++, id; } } }));
    for (const method of ['deepStrictEqual', 'deepEqual', 'partialDeepStrictEqual'])
      for (const of of [(all) => new Set(all), (all) => new Map(all.map((key) => [key, 1])), (all) => new Map(all.map((value) => [{}, value]))]) {
        reads = 0;
        assert[method](of(items()), of(items().reverse()));
        console.log(reads < 10000);
      }`);
  assert.equal(stdout, 'true\n'.repeat(9), stderr);
});

test('a promise that is rejected during exit is reported', async () => {
  const rejects = "process.on('exit', async () => { await 1; throw new Error('late') });";
  const plain = await run(rejects);
  assert.equal(plain.status, 1);
  assert.match(plain.stderr, /Error: late/);
  assert.equal((await run(`${rejects} process.exitCode = 4`)).status, 4);
  assert.equal((await run(`${rejects} process.exit()`)).status, 0);
  const heard = await run(`${rejects} process.on('unhandledRejection', (error) => console.log(error.message))`);
  assert.deepEqual([heard.status, heard.stdout], [0, 'late\n']);
  const worker = await run(
    `new (require('worker_threads').Worker)(${JSON.stringify(rejects)}, { eval: true }).on('error', (error) => console.log(error.message))`,
  );
  assert.equal(worker.stdout, 'late\n');
});

test('a trace names the events of a watcher', async (t) => {
  const source = "const fs = require('fs'), watcher = fs.watch('.', () => watcher.close()); fs.mkdirSync('a')";
  const { stdout, stderr } = await phased(['run', '--trace', '-', '-e', source], { cwd: folderWith(t) });
  assert.match(stdout + stderr, /file change/);
});
