// The limits of docs/limits.md on compare, explore and traces. That on callbacks is in compare.test.mjs.
import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { site } from '../daemon/support.mjs';
import { exploreScript } from '../explore/support.mjs';
import { inFolder } from './support.mjs';

const MIB = 2 ** 20;
const compare = (t, source) => inFolder(t, source, ['compare', '--modes', 'node', '--timeout', '1h', 'a.js']);

test('a run stops after 2,000,000 ticks and microtasks', async (t) => {
  const { stdout } = await compare(t, '(function again() { queueMicrotask(again); })()');
  assert.match(stdout, /never ends: stopped after 2000000 ticks and microtasks/);
});

test('a response over 256 MiB is not kept for replay', async (t) => {
  const { url } = await site(t, (_, response) => Readable.from(Array(257).fill(Buffer.alloc(MIB))).pipe(response));
  const { status, stderr } = await compare(t, `fetch('${url}')`);
  assert.equal(status, 2);
  assert.match(stderr, /larger than 256 MiB/);
});

const TOO_MUCH = {
  choices: ["let left = 20_100; const next = () => left-- > 0 && fs.stat('.', next); next(); next();", /over 20,000/],
  'events at once': ["for (let n = 0; n < 230; n++) fs.stat('.', () => {});", /over 220 events/],
  'timers at once': ['for (let n = 0; n < 300; n++) setTimeout(() => {}, 10);', /about 250 timers/],
};

for (const [name, [source, reason]] of Object.entries(TOO_MUCH)) {
  test(`a search is not complete with too many ${name}, and says so`, async (t) => {
    const jitter = name === 'timers at once' ? [] : ['--jitter', '0'];
    const report = await exploreScript(t, source, ['--depth', '0', ...jitter]);
    assert.equal(report.complete, false);
    assert.match(report.reason, reason);
  });
}

test('a search stops once its outcomes hold 512 MiB', async (t) => {
  const source = `const fs = require('fs'), lines = Buffer.alloc(${MIB}, 'x'.repeat(255) + '\\n');
    for (let n = 0; n < 128; n++) process.stdout.write(lines);
    for (let n = 0; n < 4; n++) fs.stat('.', () => console.log(n));`;
  const { status, stdout } = await inFolder(t, source, ['explore', '--timeout', '1h', 'a.js']);
  assert.equal(status, 3);
  assert.match(stdout, /4 outcomes, 0 failing[^]*512 MiB of their output/);
});

test('a trace page leaves out events past 2,000,000, and a source over 4 MiB', async (t) => {
  const source = `(async () => { for (let n = 0; n < 1_000_100; n++) await n; })(); //${'x'.repeat(4 * MIB)}`;
  const { status, read } = await inFolder(t, source, ['run', '--trace', 't.html', 'a.js']);
  const page = read('t.html');
  assert.deepEqual([status, page.includes('\n,["cut"]\n'), page.includes('\n,["source"')], [0, true, false]);
});
