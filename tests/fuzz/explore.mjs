// ./dev fuzz explore [--count N] [--seed N] [--runs N] [--jobs N] [--jitter DURATION] [--http N]
//
// Runs seeded random programs again and again under Node 26, and checks that explore lists every output.
// Every Nth program, by default every fourth, makes requests of an HTTP server of its own.
// --jobs programs run at once, by default twice as many as there are cores, which is the load on Node.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir, userInfo } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execute, root } from '../e2e/support.mjs';
import { racyProgram } from './racy-programs.mjs';
import { digest, seeded } from './random.mjs';

const text = (fallback) => ({ type: 'string', default: String(fallback) });
const { values, positionals } = parseArgs({
  options: {
    count: text(500),
    seed: text(1),
    runs: text(10),
    jobs: text(2 * availableParallelism()),
    jitter: text('1s'),
    http: text(4),
  },
  allowPositionals: true,
});
const binary = path.resolve(positionals[0], 'phased');
const node = path.join(execFileSync(path.join(root, 'dev'), ['peer', 'node26']).toString().trim(), 'bin/node');
// Programs with a missing output stay here, and so do Node's answers, which are slow to get.
const folder = path.join(tmpdir(), `phased-fuzz-${userInfo().uid}`);
const counts = { programs: 0, varied: 0, outputs: 0, missing: 0, bounded: 0, outcomes: 0, schedules: 0 };

const key = (lines, status) => `${lines.join(' | ')} (exit ${status})`;

async function outputsOfNode(source, args) {
  const memory = path.join(folder, `explore-${digest(source).toString('hex', 0, 12)}.json`);
  const outputs = existsSync(memory) ? JSON.parse(readFileSync(memory, 'utf8')) : [];
  while (outputs.length < values.runs) {
    const { lines, status } = await execute(node, args);
    outputs.push(key(lines, status));
  }
  writeFileSync(memory, JSON.stringify(outputs));
  return new Set(outputs);
}

async function check(seed) {
  const source = racyProgram(seeded(seed), { http: seed % Number(values.http) === 0 });
  const [file, data] = ['cjs', 'txt'].map((extension) => path.join(folder, `explore-${seed}.${extension}`));
  writeFileSync(file, source);
  const theirs = await outputsOfNode(source, [file, data]);
  const run = await execute(binary, ['explore', '--json', '--jitter', values.jitter, file, '--', data]);
  const { outcomes, complete, schedules } = JSON.parse(run.stdout);
  const ours = new Set(outcomes.map(({ stdout, exit }) => key(stdout, exit)));
  const missing = [...theirs].filter((output) => !ours.has(output));
  const found = { programs: 1, varied: theirs.size > 1, outputs: theirs.size, missing: missing.length };
  for (const [name, count] of Object.entries({ ...found, bounded: !complete, outcomes: ours.size, schedules })) {
    counts[name] += count;
  }
  rmSync(data, { force: true });
  if (!missing.length) rmSync(file);
  for (const output of missing)
    console.log(`${file}: missing from ${complete ? 'a complete' : 'a bounded'} search: ${output}`);
}

mkdirSync(folder, { recursive: true, mode: 0o700 });
let next = Number(values.seed);
const end = next + Number(values.count);
await Promise.all(
  Array.from({ length: Number(values.jobs) }, async () => {
    while (next < end) await check(next++);
  }),
);
console.log(
  `${counts.programs} programs, ${counts.varied} of which varied under Node: ${counts.outputs} outputs, ${counts.missing} missing. ` +
    `explore found ${counts.outcomes} outcomes in ${counts.schedules} schedules, and stopped at a bound ${counts.bounded} times.`,
);
process.exitCode = counts.missing || !counts.programs ? 1 : 0;
