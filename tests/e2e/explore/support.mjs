// What the tests of explore share.
import assert from 'node:assert/strict';
import { folderWith, phased } from '../support.mjs';

/** The JSON report, with the command's `status` and each outcome's lines joined by spaces as `texts`, sorted. */
export async function explore(args, options) {
  const run = await phased(['explore', '--json', ...args], options);
  assert.ok(run.stdout, `explore ended with ${run.status ?? run.signal}: ${run.stderr}`);
  const report = JSON.parse(run.stdout);
  const failure = report.outcomes.find(({ exit }) => exit !== 0);
  return {
    ...report,
    failure,
    status: run.status,
    texts: report.outcomes.map(({ stdout }) => stdout.join(' ')).sort(),
  };
}

export const PRELUDE = "const { log } = console, fs = require('fs'), net = require('net');";

/** Explores a script that is alone in a new folder, but for `files`. */
export function exploreScript(test, source, args = [], files = {}) {
  return explore([...args, 'main.js'], { cwd: folderWith(test, { 'main.js': `${PRELUDE}${source}`, ...files }) });
}

/** The search must be complete, and give just these. */
export function assertOutcomes(report, texts) {
  assert.deepEqual(report.texts, [...texts].sort());
  assert.equal(report.complete, true, report.reason);
}
