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
//
// Shrinking removes one line at a time, with the lines indented below it and their closing line, unless it ends
// in "// keep".
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execute } from '../e2e/support.mjs';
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
// Programs that differ stay here, and so do the real runtime's answers, which are slow to get.
const folder = path.join(tmpdir(), `phased-fuzz-${userInfo().uid}`);

const outcome = ({ stdout, status }) => (status === null ? null : `${stdout}exit ${status}\n`);

/**
 * "agree" if phased printed what the real runtime did at least once, and "differ" if it never did though that
 * runtime always printed the same. A busy machine can disturb either, so a mismatch is run again.
 */
async function judge(mode, target, file, source, reruns) {
  writeFileSync(file, source);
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

/** The lines without the statement that begins at `start`. */
function without(lines, start) {
  const depth = (line) => line.search(/\S|$/);
  let end = start + 1;
  while (end < lines.length) {
    const deeper = depth(lines[end]) - depth(lines[start]);
    if (deeper < 0 || (deeper === 0 && !/^\s*[})\]]/.test(lines[end]))) break;
    end++;
  }
  return [...lines.slice(0, start), ...lines.slice(end)];
}

/** A line that ends in "// keep" stays: without it the order would be left to chance. */
async function shrink(source, differs) {
  let lines = source.split('\n');
  for (let at = 0; at < lines.length; at++) {
    if (/^\s*([})\]]|$)|\/\/ keep$/.test(lines[at])) continue;
    const fewer = without(lines, at);
    if (!(await differs(fewer.join('\n')))) continue;
    lines = fewer;
    at--;
  }
  return lines.join('\n');
}

function describe({ theirs, ours }) {
  const [real, own] = [theirs, ours].map((text) => text.split('\n'));
  const at = real.findIndex((line, index) => line !== own[index]);
  const from = (lines) => lines.slice(at, at + 6).join(' | ');
  return `  from line ${at + 1}\n  real:   ${from(real)}\n  phased: ${from(own)}`;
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
mkdirSync(folder, { recursive: true, mode: 0o700 });
for (const mode of values.mode ? [values.mode] : modes) await fuzz(mode);
