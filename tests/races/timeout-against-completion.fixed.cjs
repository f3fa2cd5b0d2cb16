// A job is reported once: by its timeout or by its work, whichever comes first.
const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const scratchFile = require('./scratch.cjs');

async function runJob(file, report) {
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    report('timed out');
  }, 100);
  await fs.writeFile(file, 'result');
  clearTimeout(timer);
  if (!late) report('done');
}

const reports = [];
runJob(scratchFile('output'), (state) => reports.push(state)).then(() => {
  assert.equal(reports.length, 1, `the job was reported as ${reports.join(' and ')}`);
});
