// ./dev fuzz order [--mode MODE] [--count N] [--seed N] [--jobs N] [--shrink]
//
// Runs seeded random programs under phased and under the real runtime, and compares what they print.
// Without --mode it does every mode. --shrink cuts each program that differs down to a small one.
//
// Each tests/fuzz/modes/MODE.mjs exports, as its default, a function that returns or promises:
//
//   generate(random, seed)  a program's text; random() is seeded, and gives a number from 0 up to 1
//   oracle(file)            promises the real runtime's {stdout, status}; a null status means it broke
//   extension               of the program's file; "js" if left out
//   args                    more options for `phased run`; optional
//   close()                 optional
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execute } from '../e2e/support.mjs';
import { describe, folder, shrink } from './differences.mjs';
import { digest, seeded } from './random.mjs';

const RERUNS = 12;
const PATIENCE_MS = 30_000;

const number = (fallback) => ({ type: 'string', default: fallback });
const { values, positionals } = parseArgs({
  options: {
    mode: { type: 'string' },
    count: number('2000'),
    seed: number('1'),
    jobs: number('4'),
    shrink: { type: 'boolean' },
  },
  allowPositionals: true,
});
const binary = path.resolve(positionals[0], 'phased');

const outcome = ({ stdout, status }) => (status === null ? null : `${stdout}exit ${status}\n`);

/**
 * "agree" if phased printed what the real runtime did at least once, and "differ" if it never did though that
 * runtime always printed the same. A busy machine can disturb either, so a mismatch is run again.
 */
async function judge(mode, target, file, source, reruns) {
  writeFileSync(file, source);
  // The real runtime's answers are slow to get, so they are kept.
  const memory = path.join(folder, `${mode}-${digest(source).toString('hex', 0, 12)}.json`);
  // A run that seemed to hang may only have been slow, so it is not believed a second time.
  const theirs = existsSync(memory) ? JSON.parse(readFileSync(memory, 'utf8')).filter(Boolean) : [];
  const ours = [];
  for (let run = 0; run < reruns; run++) {
    if (run === theirs.length) {
      theirs.push(outcome(await target.oracle(file)));
      writeFileSync(memory, JSON.stringify(theirs));
    }
    if (theirs.includes(null)) return { verdict: 'broken' };
    ours.push(
      outcome(await execute(binary, ['run', '--mode', mode, ...(target.args ?? []), file], { timeout: PATIENCE_MS })),
    );
    if (ours.includes(null)) break;
    if (ours.some((printed) => theirs.includes(printed))) return { verdict: run ? 'rerun' : 'agree' };
  }
  const steady = new Set(theirs).size === 1 || ours.includes(null);
  return { verdict: steady ? 'differ' : 'unsteady', theirs: theirs[0], ours: ours.at(-1) ?? 'a crash or a hang\n' };
}

async function fuzz(mode) {
  const target = await (await import(`./modes/${mode}.mjs`)).default();
  const counts = { agree: 0, rerun: 0, unsteady: 0, broken: 0, differ: 0 };
  let next = Number(values.seed);
  const end = next + Number(values.count);

  async function work() {
    while (next < end) {
      const seed = next++;
      const file = path.join(folder, `${mode}-${seed}.${target.extension ?? 'js'}`);
      const trial = (source, reruns = RERUNS) => judge(mode, target, file, source, reruns);
      let source = target.generate(seeded(seed), seed);
      let result = await trial(source);
      counts[result.verdict]++;
      if (result.verdict !== 'differ') {
        rmSync(file);
        continue;
      }
      if (values.shrink) {
        source = await shrink(source, async (smaller) => (await trial(smaller, 2)).verdict === 'differ');
        const again = await trial(source);
        if (again.verdict === 'differ') result = again;
      }
      console.log(`${file} differs\n${describe(result)}`);
    }
  }
  try {
    await Promise.all(Array.from({ length: Number(values.jobs) }, work));
  } finally {
    await target.close?.();
  }
  console.log(
    `${mode}: ${counts.agree + counts.rerun} agree (${counts.rerun} on a rerun), ${counts.differ} differ; left out: ` +
      `${counts.unsteady} where the real runtime varies, ${counts.broken} where it crashes or hangs`,
  );
  if (counts.differ) process.exitCode = 1;
}

const modes = readdirSync(new URL('modes', import.meta.url)).map((file) => path.basename(file, '.mjs'));
if ((values.mode && !modes.includes(values.mode)) || !(values.count > 0 && values.jobs > 0 && values.seed >= 0)) {
  console.error(`usage: ./dev fuzz order [--mode ${modes.join('|')}] [--count N] [--seed N] [--jobs N] [--shrink]`);
  process.exit(2);
}
for (const mode of values.mode ? [values.mode] : modes) await fuzz(mode);
