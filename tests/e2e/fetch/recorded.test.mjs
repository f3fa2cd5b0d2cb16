// fetch and XMLHttpRequest print what the real runtimes print, in each mode.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { phased } from '../support.mjs';
import { fileOf, modesOf, names, prepare } from './cases.mjs';

for (const name of names) {
  for (const mode of modesOf(name)) {
    test(`fetch: ${name} in ${mode} mode`, async (t) => {
      const run = await phased(['run', '--mode', mode, '-'], { input: (await prepare(t, name)).program });
      assert.equal(run.stdout, readFileSync(fileOf(`${name}.out`), 'utf8'));
      assert.equal(run.status, 0, run.stderr || run.signal);
    });
  }
}
