import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { never, serve, site } from '../daemon/support.mjs';
import { inFolder, started } from './support.mjs';

const withoutTimes = (lines) => lines.map((line) => line.replace(/ +(waited|ran|at [\d.]+ ms).*/, '').trim());
const eventsOf = (run) => JSON.parse(run.read('t.json')).traceEvents;

test('the text names each callback, its line, its cause and its output', async (t) => {
  const source = `setTimeout(async () => {
    await null;
    await null;
    console.log('late');
    queueMicrotask(() => process.nextTick(() => console.error('oops')));
  }, 5);`;
  const run = await inFolder(t, source, ['run', '--clock', 'virtual', '--trace', '-', 'a.js']);
  assert.deepEqual(withoutTimes(run.lines), [
    'before the loop',
    '#1 main script',
    'iteration 1, timers phase',
    '#2 timer (5 ms), from setTimeout at a.js:1, caused by #1',
    '#3 promise job, from await at a.js:2, caused by #2',
    '#4 promise job, from await at a.js:3, caused by #3',
    '> late',
    '#5 microtask, from queueMicrotask at a.js:5, caused by #4',
    '#6 tick, from nextTick at a.js:5, caused by #5',
    '! oops',
  ]);
  assert.match(run.lines[3], /waited 5\.\d+ ms +ran 0\.\d+ ms/);
});

test('a promise job has the line of its then, and is caused by what settled its promise', async (t) => {
  const source = `const { promise, resolve } = Promise.withResolvers();
  promise
    .then(() => {
      console.log('a');
    })
    .finally(Object);
  setTimeout(resolve, 5);`;
  const { lines } = await inFolder(t, source, ['run', '--clock', 'virtual', '--trace', '-', 'a.js']);
  assert.deepEqual(withoutTimes(lines).slice(3, 7), [
    '#2 timer (5 ms), from setTimeout at a.js:7, caused by #1',
    '#3 promise job, from then at a.js:3, caused by #2',
    '> a',
    '#4 promise job, from finally at a.js:6, caused by #3',
  ]);
});

test("--trace-calls shows each call and return of the script's functions", async (t) => {
  const source = `const square = (n) => n * n;
  function fail() { throw square(2); }
  async function main() {
    await null;
    try { fail(); } catch (error) { console.log(error); }
  }
  main();`;
  const { lines } = await inFolder(t, source, ['run', '--trace', '-', '--trace-calls', 'a.js']);
  assert.deepEqual(withoutTimes(lines).slice(2), [
    'enters main at a.js:3',
    'leaves main',
    '#2 promise job, from await at a.js:4, caused by #1',
    'enters main at a.js:4',
    'enters fail at a.js:2',
    'enters square at a.js:1',
    'leaves square',
    'throws from fail',
    '> 4',
    'leaves main',
  ]);
});

test('a function of any name is one line of a trace', async (t) => {
  const source = `for (const name of ['a\\nb', 'x'.repeat(9000)]) ({ [name]() {} })[name]();`;
  const { lines } = await inFolder(t, source, ['run', '--trace', '-', '--trace-calls', 'a.js']);
  const calls = ['a', 'x'.repeat(256)].flatMap((name) => [`enters ${name} at a.js:1`, `leaves ${name}`]);
  assert.deepEqual(withoutTimes(lines).slice(2), calls);
});

test('each promise job has the parent that really queued it', async (t) => {
  let seed = 7;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  let count = 0;
  const body = (depth, parent) => {
    const name = ++count;
    const how = () => ['Promise.resolve().then', 'queueMicrotask', 'process.nextTick', 'setImmediate'][random(4)];
    const children = Array.from(
      { length: depth ? 1 + random(3) : 0 },
      () => `${how()}(() => {${body(depth - 1, name)}});`,
    );
    return `console.log('${name} ${parent}');${children.join('')}`;
  };
  const { lines } = await inFolder(t, body(5, 0), ['run', '--trace', '-', 'a.js']);
  const ids = new Map([['0', undefined]]);
  for (const [, id, cause, name, parent] of lines
    .join('\n')
    .matchAll(/#(\d+) .*?(?:caused by #(\d+).*)?\n +> (\d+) (\d+)/g)) {
    ids.set(name, id);
    assert.equal(cause, ids.get(parent));
  }
  assert.equal(ids.size, count + 1);
});

test('a frame lists the DOM changes that it showed', async (t) => {
  const page = `<p id=box></p><script>setTimeout(() => { box.style.color = 'red'; }, 1)</script>`;
  const run = await inFolder(t, { 'a.html': page }, ['run', '--clock', 'virtual', '--trace', '-', 'a.html']);
  assert.match(run.stdout, /task source: rendering.*\n.*frame.*\n(.*shows.*\n)*.*shows .*#box style\.color = red/);
});

test('Trace Event JSON has nested slices, arrows, queue lengths, transfers and a track per worker', async (t) => {
  const { url } = await site(t);
  const source = `
    new (require('worker_threads').Worker)('setImmediate(() => {})', { eval: true });
    setTimeout(() => fetch('${url}/path?key=secret').then(() => process.stdout.write(Buffer.from([34, 255, 10]))), 1);`;
  const run = await inFolder(t, source, ['run', '--trace', 't.json', 'a.js']);
  const events = eventsOf(run);
  const all = (ph) => events.filter((event) => event.ph === ph);
  const holds = (outer, { tid, ts, dur = 0 }) =>
    outer.tid === tid && outer.ts <= ts && ts + dur <= outer.ts + outer.dur + 1e-6;

  const timer = all('X').find(({ name }) => name === 'timer');
  assert.equal(timer.args['scheduled at'], 'a.js:3');
  assert.ok(all('X').some((phase) => phase.cat === 'phase' && phase.name === 'timers' && holds(phase, timer)));
  assert.deepEqual(
    all('s').map(({ id }) => id),
    all('f').map(({ id }) => id),
  );
  for (const end of [...all('s'), ...all('f')])
    assert.ok(all('X').some((slice) => slice.cat !== 'phase' && holds(slice, end)));
  assert.ok(all('C').some(({ name, args }) => name === 'timers' && args.waiting === 1));
  assert.equal(all('b')[0].args.request, `GET ${url}/path`);
  assert.equal(all('e')[0].args.result, 'status 200, 2 bytes');
  assert.deepEqual(
    all('M')
      .slice(1)
      .map(({ args }) => args.name),
    ['main', 'worker 1'],
  );
  assert.ok(all('X').some(({ name, tid }) => name === 'immediate' && tid === 2));
  assert.equal(all('i')[0].args.stdout, '"\ufffd\n');
});

test('the JSON is whole after an uncaught error, process.exit and a timeout', async (t) => {
  for (const [ending, status] of [
    ['throw new Error()', 1],
    ['process.exit(3)', 3],
    ['for (;;);', 1],
  ]) {
    const timeout = ending.startsWith('for') ? ['--timeout', '300ms'] : [];
    const run = await inFolder(t, ending, ['run', ...timeout, '--trace', 't.json', 'a.js']);
    assert.equal(run.status, status);
    assert.ok(
      eventsOf(run).some(({ name }) => name === 'main script'),
      ending,
    );
  }
});

for (const rest of [
  'setInterval(() => {}, 1e6)',
  'for (;;);',
  'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)',
]) {
  test(`the JSON is whole after SIGINT in ${rest}`, async (t) => {
    const run = await started(t, `console.log('on'); ${rest}`, ['--trace', 't.json']);
    run.child.kill('SIGINT');
    assert.deepEqual(await once(run.child, 'exit'), [null, 'SIGINT']);
    assert.ok(eventsOf(run).some(({ args }) => args?.stdout === 'on\n'));
  });
}

test('memory stays flat however long the traced run', async (t) => {
  const source = `
    let turns = 0;
    (function turn() {
      if (++turns % 10000 === 0) console.log(process.memoryUsage().rss);
      if (turns < 50000) Promise.resolve().then(() => setImmediate(turn));
    })();`;
  const { lines } = await inFolder(t, source, ['run', '--trace', 't.json', 'a.js'], {
    env: { ASAN_OPTIONS: 'quarantine_size_mb=0' },
  });
  assert.ok(lines.at(-1) - lines[1] < 1 << 20, lines.join());
});

test('--trace refuses an unknown kind of file, and the program itself', async (t) => {
  const other = await inFolder(t, '', ['run', '--trace', 't.txt', 'a.js']);
  assert.deepEqual([other.status, other.stderr], [2, "phased: --trace takes OUT.json, OUT.html or -, not 't.txt'\n"]);
  const same = await inFolder(t, { 'a.html': '<p>kept' }, ['run', '--trace', 'a.html', 'a.html']);
  assert.deepEqual([same.status, same.read('a.html')], [2, '<p>kept']);
});

test("ctl trace runs one of the daemon's jobs with a trace, without its secrets", async (t) => {
  const job = { cron: never, env: { KEY: '${KEY}' }, script: 'setTimeout(() => console.log(job.env.KEY), 1)' };
  const service = await serve(t, { jobs: { job } }, { env: { KEY: 'open-sesame' } });
  const text = await service.ctl('trace', 'job');
  assert.equal(text.status, 0, text.stderr);
  assert.match(text.stdout, /timer \(1 ms\), from setTimeout at .*jobs\.yaml:\d+.*\n +> \*\*\*\n/);
  await service.ctl('trace', 'job', '--trace', service.path('t.json'));
  const { traceEvents } = JSON.parse(readFileSync(service.path('t.json'), 'utf8'));
  assert.ok(traceEvents.some(({ args }) => args?.stdout === '***\n'));
});
