// Programs of several files must print and exit as Node 26 did. See tests/programs/archive.mjs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { archiveNames, perform, readArchive, unpack } from '../programs/archive.mjs';
import { binary, phased, wanted } from './support.mjs';

// QuickJS 2025-04-26 has neither import attributes nor strings as the names of exports.
const NEEDING_NEWER_SYNTAX = ['esm.txt $ meta.mjs', 'interop.txt $ require.cjs'];
const probe = await phased(['run', '-e', 'import fs from "node:fs" with {}; export { fs as "a" }']);

for (const name of archiveNames.filter((file) => wanted(`programs/${file}`))) {
  const archive = readArchive(name);
  for (const { heading, text } of archive.runs) {
    const skip = probe.status !== 0 && NEEDING_NEWER_SYNTAX.includes(`${name} ${heading}`) && 'QuickJS is too old';
    test(`programs/${name} ${heading}`, { skip }, async (t) => {
      const run = await perform([binary, 'run'], heading, unpack(t, archive));
      assert.equal(run.text, text, run.text === text ? undefined : `${run.text}${run.stderr}\nNode printed:\n${text}`);
    });
  }
}
