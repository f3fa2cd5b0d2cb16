// explore beside the usual way to meet a flaky order: running the program again and again in Node.
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { execute } from '../../tests/e2e/support.mjs';
import { races } from '../../tests/races/index.mjs';

// Without the reduction, each has more schedules than the time allows.
const PROGRAMS = {
  'file callbacks': "for (let n = 0; n < 10; n++) require('fs').stat('.', () => {});",
  'a node:test file': `const { test } = require('node:test'), fs = require('fs/promises'), assert = require('assert');
    test('reads', async () => {
      const texts = await Promise.all(Array.from({ length: 10 }, () => fs.readFile(__filename, 'utf8')));
      assert.equal(new Set(texts).size, 1);
    });`,
};

export default async function (bench) {
  const node = path.join(bench.peer('node26'), 'bin/node');
  const budget = bench.quick ? 1000 : 5000;
  const explore = async (...args) => JSON.parse((await execute(bench.binary, ['explore', '--json', ...args])).stdout);

  /** On every core, as explore is, until a run fails or the time is up. */
  async function rerun(file) {
    const start = performance.now();
    let runs = 0;
    let failedAt;
    const lane = async () => {
      while (failedAt === undefined && performance.now() - start < budget) {
        if ((await execute(node, [file])).status !== 0) failedAt ??= performance.now() - start;
        runs++;
      }
    };
    await Promise.all(Array.from({ length: availableParallelism() }, lane));
    return { runs, failedAt, ms: performance.now() - start };
  }

  const rate = (count, ms) => ({ ms: ms / count, note: `${Math.round((count / ms) * 1000)} a second` });
  for (const [name, source] of Object.entries(PROGRAMS)) {
    const file = path.join(bench.folder({ 'main.cjs': source }), 'main.cjs');
    await bench.watch({
      name: `one schedule of ${name}`,
      target: { speed: 50 },
      contenders: {
        phased: () =>
          explore('--no-reduction', '--timeout', `${budget}ms`, file).then((found) =>
            rate(found.schedules, found.milliseconds),
          ),
        node: () => rerun(file).then(({ runs, ms }) => rate(runs, ms)),
      },
    });
  }

  for (const { name, racy, options } of races) {
    const contenders = {
      async phased() {
        const ms = (await explore('--timeout', `${budget}ms`, ...options, racy)).first_failure_milliseconds;
        if (ms === undefined) throw new Error(`explore did not find ${name}`);
        return { ms };
      },
    };
    // Node has no pages.
    if (!racy.endsWith('.html')) {
      contenders.node = async () => {
        const { runs, failedAt, ms } = await rerun(racy);
        return { ms: failedAt ?? ms, note: failedAt ? `in ${runs} runs` : `at least: none in ${runs} runs` };
      };
    }
    await bench.watch({ name: `first failure of ${name}`, contenders });
  }
}
