// Runs the projects of this folder with the real runners, and writes each test's result to recorded.json.
//
//   node tests/runners/record.mjs
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { RUNNERS, copyOfProject, here, peer, testFilesOf } from './support.mjs';

const node = path.join(peer('node26'), 'bin/node');
const COMMANDS = {
  jest: ['node_modules/jest/bin/jest.js', '--ci', '--runInBand', '--json', '--outputFile=out.json'],
  vitest: ['node_modules/vitest/vitest.mjs', 'run', '--reporter=json', '--outputFile=out.json'],
  mocha: ['node_modules/mocha/bin/mocha.js', '--reporter=json', '--reporter-option=output=out.json'],
};

function resultsIn(report) {
  if (report.testResults) {
    const tests = report.testResults.flatMap(({ assertionResults }) => assertionResults);
    return tests.map(({ ancestorTitles, title, status }) => [[...ancestorTitles, title].join(' '), status]);
  }
  const isPending = (title) => report.pending.some(({ fullTitle }) => fullTitle === title);
  return report.tests.map(({ fullTitle, err }) => [
    fullTitle,
    err.message ? 'failed' : isPending(fullTitle) ? 'skipped' : 'passed',
  ]);
}

const recorded = {};
for (const runner of RUNNERS) {
  const cwd = copyOfProject({ after: (remove) => process.on('exit', remove) }, runner);
  for (const file of testFilesOf(runner)) {
    spawnSync(node, [...COMMANDS[runner], file], { cwd });
    const results = resultsIn(JSON.parse(readFileSync(path.join(cwd, 'out.json'), 'utf8')));
    recorded[`${runner}/${file}`] = results.map(
      ([title, status]) => `${status.replace(/pending|todo/, 'skipped')}: ${title}`,
    );
  }
}
writeFileSync(path.join(here, 'recorded.json'), `${JSON.stringify(recorded, null, 2)}\n`);
