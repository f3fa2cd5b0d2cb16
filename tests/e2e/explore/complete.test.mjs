// What a search must try before it may call itself complete, and how it is bounded.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, phased } from '../support.mjs';
import { PRELUDE, assertOutcomes, explore, exploreScript } from './support.mjs';

const BIG = "const big = (letter) => letter.repeat(600_000), runs = (text) => text.replace(/(.)\\1*/g, '$1');";
const stats = (count) => `for (let n = 0; n < ${count}; n++) fs.stat('.', () => log(n));`;

// A name, the script, and every outcome.
const SCRIPTS = [
  [
    'large appends of fs/promises interleave',
    `${BIG} Promise.all([...'ab'].map((letter) => fs.promises.appendFile('f', big(letter))))
       .then(() => log(runs(fs.readFileSync('f', 'latin1'))));`,
    ['ab', 'aba', 'abab', 'ba', 'bab', 'baba'],
  ],
  [
    'large appends with callbacks are one write each',
    `${BIG} for (const letter of 'ab') fs.appendFile('f', big(letter), () => {});
     process.on('exit', () => log(runs(fs.readFileSync('f', 'latin1'))));`,
    ['ab', 'ba'],
  ],
  [
    'a large read may see a file change between its chunks',
    `${BIG} fs.writeFileSync('f', big('a'));
     fs.readFile('f', 'latin1', (_, text) => log(runs(text)));
     fs.writeFileSync('f', big('b'), { flag: 'r+' });`,
    ['a', 'ab', 'b'],
  ],
  [
    'a read may see a large write half done',
    `${BIG} fs.writeFileSync('f', ''); fs.promises.writeFile('f', big('a')); fs.readFile('f', (_, bytes) => log(bytes.length));`,
    ['0', '524288', '600000'],
  ],
  [
    'a read takes no more than the size that it saw',
    "fs.writeFileSync('f', 'old'); fs.readFile('f', 'utf8', (_, text) => log(text)); fs.writeFileSync('f', 'NEWER', { flag: 'r+' });",
    ['old', 'NEW', 'NEWER'],
  ],
  [
    'a copy is empty before it is full',
    "fs.writeFileSync('f', 'new'); fs.writeFileSync('g', 'old'); fs.copyFile('f', 'g', () => {}); log(`[${fs.readFileSync('g')}]`);",
    ['[old]', '[]', '[new]'],
  ],
  ...[
    'Date.now()',
    'performance.now()',
    'Number(process.hrtime.bigint()) / 1e6',
    'process.uptime() * 1000',
    "performance.mark('a').startTime",
    "new Event('a').timeStamp",
  ].map((now) => [
    `${now} may be late after a read`,
    `const t = ${now}; fs.readFile('main.js', () => log(${now} - t > 50));`,
    ['false', 'true'],
  ]),
  [
    'Date.now may be late as a callback',
    "const t = Date.now(); fs.promises.stat('.').then(Date.now).then((now) => log(now - t > 50));",
    ['false', 'true'],
  ],
  [
    'a reading is no later than the latency allows',
    "fs.stat('.', () => { const t = Date.now(); fs.stat('.', () => log(Date.now() - t > 1100)); });",
    ['false'],
  ],
  [
    'late readings add up',
    `const t = Date.now();
     fs.stat('.', () => { const u = Date.now(); fs.stat('.', () => log(u - t > 50, Date.now() - u > 50)); });`,
    ['false false', 'false true', 'true false', 'true true'],
  ],
];

for (const [name, source, outcomes] of SCRIPTS) {
  test(name, async (t) => assertOutcomes(await exploreScript(t, source), outcomes));
}

test('an API that we lack stops the search, even if its error is caught in one order only', async (t) => {
  const source = `${PRELUDE} let done; fs.stat('.', () => (done = true));
    setTimeout(() => { try { if (!done) fs.copyFileSync('main.js', 'g', fs.constants.COPYFILE_FICLONE_FORCE); } catch {} }, 20);`;
  const run = await phased(['explore', 'main.js'], { cwd: folderWith(t, { 'main.js': source }) });
  assert.equal(run.status, 2);
  assert.match(run.stderr, /COPYFILE_FICLONE_FORCE is not supported by phased, and main.js:2 uses it/);
});

test('so does a member or a global that we lack, unless the program only tests for it', async (t) => {
  const run = (source) => phased(['explore', '-e', `try { ${source} } catch {}`], { cwd: folderWith(t, {}) });
  for (const [source, name] of [
    ["require('v8').writeHeapSnapshot()", 'node:v8.writeHeapSnapshot'],
    ["const { createHook } = require('async_hooks'); createHook({})", 'node:async_hooks.createHook'],
    ['process.dlopen({})', 'node:process.dlopen'],
    ['new WebAssembly.Module()', 'WebAssembly'],
  ]) {
    const { status, stderr } = await run(source);
    assert.deepEqual([status, stderr.split(' ')[1]], [2, name]);
  }
  for (const source of [
    'typeof WebAssembly; process.dlopen?.()',
    "require('util'); const own = {}; own.debounce()",
    'nothing',
  ])
    assert.equal((await run(source)).status, 0, source);
});

test('several files are several searches, and arguments follow --', async (t) => {
  const cwd = folderWith(t, {
    'a.js': 'console.log(process.argv.slice(2).join())',
    'b.js': 'process.exitCode = 1',
  });
  const run = await phased(['explore', '--json', 'a.js', 'b.js', 'a.js', '--', 'x', 'b.js'], { cwd });
  const reports = run.stdout.split(/(?<=\]\}\n)(?=\{)/).map((text) => JSON.parse(text));
  assert.deepEqual(
    reports.map(({ file, outcomes: [{ stdout, exit }] }) => `${file} ${stdout} ${exit}`),
    ['a.js x,b.js 0', 'b.js  1', 'a.js x,b.js 0'],
  );
  assert.equal(run.status, 1);
  const bailed = await phased(['explore', '--bail', 'b.js', 'a.js'], { cwd });
  assert.match(bailed.stdout, /2 files: 0 passed, 1 failed, 1 unfinished/);
  const mistaken = await phased(['explore', 'a.js', 'x'], { cwd });
  assert.deepEqual([mistaken.status, mistaken.stdout], [2, '']);
  assert.match(mistaken.stderr, /cannot read x.*arguments go after --/);
});

test('a file that ran out of its share gets the time that is left, and each bad file is named', async (t) => {
  const cwd = folderWith(t, {
    'large.js': `${PRELUDE} const order = []; for (let n = 0; n < 12; n++) fs.stat('.', () => order.push(n));`,
    'refused.js': "require('child_process').execSync('true')",
    'small.js': '',
  });
  const files = ['large.js', 'refused.js', ...Array(6).fill('small.js')];
  // A slow machine needs more time before any is left over.
  let run;
  for (let seconds = 2; !/6 passed.*1 refused/.test(run?.stdout) || !run.stdout.includes('(again'); seconds *= 2) {
    assert.ok(seconds <= 32, run?.stdout);
    run = await phased(['explore', '--timeout', `${seconds}s`, '--junit', 'out.xml', ...files], { cwd });
  }
  assert.equal(run.status, 2);
  assert.match(run.stdout, /\nUnfinished: large.js\nRefused: refused.js\n8 files: 6 passed, 0 failed, 1 unfinished/);
  const xml = readFileSync(path.join(cwd, 'out.xml'), 'utf8');
  assert.equal(xml.match(/<testsuite /g).length, files.length);
  assert.match(xml, /classname="large.js"><error message="schedules are left/);
  assert.match(xml, /classname="refused.js"><error message="the program starts a child process/);
});

test('--depth runs every order with so many departures, and succeeds', async (t) => {
  const { status, complete, depth, outcomes } = await exploreScript(t, stats(5), ['--depth', '1']);
  assert.deepEqual([status, complete, depth, outcomes.length], [0, false, 1, 1 + 4 + 3 + 2 + 1]);
  assert.equal((await exploreScript(t, stats(3), ['--depth', '9'])).complete, true);
  assert.equal((await exploreScript(t, stats(12), ['--depth', '9', '--timeout', '100ms'])).status, 3);
});

test('the timeout also holds for a first run that never ends', async (t) => {
  const { status, outcomes, reason } = await exploreScript(t, 'for (;;);', ['--timeout', '100ms']);
  assert.deepEqual([status, outcomes], [3, []]);
  assert.match(reason, /before the first run had ended/);
});

const RUNNERS = { 'node:test': "const { describe, it } = require('node:test');", Mocha: '' };
const RACE = `const race = (count) => new Promise((resolve) => {
  const order = [];
  for (let n = 0; n < count; n++) fs.stat('.', () => order.push(n) === count && resolve(order.join('')));
});`;

for (const [runner, header] of Object.entries(RUNNERS)) {
  test(`tests of ${runner} add up, and do not multiply`, async (t) => {
    const source = `${header} ${RACE} for (const n of [1, 2, 3, 4]) it('t' + n, async () => log(await race(3)));`;
    const { complete, outcomes } = await exploreScript(t, source);
    assert.deepEqual([complete, outcomes.length], [true, 1 + 4 * 5]);
  });

  test(`in ${runner}, work that outlives its test meets the next`, async (t) => {
    const source = `${header} let shared, seen = [];
      it('leaves', () => new Promise((resolve) => { fs.stat('.', resolve); fs.stat('.', () => (shared = 'stale')); }));
      it('meets', async () => { shared = 'mine'; await fs.promises.stat('.'); seen.push(shared);
        shared = 'mine'; await fs.promises.stat('.'); seen.push(shared); log(seen.join()); });`;
    const { texts, complete } = await exploreScript(t, source, ['--latency', '10s']);
    const seen = new Set(texts.map((text) => /\w+,\w+/.exec(text)[0]));
    assert.deepEqual([complete, seen], [true, new Set(['mine,mine', 'stale,mine', 'mine,stale'])]);
  });

  test(`--grep and --junit know the tests of ${runner}`, async (t) => {
    const source = `${PRELUDE} ${header} ${RACE}
      describe('pool', () => {
        it('is <fine>', () => race(2));
        it('races', async () => { if ((await race(2)) !== '01') throw new Error('a & b'); });
        it.skip('waits', () => {});
      });`;
    const cwd = folderWith(t, { 'main.js': source });
    assert.deepEqual((await explore(['--grep', 'pool is', 'main.js'], { cwd })).texts, [
      '✔ pool > is <fine> 1 passed, 0 failed',
    ]);
    assert.equal((await phased(['explore', '--grep', 'nothing', 'main.js'], { cwd })).status, 2);
    const shards = ['1/2', '2/2'].map((shard) =>
      phased(['explore', '--grep', 'nothing', '--shard', shard, 'main.js'], { cwd }),
    );
    assert.deepEqual(
      (await Promise.all(shards)).map(({ status }) => status),
      [2, 2],
    );
    const { stdout } = await phased(['explore', '--grep', 'races', 'main.js'], { cwd });
    assert.match(stdout, /Each test was searched by itself.\nThe search is complete/);
    const replay = [...stdout.matchAll(/Replay: phased (.*)/g)].at(-1)[1].split(' ');
    assert.deepEqual((await phased(replay, { cwd })).lines, ['✖ pool > races: a & b', '0 passed, 1 failed']);

    assert.equal((await phased(['explore', '--junit', 'out.xml', 'main.js'], { cwd })).status, 1);
    const xml = readFileSync(path.join(cwd, 'out.xml'), 'utf8');
    assert.match(xml, /<testsuite name="main.js" tests="3" failures="1" errors="0" skipped="1"/);
    assert.match(xml, /name="pool &gt; is &lt;fine&gt;" classname="main.js"><\/testcase>/);
    assert.match(xml, /races" classname="main.js"><failure message="a &amp; b">.*Replay: phased run --schedule/);
  });
}

test('what loads before the first choice is loaded once, and seen by every run', async (t) => {
  const source = `log('loading'); const fd = fs.openSync('main.js'); fs.closeSync(fd); ${stats(3)}
    process.on('exit', () => log(fs.openSync('main.js') === fd));`;
  const { texts, complete } = await exploreScript(t, source);
  assert.deepEqual([complete, texts.length], [true, 6]);
  for (const text of texts) assert.match(text, /^loading \d \d \d true$/);
});

test('a file that is open at the first choice has its own position in every run', async (t) => {
  const source = `const fd = fs.openSync('f'), byte = Buffer.alloc(1);
    for (const n of [1, 2, 3]) fs.stat('.', () => (fs.readSync(fd, byte), n === 1 && log(String(byte))));`;
  assertOutcomes(await exploreScript(t, source, [], { f: 'abcdefgh' }), ['a', 'b', 'c']);
});
