// node tests/fuzz/library.mjs [--seed N] [--count N] [--show N] [SUBJECT...]
// Runs random cases of inspect, assert, Buffer and path in phased and in Node 26, and shows where they differ.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execute, phased, root } from '../e2e/support.mjs';
import cases from './library/cases.cjs';

const text = { type: 'string' };
const { values, positionals } = parseArgs({ options: { seed: text, count: text, show: text }, allowPositionals: true });
const { seed = '1', count = '2000', show = '3' } = values;

const script = path.join(root, 'tests/fuzz/library/cases.cjs');
const node = path.join((await execute(path.join(root, 'dev'), ['peer', 'node26'])).lines[0], 'bin/node');

/** The answer around its first difference from another. */
function excerpt(line, other) {
  let at = 0;
  while (at < line.length && line[at] === other[at]) at++;
  return line.slice(Math.max(0, at - 90), at + 110);
}

for (const subject of positionals.length ? positionals : cases.subjects) {
  const args = [subject, seed, count];
  const [theirs, ours] = [await execute(node, [script, ...args]), await phased(['run', script, '--', ...args])];
  const pairs = theirs.lines.map((line, i) => [line, ours.lines[i] ?? '']).filter(([a, b]) => a !== b);
  console.log(`${subject}: ${pairs.length} of ${theirs.lines.length} differ`);
  for (const [expected, actual] of pairs.sort((a, b) => a[0].length - b[0].length).slice(0, Number(show))) {
    console.log(`  ${JSON.stringify(JSON.parse(expected).slice(0, 2))}`);
    console.log(`    node    ${excerpt(expected, actual)}\n    phased  ${excerpt(actual, expected)}`);
  }
  for (const run of [theirs, ours]) if (run.status !== 0) console.log(run.stderr || run.signal);
  if (pairs.length || theirs.status !== 0 || ours.status !== 0) process.exitCode = 1;
}
