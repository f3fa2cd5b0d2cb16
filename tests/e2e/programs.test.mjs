// Programs of several files must print and exit as Node 26 did. See tests/programs/archive.mjs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { archiveNames, perform, readArchive, unpack } from '../programs/archive.mjs';
import { binary, wanted } from './support.mjs';

for (const name of archiveNames.filter((file) => wanted(`programs/${file}`))) {
  const archive = readArchive(name);
  for (const { heading, text } of archive.runs) {
    test(`programs/${name} ${heading}`, async (t) => {
      const run = await perform([binary, 'run'], heading, unpack(t, archive));
      assert.equal(run.text, text, run.text === text ? undefined : `${run.text}${run.stderr}\nNode printed:\n${text}`);
    });
  }
}
