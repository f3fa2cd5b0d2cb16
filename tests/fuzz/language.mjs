// ./dev fuzz language [--family NAME] [--count N] [--seed N] [--shrink] [--node PROGRAM]
//
// Runs seeded random programs under phased and under Node 26, and compares what they log. Seeds take turns between
// the files of language/families/. Each exports, as its default, a function from a Dice to the lines of a program.
// A program is the body of a function, and may call what language/prelude.cjs exports.
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../e2e/support.mjs';
import { describe, folder } from './differences.mjs';
import { Runtime } from './language/runtime.mjs';
import { simplify } from './language/simplify.mjs';
import { Dice, seeded } from './random.mjs';

const { values, positionals } = parseArgs({
  options: {
    family: { type: 'string', multiple: true },
    count: { type: 'string', default: '2000' },
    seed: { type: 'string', default: '1' },
    shrink: { type: 'boolean' },
    node: { type: 'string' },
  },
  allowPositionals: true,
});
const known = readdirSync(new URL('language/families', import.meta.url)).map((file) => path.basename(file, '.mjs'));
const families = values.family ?? known;
const [first, count] = [values.seed, values.count].map(Number);
if (families.some((name) => !known.includes(name)) || !(count > 0 && Number.isInteger(first) && first >= 0)) {
  console.error(`usage: ./dev fuzz language [--family ${known.join('|')}] [--count N] [--seed N] [--shrink]`);
  process.exit(2);
}

const node26 = () => path.join(execFileSync(path.join(root, 'dev'), ['peer', 'node26']).toString().trim(), 'bin/node');
const node = new Runtime(values.node ?? node26(), []);
const phased = new Runtime(path.resolve(positionals[0], 'phased'), ['run']);

async function judge(source) {
  const [theirs, ours] = await Promise.all([node.run(source), phased.run(source)]);
  if (theirs.broke) return { verdict: 'broken' };
  const verdict = theirs.text !== ours.text ? 'differ' : theirs.text.startsWith('refused') ? 'refused' : 'agree';
  return { verdict, theirs: theirs.text, ours: ours.text };
}

const counts = { agree: 0, refused: 0, differ: 0, broken: 0 };
for (let seed = first; seed < first + count; seed++) {
  const family = families[seed % families.length];
  const { default: generate } = await import(`./language/families/${family}.mjs`);
  let source = generate(new Dice(seeded(seed))).join('\n');
  let result = await judge(source);
  if (result.verdict === 'differ') {
    // Once in a while V8's answer depends on what it ran before, so a new process has the last word.
    await node.close();
    result = await judge(source);
  }
  counts[result.verdict]++;
  if (result.verdict !== 'differ') continue;
  if (values.shrink) {
    source = await simplify(source, async (smaller) => {
      const trial = await judge(smaller);
      if (trial.verdict === 'differ') result = trial;
      return trial.verdict === 'differ';
    });
  }
  const file = path.join(folder, `${family}-${seed}.js`);
  writeFileSync(file, `${source}\n`);
  console.log(`${file} differs\n${describe(result)}`);
}

await node.close();
const complaints = await phased.close();
for (const complaint of complaints) console.log(`phased did not end well: ${complaint}`);
console.log(
  `language: ${counts.agree + counts.refused} agree (${counts.refused} on a syntax error), ${counts.differ} differ; ` +
    `left out: ${counts.broken} where Node crashes or hangs`,
);
if (counts.differ || complaints.length || !counts.agree) process.exitCode = 1;
