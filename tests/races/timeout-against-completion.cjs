// A job that has timed out is reported as failed, and then as done when its work finishes after all.
const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const scratchFile = require('./scratch.cjs');

async function runJob(file, report) {
  const timer = setTimeout(report, 100, 'timed out');
  await fs.writeFile(file, 'result');
  clearTimeout(timer);
  report('done');
}

const reports = [];
runJob(scratchFile('output'), (state) => reports.push(state)).then(() => {
  assert.equal(reports.length, 1, `the job was reported as ${reports.join(' and ')}`);
});
