// Files of many tests, whose schedules are forked at a test's start and may end soon after it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Dice, seeded } from '../../fuzz/random.mjs';
import { folderWith, phased } from '../support.mjs';
import { PRELUDE, explore, exploreScript } from './support.mjs';

const RUNNERS = { 'node:test': "const { it } = require('node:test');", Mocha: '' };
const HELPERS = `const assert = require('assert'), race = () => new Promise((resolve) => {
  const order = [];
  for (const n of [0, 1]) fs.stat('.', () => order.push(n) === 2 && resolve(order.join('')));
});`;
const QUIET = "for (let n = 0; n < 10; n++) it('quiet ' + n, race);";
const LONG = "it('is long', async () => { for (let n = 0; n < 20000; n++) await new Promise(setImmediate); });";

async function assertReplays({ outcomes }, cwd) {
  for (const { schedule, stdout, exit } of outcomes) {
    const { lines, status } = await phased(['run', '--schedule', schedule, 'main.js'], { cwd });
    assert.deepEqual([lines, status], [stdout, exit]);
  }
}

for (const [runner, header] of Object.entries(RUNNERS)) {
  test(`in a long file of ${runner}, a failure has the whole file's outcome`, async (t) => {
    const source = `${PRELUDE} ${header} ${HELPERS} ${QUIET}
      it('races', async () => assert.ok((await race()) === '01', 'swapped')); it('waits', race); it('waits more', race); ${LONG}`;
    const cwd = folderWith(t, { 'main.js': source });
    const report = await explore(['--junit', 'out.xml', '--timeout', '5m', 'main.js'], { cwd });
    assert.ok(report.short_schedules > 0);
    assert.deepEqual(
      [report.complete, report.outcomes.map(({ stdout }) => stdout.at(-1))],
      [true, ['14 passed, 0 failed', '13 passed, 1 failed']],
    );
    assert.match(readFileSync(path.join(cwd, 'out.xml'), 'utf8'), /tests="14" failures="1"/);
    await assertReplays(report, cwd);
  });

  test(`in a long file of ${runner}, what a test leaves in a variable still fails the last`, async (t) => {
    const source = `${header} ${HELPERS} let kept; it('keeps', async () => void (kept = await race())); ${QUIET} ${LONG}
      it('looks', () => assert.ok(kept === '01'));`;
    for (const options of [[], ['--depth', '1']]) {
      const report = await exploreScript(t, source, ['--timeout', '5m', ...options]);
      assert.deepEqual([report.status, report.failures.map((failure) => failure.test)], [1, ['looks']]);
    }
  });
}

// Each prints the order of one race. They differ in what is open meanwhile, and so in where a run can be forked.
const BODIES = [
  'log(await race());',
  "const server = net.createServer().listen(0); log(await race()); await new Promise((done) => server.close(done));",
  "fd ??= fs.openSync('main.js'); log(await race());",
  'if (fd) fs.closeSync(fd); fd = undefined; log(await race());',
];

test('wherever runs are forked, each test has its own outcomes, and they replay', async (t) => {
  for (let seed = 1; seed <= 4; seed++) {
    const dice = new Dice(seeded(seed));
    const tests = Array.from({ length: 6 }, (_, n) => `it('t${n}', async () => { ${dice.pick(BODIES)} });`);
    const cwd = folderWith(t, { 'main.js': `${PRELUDE} ${RUNNERS['node:test']} ${HELPERS} let fd; ${tests.join('\n')}` });
    const report = await explore(['--depth', '1', '--timeout', '5m', 'main.js'], { cwd });
    const swapped = report.texts.map((text) => text.match(/(?<=10 ✔ t)\d/g)?.join() ?? '');
    assert.deepEqual(swapped.sort(), ['', '0', '1', '2', '3', '4', '5'], `seed ${seed}`);
    await assertReplays(report, cwd);
  }
});
