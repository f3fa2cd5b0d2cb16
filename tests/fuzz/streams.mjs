// node tests/fuzz/streams.mjs [--seed N] [--count N] [--show N]
// Runs random uses of streams in phased and in Node 26, and shows the shortest of those that differ.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { binary, root } from '../e2e/support.mjs';

const text = { type: 'string' };
const {
  seed = '1000',
  count = '2000',
  show = '3',
} = parseArgs({ options: { seed: text, count: text, show: text } }).values;
const output = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30 }).trim();
const script = path.join(root, 'tests/scripts/stream/generated.js');
const scenarios = (...command) =>
  output(...command, seed, count, '1')
    .split('\n')
    .map((line) => JSON.parse(line));

const expected = scenarios(path.join(output(path.join(root, 'dev'), 'peer', 'node26'), 'bin/node'), script);
const actual = scenarios(binary, 'run', script, '--');
const differences = expected.flatMap(({ lines, ...scenario }, index) => {
  const ours = actual[index].lines;
  const at = [...lines, undefined].findIndex((line, number) => line !== ours[number]);
  return at < 0 ? [] : [{ ...scenario, lines, ours, at }];
});

const shown = {};
for (const { seed, kind, lines, ours, at } of differences.sort((a, b) => a.at - b.at)) {
  if ((shown[kind] = (shown[kind] ?? 0) + 1) > Number(show)) continue;
  console.log(`seed ${seed}, ${kind}: ${lines.slice(0, at).join(' | ')}`);
  console.log(`  node:   ${lines.slice(at, at + 5).join(' | ')}\n  phased: ${ours.slice(at, at + 5).join(' | ')}`);
}
console.log(`${differences.length} of ${expected.length} differ`, shown);
process.exitCode = differences.length ? 1 : 0;
