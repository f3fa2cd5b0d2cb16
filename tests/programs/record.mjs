// Records the runs of archives from Node 26. See archive.mjs.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../e2e/support.mjs';
import { archiveNames, archives, perform, readArchive, unpack } from './archive.mjs';

const node = `${execFileSync(path.join(root, 'dev'), ['peer', 'node26'], { encoding: 'utf8' }).trim()}/bin/node`;
const asked = process.argv.slice(2);

for (const name of archiveNames.filter((file) => !asked.length || asked.some((word) => file.includes(word)))) {
  const archive = readArchive(name);
  const folder = unpack({ after: (clean) => process.on('exit', clean) }, archive);
  for (const run of archive.runs) run.text = (await perform([node], run.heading, folder)).text;
  const sections = archive.sections.map(({ heading, text }) => `-- ${heading} --\n${text}`);
  writeFileSync(path.join(archives, name), archive.about + sections.join(''));
}
