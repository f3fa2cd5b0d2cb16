// A slice of `./dev fuzz language`, with the Node that runs the tests as the judge. It keeps to the families whose
// answers have been the same since Node 20.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { build, execute, root } from '../support.mjs';

const tooOld = parseInt(process.versions.node) < 20 && 'it needs Node 20';

for (const family of ['scopes', 'classes', 'objects', 'numbers', 'bigint', 'strings']) {
  test(`random programs agree with Node: ${family}`, { skip: tooOld }, async () => {
    const options = ['--node', process.execPath, '--family', family, '--seed', '100', '--count', '50'];
    const run = await execute(process.execPath, [path.join(root, 'tests/fuzz/language.mjs'), build, ...options]);
    assert.equal(run.status, 0, run.stdout + run.stderr);
  });
}
