// File watchers under explore and compare.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { folderWith, phased } from '../support.mjs';
import { assertOutcomes, exploreScript, PRELUDE } from './support.mjs';

const WATCH = "fs.watch('.', { persistent: false }, (type, name) => log(`${type}:${name}`));";
const FILES = { a: '1', b: '2' };

for (const [name, source, outcomes] of [
  [
    'the next poll finds the event of a change that has been made',
    `${WATCH} fs.appendFileSync('a', '.'); fs.appendFileSync('a', '.'); setImmediate(log, 'immediate');`,
    ['change:a immediate'],
  ],
  ["a lone request's event comes before its callback", `${WATCH} fs.rm('a', () => log('done'));`, ['rename:a done']],
  [
    'other callbacks can come between the two',
    `${WATCH} fs.unlink('a', () => log('done')); setImmediate(log, 'immediate');`,
    ['immediate rename:a done', 'rename:a done immediate', 'rename:a immediate done'],
  ],
  [
    "a request that ends during another's callback is reported before its event",
    `const watcher = fs.watch('.', () => (log('event'), watcher.close()));
     fs.stat('b', () => log('stat')); fs.unlink('a', () => log('done'));`,
    ['event done stat', 'event stat done', 'stat done event', 'stat event done'],
  ],
  [
    'a request may act before the watcher starts',
    `fs.unlink('a', () => log('done')); ${WATCH}`,
    ['done', 'rename:a done'],
  ],
  [
    "a worker's change wakes the watcher",
    `const watcher = fs.watch('.', (type, name) => (log(name), watcher.close()));
     new (require('worker_threads').Worker)("require('fs').mkdirSync('made')", { eval: true });`,
    ['made'],
  ],
  [
    'watchFile sees the private file',
    `fs.watchFile('a', { interval: 50 }, (now) => (log(now.size), fs.unwatchFile('a')));
     setTimeout(() => fs.appendFileSync('a', '..'), 120);`,
    ['3'],
  ],
])
  test(name, async (t) => assertOutcomes(await exploreScript(t, source, ['--latency', '20ms'], FILES), outcomes));

test('under compare a recursive watcher sees the private files, and glob finds them', async (t) => {
  const source = `${PRELUDE}
    const watcher = fs.watch('.', { recursive: true }, (type, name) => (log(name, fs.globSync('*/*'), fs.statfsSync(name).bsize > 0), watcher.close()));
    fs.writeFileSync('deep/new', '');`;
  const cwd = folderWith(t, { 'main.js': source, 'deep/old': '' });
  const { stdout, stderr } = await phased(['compare', '--modes', 'node,node10', 'main.js'], { cwd });
  assert.match(stdout, /deep\/new \[ 'deep\/new', 'deep\/old' \] true/, stderr);
  assert.deepEqual(readdirSync(`${cwd}/deep`), ['old']);
});
