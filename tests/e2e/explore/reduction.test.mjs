// The search leaves out orders that cannot differ, and no others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compareSearches } from '../../fuzz/explore-reduction.mjs';
import { binary, folderWith } from '../support.mjs';
import { assertOutcomes, exploreScript } from './support.mjs';

const READS = `const read = () => fs.promises.readFile('f', 'utf8'), each = (act) => Array.from({ length: 30 }, (_, i) => act(i));`;

// A name, the script, and its one outcome. Each has far too many orders to run them all.
const INDEPENDENT = [
  ['Promise.all', 'Promise.all(each(read)).then((texts) => log(texts.length));', '30'],
  ['Promise.allSettled', 'Promise.allSettled(each(read)).then((results) => log(results[29].value));', 'ab'],
  ['a counter', 'let n = 0; Promise.all(each(async () => { await read(); n++; })).then(() => log(n));', '30'],
];

for (const [name, source, outcome] of INDEPENDENT) {
  test(`30 reads with ${name} take few schedules`, async (t) => {
    const report = await exploreScript(t, READS + source, [], { f: 'ab' });
    assertOutcomes(report, [outcome]);
    assert.ok(report.schedules < 100, `${report.schedules} schedules`);
  });
}

test('25 tests of three reads take few schedules', async (t) => {
  const source = `${READS} for (let n = 0; n < 25; n++) it('t' + n, () => Promise.all([read(), read(), read()]));`;
  const { complete, schedules, status } = await exploreScript(t, source, [], { f: 'ab' });
  assert.deepEqual([complete, status, schedules < 100], [true, 0, true]);
});

test('neither a package, nor a server, nor a hash turns the reduction off', async (t) => {
  const source = `${READS} require('big'); require('http').createServer(); net.isIP('::1'); require('crypto').hash('sha1', '');
    Promise.all(each(read)).then((texts) => log(texts.length));`;
  assertOutcomes(await exploreScript(t, source, [], { 'f': 'ab', 'node_modules/big/index.js': 'exports.n = 1;'.repeat(5000) }), ['30']);
});

// What the order shows in, although the callbacks share no variable, and a script that prints either false or true.
const HIDDEN = [
  ['the clock at exit', "const start = Date.now(); setTimeout(() => {}, 2); later(() => {}); atExit(() => Date.now() - start > 50);"],
  ["a folder's times", `fs.mkdirSync('d'); fs.utimesSync('d', 1, 1);
    later(() => fs.writeFileSync('d/a', '')); later(() => log(fs.statSync('d').mtimeMs === 1000));`],
  ["a file's times", `setTimeout(() => {}, 500); later(() => fs.writeFileSync('g', ''));
    atExit(() => fs.statSync('g').mtimeMs > Date.UTC(2030) + 100);`],
  ['the list of active resources', 'later(() => {}); later(() => log(process.getActiveResourcesInfo().length > 0));'],
  ['what has run before a rejection ends the program', `let ran = false; atExit(() => ran); process.on('unhandledRejection', () => process.exit());
    later(() => (ran = true)); later(() => Promise.reject());`],
  ['whether a rejection is handled in time', `let late = false, reject; atExit(() => late); process.on('unhandledRejection', () => (late = true));
    const promise = new Promise((_, no) => (reject = no)); later(() => reject()); later(() => promise.catch(() => {}));`],
  ["an async generator's queue", `let resume, asked = false;
    const generator = (async function* () { await new Promise((go) => (resume = go)); yield; log(asked); })();
    generator.next(); later(() => resume()); later(() => (generator.next(), (asked = true)));`],
  ["an async generator's return", `let resume, done = false; const generator = (async function* () {})();
    generator.return(new Promise((go) => (resume = go))); later(() => resume());
    later(() => (generator.next().then(() => (done = true)), queueMicrotask(() => log(done))));`],
  ["another realm's random numbers", `const random = require('vm').runInNewContext('Math.random'); let a, b;
    later(() => (a = random())); later(() => (b = random())); atExit(() => a < b);`],
  ["an error's stack", "const error = new Error(); error.stack; later(() => (error.stack = '')); later(() => log(!error.stack));"],
];

for (const [name, source] of HIDDEN) {
  test(`an order that shows only in ${name} is run`, async (t) => {
    const helpers = "const later = (act) => fs.stat('main.js', act), atExit = (get) => process.on('exit', () => log(get()));";
    assertOutcomes(await exploreScript(t, helpers + source), ['false', 'true']);
  });
}

test('callbacks that use a large buffer or text do not hash it without end', async (t) => {
  const source = `let bytes = new Uint8Array(1 << 26), text = 'x'.repeat(1 << 24), n = 0;
    const next = () => (bytes[n] < text.length && ++n < 2000 ? setImmediate(next) : log(n));
    setImmediate(next);`;
  assertOutcomes(await exploreScript(t, source), ['2000']);
});

test('random programs have the same outcomes with and without the reduction', async (t) => {
  const folder = folderWith(t, {});
  let saved = 0;
  for (let seed = 1; seed <= 25; seed++) {
    const { reduced, full, missing } = await compareSearches(binary, folder, seed, '1s');
    assert.deepEqual(missing, [], `seed ${seed}`);
    saved += full.schedules - reduced.schedules;
  }
  assert.ok(saved > 0);
});
