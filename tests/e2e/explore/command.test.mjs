// The search, its report and its replays.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { binary, folderWith, phased } from '../support.mjs';
import { PRELUDE, assertOutcomes, explore, exploreScript } from './support.mjs';

const stats = (count) => `for (let n = 0; n < ${count}; n++) fs.stat('.', () => log(n));`;
const SLOW_STAT = `${PRELUDE} let done = false;
fs.stat('.', () => (done = true));
setTimeout(() => { log(Math.random(), Date.now(), process.pid, crypto.randomUUID()); if (!done) throw new Error('too slow'); }, 20);`;

test('the exit status tells of failures, differences and bounds', async (t) => {
  const statusOf = async (source, ...options) => (await exploreScript(t, source, options)).status;
  assert.equal(await statusOf(stats(2)), 0);
  assert.equal(await statusOf(stats(1), '--check'), 0);
  assert.equal(await statusOf(stats(2), '--check'), 1);
  assert.equal(await statusOf('process.exitCode = 5'), 1);
  assert.equal(await statusOf(stats(12), '--timeout', '100ms'), 3);
  for (const options of [
    ['--shard', '5/4'],
    ['--shard', '1/'],
    ['--jitter', 'soon'],
    ['--latency', '2h'],
    ['missing.js'],
  ]) {
    const run = await phased(['explore', ...options, ...(options.length > 1 ? ['-e', '1'] : [])]);
    assert.deepEqual([run.status, run.stdout], [2, ''], options.join(' '));
  }
});

test('a failure is reported with its error, its decisions and a command that replays it', async (t) => {
  const cwd = folderWith(t, { 'pool.js': SLOW_STAT });
  const { stdout } = await phased(['explore', 'pool.js'], { cwd });
  assert.match(stdout, /Error: too slow/);
  assert.match(stdout, /the 20 ms timer from pool.js:3 fired before the stat of '.' from pool.js:2 finished/);
  const command = [...stdout.matchAll(/Replay: phased (.*)/g)].at(-1)[1].split(' ');
  const replay = await phased(command, { cwd });
  assert.equal(replay.status, 1);
  assert.ok(stdout.includes(replay.stdout));
});

test('random numbers, the date and the process id belong to the schedule', async (t) => {
  const cwd = folderWith(t, { 'pool.js': SLOW_STAT });
  const { failure, outcomes } = await explore(['--seed', '7', 'pool.js'], { cwd });
  assert.equal(outcomes.length, 2);
  const elsewhere = { cwd: folderWith(t, { 'pool.js': SLOW_STAT }), env: { TZ: 'Asia/Tokyo' } };
  for (const options of [[], ['--trace', 'trace.json'], ['--trace', 'trace.html']]) {
    const run = await phased(['run', '--schedule', failure.schedule, ...options, 'pool.js'], elsewhere);
    assert.deepEqual([run.status, run.lines], [1, failure.stdout]);
  }
  assert.ok(JSON.parse(readFileSync(path.join(elsewhere.cwd, 'trace.json'), 'utf8')).traceEvents.length > 0);
  assert.notDeepEqual((await explore(['--seed', '8', 'pool.js'], { cwd })).failure.stdout, failure.stdout);
});

test('an ID that is damaged or no longer fits is refused before anything is printed', async (t) => {
  const cwd = folderWith(t, { 'pool.js': SLOW_STAT });
  const { schedule } = (await explore(['pool.js'], { cwd })).failure;
  const replay = (id) => phased(['run', '--schedule', id, 'pool.js'], { cwd });
  const assertRefused = (run, why) => {
    assert.deepEqual([run.status, run.stdout], [2, '']);
    assert.match(run.stderr, why);
  };
  for (const id of ['', 'nonsense', schedule.slice(0, -1)]) assertRefused(await replay(id), /schedule/);
  for (const source of [
    `log(1); ${stats(2)}`,
    'log(1)',
    "log(1); fs.readFile('pool.js', () => {}); setTimeout(log, 20);",
  ]) {
    writeFileSync(path.join(cwd, 'pool.js'), PRELUDE + source);
    assertRefused(await replay(schedule), /does not fit/);
  }
  writeFileSync(path.join(cwd, 'pool.js'), `console.log('a new line');\n${SLOW_STAT}`);
  assert.equal((await replay(schedule)).status, 1);
});

test('shards share out the schedules, and all have the ordinary one', async (t) => {
  const whole = await exploreScript(t, stats(4));
  const shards = await Promise.all(
    ['1/3', '2/3', '3/3'].map((shard) => exploreScript(t, stats(4), ['--shard', shard])),
  );
  assert.deepEqual(shards.flatMap(({ texts }) => texts).sort(), ['0 1 2 3', '0 1 2 3', ...whole.texts]);
  assert.equal(
    shards.reduce((sum, { schedules }) => sum + schedules, 0),
    whole.schedules + 2,
  );
  assert.ok(shards.every(({ complete, schedules }) => complete && schedules > 0));
  assert.deepEqual((await exploreScript(t, stats(4), ['--shard', '0/3'])).texts, shards[2].texts);
});

test('with --check, some shard sees that two outcomes differ', async (t) => {
  const shards = ['1/4', '2/4', '3/4', '4/4'].map((shard) => exploreScript(t, stats(2), ['--check', '--shard', shard]));
  assert.deepEqual((await Promise.all(shards)).map(({ status }) => status).sort(), [0, 0, 0, 1]);
});

test('a replay has each option that run shares with explore, quoted for a shell', async (t) => {
  const cwd = folderWith(t, { 'a b.js': '' });
  const args = ['explore', '--require', './a b.js', '--source-name', "it's.js", '--jitter', '2ms', '-', '--', '$x'];
  const { stdout } = await phased(args, { cwd, input: '1' });
  assert.equal(/--schedule \S+ (.*)/.exec(stdout)[1], `--require './a b.js' --source-name 'it'\\''s.js' - -- '$x'`);
});

test('the simplest failing schedule is the one reported', async (t) => {
  const source = `const order = []; for (const n of [0, 1, 2, 3]) fs.stat('.', () => order.push(n));
    process.on('exit', () => (process.exitCode = order[0] ? 1 : 0));`;
  const { failure } = await exploreScript(t, source);
  assert.deepEqual([failure.count, failure.decisions.length], [18, 1]);
});

test('random priorities find a failure that needs many departures, and it replays', async (t) => {
  const source = `const order = []; for (let n = 0; n < 16; n++) fs.stat('.', () => order.push(n));
    process.on('exit', () => (process.exitCode = order.filter((n, i) => n > order[i + 1]).length >= 7 ? 1 : 0));`;
  const cwd = folderWith(t, { 'main.js': PRELUDE + source });
  // They begin after half of the time, so a slow machine needs more of that.
  let report;
  for (let ms = 300; !(report?.random_schedules >= 20); ms *= 2)
    report = await explore(['--timeout', `${ms}ms`, 'main.js'], { cwd });
  assert.deepEqual([report.status, report.complete], [1, false]);
  assert.ok(report.failure.decisions.length >= 4, report.failure.decisions.join('\n'));
  assert.equal((await phased(['run', '--schedule', report.failure.schedule, 'main.js'], { cwd })).status, 1);
});

test('Ctrl-C prints what has been found', async (t) => {
  // On a terminal, the line of progress tells us that the search is under way.
  const cwd = folderWith(t, { 'main.js': `${PRELUDE} ${stats(12)}` });
  const child = spawn('script', ['-qefc', `exec '${binary}' explore --timeout 1h main.js`, '/dev/null'], { cwd });
  t.after(() => child.kill('SIGKILL'));
  let shown = '';
  while (!/\d+ schedules, \d+ outcomes/.test(shown)) shown += (await once(child.stdout, 'data'))[0];
  const rest = text(child.stdout);
  child.stdin.write('\x03');
  assert.equal((await once(child, 'close'))[0], 3);
  assert.match(await rest, /Outcome 1: exit 0[^]*Other outcomes may exist: it was interrupted/);
});

// What happens in the schedule where the timer wins, and what is said of it.
const ENDINGS = [
  ['waits for ever', 'net.createServer().listen(80)', 124, /can never come/],
  ['keeps a timer going', 'setInterval(() => {}, 1000)', 124, /callbacks/],
  ['starves the loop', '(function again() { process.nextTick(again); })()', 124, /ticks|nextTick chain/],
  ['spins', 'for (;;);', 124, /timed out/],
  ['is killed', "process.kill(process.pid, 'SIGKILL')", 137, /^$/],
];

for (const [name, action, exit, said] of ENDINGS) {
  test(`a schedule that ${name} is an outcome`, async (t) => {
    const source = `let done; fs.stat('.', () => (done = true)); setTimeout(() => { if (done) log('fine'); else ${action}; }, 20);`;
    const { texts, failure, status } = await exploreScript(t, source);
    assert.deepEqual([texts, failure.exit, status], [['', 'fine'], exit, 1]);
    assert.match(failure.stderr.join('\n'), said);
  });
}

test('a module and a script given as text are explored too', async (t) => {
  const source =
    "import fs from 'node:fs/promises'; setTimeout(console.log, 9, 't'); await fs.stat('.'); console.log('s');";
  assertOutcomes(await explore(['main.mjs'], { cwd: folderWith(t, { 'main.mjs': source }) }), ['s t', 't s']);
  assertOutcomes(await explore(['-e', source]), ['s t', 't s']);
  assertOutcomes(await explore(['-'], { input: source }), ['s t', 't s']);
});
