// Prints the line coverage of libphased from what the tests left in a build with --coverage.
//
//   node tests/coverage.mjs BUILD_DIR
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { root } from './e2e/support.mjs';

const FOLDERS = ['loop', 'phases', 'net'];
const LEAST_PERCENT = 95;
const build = path.resolve(process.argv[2]);

/** For each source file, whether each of its lines ran. A header's lines are in many objects. */
const sources = new Map();
const notes = readdirSync(build, { recursive: true }).filter((file) => /libphased_a-.*\.gcno$/.test(file));
for (const note of notes) {
  const report = execFileSync('gcov', ['--json-format', '--stdout', note], { cwd: build, stdio: 'pipe' });
  for (const { file, lines } of JSON.parse(report).files) {
    const name = path.relative(root, path.resolve(build, file));
    const ran = sources.get(name) ?? new Map();
    for (const { line_number: line, count } of lines) ran.set(line, ran.get(line) || count > 0);
    sources.set(name, ran);
  }
}

for (const name of [...sources.keys()].sort()) {
  const missed = [...sources.get(name)].filter(([, ran]) => !ran).map(([line]) => line);
  if (missed.length) console.log(`${name}: never ran ${missed.join(' ')}`);
}
for (const folder of FOLDERS) {
  const lines = [...sources].flatMap(([name, ran]) => (name.startsWith(`${folder}/`) ? [...ran.values()] : []));
  const count = lines.filter(Boolean).length;
  const percent = (100 * count) / lines.length;
  console.log(`${`${folder}/`.padEnd(8)}${percent.toFixed(1).padStart(5)}%  ${count} of ${lines.length} lines`);
  if (!(percent >= LEAST_PERCENT)) process.exitCode = 1;
}
if (process.exitCode) console.log(`Each folder needs ${LEAST_PERCENT}%.`);
