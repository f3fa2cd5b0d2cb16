// A file behaves the same whether it is compiled or read from the cache.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { seeded } from '../fuzz/random.mjs';
import { binary, execute, folderWith, phased } from './support.mjs';

const PADDING = `\n// ${'long enough to be cached '.repeat(50)}\n`;

function project(t, files) {
  const cwd = folderWith(
    t,
    Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name, text + (name.endsWith('json') ? '' : PADDING)]),
    ),
  );
  const env = { XDG_CACHE_HOME: folderWith(t, {}) };
  const cache = `${env.XDG_CACHE_HOME}/phased/compiled`;
  return {
    cwd,
    env,
    cache,
    entries: () => fs.readdirSync(cache).flatMap((name) => (name[0] === '.' ? [] : `${cache}/${name}`)),
    async run(words, more) {
      const { lines, stderr, status } = await phased(words.split(' '), { cwd, env: { ...env, ...more } });
      assert.deepEqual({ stderr, status }, { stderr: '', status: 0 });
      return lines;
    },
  };
}

const FILES = {
  'main.mjs': `import data from './data.json' with { type: 'json' };
    import * as both from './barrel.mjs';
    import { shown, later } from './old.cjs';
    const where = () => import.meta.filename.split('/').pop();
    console.log(data.a, Object.keys(both).join(), where(), shown.join('|'), await later());`,
  'data.json': '{"a": 1}',
  'barrel.mjs': `export * from './left.mjs'; export * from './right.mjs';`,
  'left.mjs': `export { one as same, one as clash } from './names.mjs';`,
  'right.mjs': `export { alias as same, two as clash } from './names.mjs';`,
  'names.mjs': `export const one = 1, two = 2; export { one as alias };`,
  'old.cjs': `#!/usr/bin/env node
const é = '𝒳', tag = (strings) => strings, template = () => tag\`a\${1}\\u\`;
class A { #x = 2n ** 70n; get x() { return this.#x } }
function never(a, /* é */ b) {}
function* count(n) { yield eval('n + é'); }
const place = () => new Error().stack.split('\\n')[1].replace(__dirname, '').trim();
exports.later = async () => { for await (const x of (async function* () { yield /b+/u.exec('abb')[0]; })()) return x; };
exports.shown = [A, never, never.length, new A().x, ...count(1), place(), Object.isFrozen(template()),
  template() === template(), template().raw, template()[1]];`,
};
const EXPECTED = [
  '1 same main.mjs class A { #x = 2n ** 70n; get x() { return this.#x } }|function never(a, /* é */ b) {}|2|' +
    '1180591620717411303424|1𝒳|at place (/old.cjs:6:21)|true|true|a,\\u| bb',
];

test('a second run reads every file from the cache, and sees no difference', async (t) => {
  const { run, entries, cache } = project(t, FILES);
  assert.deepEqual(await run('run main.mjs'), EXPECTED);
  assert.equal(fs.statSync(cache).mode & 0o777, 0o700);
  assert.equal(entries().length, 7); // six files, and the names that one exports
  for (const entry of entries()) fs.utimesSync(entry, new Date(), 1);
  assert.deepEqual(await run('run main.mjs'), EXPECTED);
  for (const entry of entries()) assert.equal(fs.statSync(entry).mtimeMs, 1000);
});

test('damaged and swapped entries are made again', async (t) => {
  const { run, entries } = project(t, FILES);
  const random = seeded(1);
  const below = (limit) => Math.floor(random() * limit);
  await run('run main.mjs');
  const good = entries().map((entry) => fs.readFileSync(entry));
  const damages = [
    (bytes) => bytes.subarray(0, below(bytes.length)),
    (bytes, at = below(bytes.length)) => bytes.map((byte, i) => (i === at ? byte ^ (1 << below(8)) : byte)),
    () => good[below(good.length)],
  ];
  for (let round = 0; round < 10; round++) {
    entries().forEach((entry, i) => fs.writeFileSync(entry, damages[below(damages.length)](good[i])));
    assert.deepEqual(await run('run main.mjs'), EXPECTED);
  }
});

test('a change is seen although the size and the time are the same', async (t) => {
  const { run, cwd } = project(t, { 'a.js': '' });
  for (const digit of '121') {
    fs.writeFileSync(`${cwd}/a.js`, `console.log(${digit})${PADDING}`);
    fs.utimesSync(`${cwd}/a.js`, 1, 1);
    assert.deepEqual(await run('run a.js'), [digit]);
  }
});

test('a function can be called after its entry is gone', async (t) => {
  const { run } = project(t, {
    'a.js': `if (process.argv[2]) require('fs').rmSync(require('module').getCompileCacheDir(), { recursive: true });
      (() => console.log('read'))();`,
  });
  await run('run a.js');
  assert.deepEqual(await run('run a.js x'), ['read']);
});

test('old entries go, and those that do not fit', async (t) => {
  const { run, cache, entries } = project(t, { 'a.js': '' });
  fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
  for (const [name, megabytes, days] of [
    ['new', 200, 1],
    ['older', 100, 2],
    ['oldest', 0, 31],
  ]) {
    const time = new Date(Date.now() - days * 864e5);
    fs.writeFileSync(`${cache}/${name}`, '');
    fs.truncateSync(`${cache}/${name}`, megabytes << 20);
    fs.utimesSync(`${cache}/${name}`, time, time);
  }
  await run('run a.js');
  assert.deepEqual([entries().length, fs.existsSync(`${cache}/new`)], [2, true]);
});

test('it can be turned off, and heeds a limit on the size of files', async (t) => {
  const { run, cwd, env, cache } = project(t, { 'a.js': `console.log(require('module').enableCompileCache().status)` });
  assert.deepEqual(await run('run a.js', { NODE_DISABLE_COMPILE_CACHE: '1' }), ['3']);
  assert.equal(fs.existsSync(cache), false);
  const { lines, status } = await execute('/bin/sh', ['-c', 'ulimit -f 0; exec "$0" a.js', binary], { cwd, env });
  assert.deepEqual([lines, status], [['2'], 0]);
});

test('explore sees one descriptor, whichever schedule fills the cache', async (t) => {
  const { run } = project(t, {
    'a.js': `const fs = require('fs'); fs.stat('.', () => {}); setTimeout(() => console.log(require('./b.js')));`,
    'b.js': `module.exports = require('fs').openSync(__filename);`,
  });
  for (const pass of ['cold', 'cached'])
    assert.match((await run('explore a.js')).join('\n'), /schedules? in .* 1 outcome,/, pass);
});
