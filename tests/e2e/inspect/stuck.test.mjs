import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { site } from '../daemon/support.mjs';
import { inFolder, started } from './support.mjs';

// Each calls on() once it is stuck.
const CASES = {
  'an interval': [
    '\nsetInterval(tick, 1000);\nfunction tick() {}\non();',
    /kept alive by:\n {2}interval \(1000 ms\), from setInterval at a\.js:2\n/,
  ],
  'a long sleep': [
    '\nnew Promise((resolve) => setTimeout(resolve, 1e7));\non();',
    /timer \(10000000 ms\), from setTimeout at a\.js:2\n/,
  ],
  'a server': ["\nrequire('net').createServer().listen(0, on);", /kept alive by:\n.*a\.js:2\n/],
  'a busy callback': [
    '\nsetTimeout(function spin() {\non(); while (Date.now());\n});',
    /blocked by running code.*a\.js:2:\n {2}at spin \(a\.js:3\)/,
  ],
  'a tick chain': [
    '\n(function again() {\nprocess.nextTick(again);\n})();\nprocess.nextTick(on);',
    /nextTick chain is starving.*\n.*a\.js:3\n/,
  ],
  'a promise chain': [
    '\n(function again() {\nPromise.resolve().then(again);\n})();\nqueueMicrotask(on);',
    /microtask chain is starving.*\n.*a\.js:3\n/,
  ],
  'a loop of await': [
    '\n(async () => { for (;;) await null; })();\nqueueMicrotask(on);',
    /microtask chain is starving.*\n.*a\.js:2\n/,
  ],
  'a chain of immediates': [
    '\n(function again() {\nsetImmediate(again);\n})();\non();',
    /kept alive by:\n {2}immediate.* a\.js:3\n/,
  ],
};

const ON = "const on = console.log.bind(console, 'on');";
/** What the timer of --timeout sends: SIGRTMIN + 1. */
const ALARM = 35;

/** Lets the time run out once the program has printed and `ready` has settled, however slow the machine. */
async function timedOut(t, source, ready) {
  const run = await started(t, ON + source, ['--timeout', '1h']);
  await ready;
  process.kill(run.child.pid, ALARM);
  assert.deepEqual(await run.closed, [1, null]);
  return run.said(/^phased: timed out after 1h\.\n/);
}

describe('why it is stuck', { concurrency: 2 }, () => {
  for (const [name, [source, report]] of Object.entries(CASES)) {
    test(`--timeout names ${name}`, async (t) => {
      assert.match(await timedOut(t, source), report);
    });

    test(`SIGUSR1 names ${name}, twice`, async (t) => {
      const run = await started(t, ON + source);
      // A report may still be on its way when its first line has been read.
      for (let count = 1, named = 0; named < 2; count++) {
        run.child.kill('SIGUSR1');
        const reports = await run.said(new RegExp(`(is still running[^]*){${count}}`));
        named = reports.split('is still running').filter((text) => report.test(text)).length;
        assert.ok(count < 50, reports);
      }
    });
  }

  test('--timeout names a loop that calls nothing', async (t) => {
    assert.match(await timedOut(t, 'on();\nwhile (true) {}'), /blocked by running code[^]*a\.js:2/);
  });

  test('--timeout names a synchronous child', async (t) => {
    // The child sounds the alarm until phased no longer reads its output.
    const source = `const { spawnSync } = require('child_process');
      spawnSync('sh', ['-c', 'while echo; do kill -${ALARM} $PPID; sleep 0.1; done']);`;
    const { status, stderr } = await inFolder(t, source, ['run', '--timeout', '1h', 'a.js']);
    assert.equal(status, 1);
    assert.match(stderr, /blocked until sh ends: .*from spawnSync at a\.js:2\./);
  });

  test('--timeout names a request that is never answered', async (t) => {
    let arrived;
    const asked = new Promise((resolve) => (arrived = resolve));
    const { url } = await site(t, arrived);
    const report = await timedOut(t, `on();\nfetch('${url}');`, asked);
    assert.match(report, /kept alive by:\n {2}HTTP request, from fetch at a\.js:2\n/);
  });

  for (const [name, source] of [
    ['sleeps', 'setInterval(() => {}, 1000)'],
    ['is inside one call', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)'],
  ]) {
    test(`--timeout ends a run that ${name}`, async (t) => {
      const run = await inFolder(t, source, ['run', '--timeout', '100ms', 'a.js']);
      assert.equal(run.status, 1);
      assert.match(run.stderr, /^phased: timed out after 100ms\.\n/);
    });
  }

  test('a run that ends in time is left alone', async (t) => {
    const run = await inFolder(t, 'setTimeout(console.log, 1, 1)', ['run', '--timeout', '1h', 'a.js']);
    assert.deepEqual([run.status, run.stdout, run.stderr], [0, '1\n', '']);
  });
});
