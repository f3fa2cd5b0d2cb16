// Prints the line coverage of each folder's C from what the tests left in a build with --coverage.
// The floors are for the whole suite, so they do not apply if tests were picked by NAME.
//
//   node tests/coverage.mjs BUILD_DIR [NAME...]
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const MIN_PERCENT = { base: 95, loop: 95, phases: 95, net: 95, process: 90, js: 90, inspect: 90, daemon: 90, cli: 90 };
const isPartial = process.argv.length > 3;
const root = fileURLToPath(new URL('..', import.meta.url));
const build = path.resolve(process.argv[2]);

const isOurs = (file) => file.split('/')[0] in MIN_PERCENT;

/** For each source file, whether each of its lines ran. A header's lines are in many objects. */
const sources = new Map();
const notes = readdirSync(build, { recursive: true }).filter((file) => file.endsWith('.gcno') && isOurs(file));
for (const note of notes) {
  const report = execFileSync('gcov', ['--json-format', '--stdout', note], { cwd: build, stdio: 'pipe', maxBuffer: Infinity });
  for (const { file, lines } of JSON.parse(report).files) {
    const name = path.relative(root, path.resolve(build, file));
    if (!isOurs(name)) continue;
    const ran = sources.get(name) ?? new Map();
    for (const { line_number: line, count } of lines) ran.set(line, ran.get(line) || count > 0);
    sources.set(name, ran);
  }
}

for (const name of [...sources.keys()].sort()) {
  const missed = [...sources.get(name)].filter(([, ran]) => !ran).map(([line]) => line);
  if (missed.length) console.log(`${name}: never ran ${missed.join(' ')}`);
}
for (const [folder, floor] of Object.entries(MIN_PERCENT)) {
  const lines = [...sources].flatMap(([name, ran]) => (name.startsWith(`${folder}/`) ? [...ran.values()] : []));
  const count = lines.filter(Boolean).length;
  const percent = (100 * count) / lines.length;
  console.log(`${`${folder}/`.padEnd(9)}${percent.toFixed(1).padStart(5)}%  ${count} of ${lines.length} lines`);
  if (isPartial || percent >= floor) continue;
  console.log(`${folder}/ needs ${floor}%.`);
  process.exitCode = 1;
}
