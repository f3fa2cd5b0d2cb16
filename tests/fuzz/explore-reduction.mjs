// ./dev fuzz explore-reduction [--count N] [--seed N] [--timeout DURATION] [--seconds N]
//
// Explores seeded random programs with and without the reduction, and checks that the outcomes are the same.
// Every eighth program is explored with --faults.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execute } from '../e2e/support.mjs';
import { sharingProgram } from './explore-programs.mjs';
import { seeded } from './random.mjs';

/** Explores one seed's program in `folder`. `missing` has the outcomes that only the full search found. */
export async function compareSearches(binary, folder, seed, timeout) {
  const cwd = path.join(folder, String(seed));
  mkdirSync(cwd);
  writeFileSync(path.join(cwd, 'main.cjs'), sharingProgram(seeded(seed)));
  writeFileSync(path.join(cwd, 'f'), 'old');
  writeFileSync(path.join(cwd, 'mock.mjs'), 'export default () => new Response("text");');
  const search = async (...options) => {
    if (seed % 8 === 0) options.push('--faults');
    const run = await execute(binary, ['explore', '--json', '--mock', 'mock.mjs', '--timeout', timeout, ...options, 'main.cjs'], { cwd });
    const report = JSON.parse(run.stdout);
    return { ...report, texts: new Set(report.outcomes.map(({ stdout, exit }) => `${stdout.join(' ')} (exit ${exit})`)) };
  };
  const reduced = await search();
  // Whatever even a part of the full search finds, a complete reduced one must have.
  const full = reduced.complete ? await search('--no-reduction') : reduced;
  const missing = [...full.texts].filter((text) => !reduced.texts.has(text));
  if (!missing.length) rmSync(cwd, { recursive: true });
  return { cwd, reduced, full, missing };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const text = (fallback) => ({ type: 'string', default: String(fallback) });
  const { values, positionals } = parseArgs({
    options: { count: text(2000), seed: text(1), timeout: text('2s'), seconds: text(Infinity) },
    allowPositionals: true,
  });
  const binary = path.resolve(positionals[0], 'phased');
  const folder = mkdtempSync(path.join(tmpdir(), 'phased-reduction-'));
  const counts = { compared: 0, whole: 0, varied: 0, differing: 0, reduced: 0, full: 0 };
  for (let seed = Number(values.seed); seed < Number(values.seed) + Number(values.count); seed++) {
    if (process.uptime() > Number(values.seconds)) break;
    const { cwd, reduced, full, missing } = await compareSearches(binary, folder, seed, values.timeout);
    if (!reduced.complete) continue;
    if (missing.length) console.log(`${cwd}/main.cjs: the reduced search lacks ${missing.length}, such as ${missing[0]}`);
    counts.compared++;
    counts.whole += full.complete;
    counts.varied += full.texts.size > 1;
    counts.differing += missing.length > 0;
    counts.reduced += reduced.schedules;
    counts.full += full.schedules;
  }
  console.log(
    `${counts.compared} programs, ${counts.varied} with several outcomes: ${counts.differing} differ. ` +
      `The reduced searches ran ${counts.reduced} schedules, and the full ones ${counts.full}, of which ${counts.whole} completed.`,
  );
  if (!counts.differing) rmSync(folder, { recursive: true });
  process.exitCode = counts.differing || !counts.compared ? 1 : 0;
}
