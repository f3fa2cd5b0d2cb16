// Runs every test, or those whose file or case has one of the NAMEs in its path.
//
//   node tests/run.mjs BUILD_DIR [NAME...]
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { run } from 'node:test';
import { fileURLToPath } from 'node:url';

const [build, ...names] = process.argv.slice(2);
const folder = fileURLToPath(new URL('e2e', import.meta.url));
// These files make a test of each case in a folder, and pick among those by name themselves.
const COLLECTIONS = ['unit.test.mjs', 'ordering.test.mjs', 'scripts.test.mjs'];

process.env.PHASED_BUILD = path.resolve(build);
process.env.PHASED_TESTS = JSON.stringify(names);
for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name];

// In a sanitizer's build, each process that has something to report leaves a file here, whoever it runs as.
const reports = mkdtempSync(path.join(tmpdir(), 'phased-reports-'));
chmodSync(reports, 0o1777);
for (const tool of ['ASAN', 'LSAN', 'UBSAN', 'TSAN']) {
  process.env[`${tool}_OPTIONS`] = `log_path=${reports}/report:log_exe_name=1:allocator_may_return_null=1`;
}
process.env.UBSAN_OPTIONS += ':print_stacktrace=1';

const files = readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith('.test.mjs'))
  .filter((file) => !names.length || COLLECTIONS.includes(file) || names.some((name) => file.includes(name)))
  .map((file) => path.join(folder, file))
  .sort();

let passed = 0;
let failed = 0;
const skipped = [];
for await (const { type, data } of run({ files, concurrency: 1, timeout: 600_000 })) {
  if (type === 'test:stderr') process.stderr.write(data.message);
  if (data.details?.type === 'suite' && data.details.error?.failureType !== 'hookFailed') continue;
  if (type === 'test:pass' && !files.includes(data.name)) {
    if (data.skip) skipped.push(`SKIP ${data.name}${data.skip === true ? '' : `: ${data.skip}`}`);
    else passed++;
  } else if (type === 'test:fail' && data.details.error.failureType !== 'subtestsFailed') {
    failed++;
    const error = data.details.error.cause ?? data.details.error;
    console.log(`FAIL ${data.name}\n${String(error.stack ?? error).replace(/^/gm, '  ')}\n`);
  }
}
for (const name of readdirSync(reports)) {
  const report = readFileSync(path.join(reports, name), 'utf8');
  if (!/ERROR: |runtime error: |ThreadSanitizer: /.test(report)) continue;
  failed++;
  console.log(`FAIL ${name}\n${report}`);
}
rmSync(reports, { recursive: true });
for (const line of skipped) console.log(line);
if (!passed && !failed && !skipped.length) console.log(`No test has ${names.join(' or ')} in its path.`);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed || !passed ? 1 : 0;
