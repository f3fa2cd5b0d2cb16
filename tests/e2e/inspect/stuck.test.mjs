import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { site } from '../daemon/support.mjs';
import { inFolder, started } from './support.mjs';

const CASES = {
  'an interval': [
    '\nsetInterval(tick, 1000);\nfunction tick() {}',
    /kept alive by:\n {2}interval \(1000 ms\), from setInterval at a\.js:2\n/,
  ],
  'a long sleep': [
    '\nnew Promise((resolve) => setTimeout(resolve, 1e7));',
    /timer \(10000000 ms\), from setTimeout at a\.js:2\n/,
  ],
  'a server': ["\nrequire('net').createServer().listen(0);", /kept alive by:\n.*a\.js:2\n/],
  'a busy callback': [
    '\nsetTimeout(function spin() {\nwhile (Date.now());\n});',
    /blocked by running code.*a\.js:2:\n {2}at spin \(a\.js:3\)/,
  ],
  'a tick chain': [
    '\n(function again() {\nprocess.nextTick(again);\n})();',
    /nextTick chain is starving.*\n.*a\.js:3\n/,
  ],
  'a promise chain': [
    '\n(function again() {\nPromise.resolve().then(again);\n})();',
    /microtask chain is starving.*\n.*a\.js:3\n/,
  ],
  'a loop of await': ['\n(async () => { for (;;) await null; })();', /microtask chain is starving.*\n.*a\.js:2\n/],
  'a chain of immediates': [
    '\n(function again() {\nsetImmediate(again);\n})();',
    /kept alive by:\n {2}immediate.* a\.js:3\n/,
  ],
};

describe('why it is stuck', { concurrency: 2 }, () => {
  for (const [name, [source, report]] of Object.entries(CASES)) {
    test(`--timeout names ${name}`, async (t) => {
      const run = await inFolder(t, source, ['run', '--timeout', '500ms', 'a.js']);
      assert.equal(run.status, 1);
      assert.match(run.stderr, /^phased: timed out after 500ms\.\n/);
      assert.match(run.stderr, report);
    });

    test(`SIGUSR1 names ${name}, twice`, async (t) => {
      const run = await started(t, `console.log('on');${source}`);
      // The first signal may come before it is stuck.
      for (let count = 1, named = 0; named < 2; count++) {
        run.child.kill('SIGUSR1');
        const reports = await run.said(new RegExp(`(is still running[^]*){${count}}`));
        named = reports.split('is still running').filter((text) => report.test(text)).length;
        assert.ok(count < 50, reports);
      }
    });
  }

  test('--timeout names a loop that calls nothing', async (t) => {
    const run = await inFolder(t, "console.log('on');\nwhile (true) {}", ['run', '--timeout', '300ms', 'a.js']);
    assert.match(run.stderr, /blocked by running code[^]*a\.js:2/);
  });

  test('--timeout names a request that is never answered', async (t) => {
    const { url } = await site(t, () => {});
    const run = await inFolder(t, `\nfetch('${url}');`, ['run', '--timeout', '500ms', 'a.js']);
    assert.match(run.stderr, /kept alive by:\n {2}HTTP request, from fetch at a\.js:2\n/);
  });

  test('a run that ends in time is left alone', async (t) => {
    const run = await inFolder(t, 'setTimeout(console.log, 1, 1)', ['run', '--timeout', '1h', 'a.js']);
    assert.deepEqual([run.status, run.stdout, run.stderr], [0, '1\n', '']);
  });
});
