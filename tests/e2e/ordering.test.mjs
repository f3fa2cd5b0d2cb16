// Each case in tests/ordering/cases, in each mode that the real runtime was recorded in.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { phased, root, wanted } from './support.mjs';

const folder = path.join(root, 'tests/ordering/cases');

for (const name of readdirSync(folder).filter((file) => /\.(m?js|html)$/.test(file))) {
  const file = path.join(folder, name);
  const spec = JSON.parse(readFileSync(file.replace(/\.\w+$/, '.json'), 'utf8'));
  const clicks = (spec.click ?? []).flatMap((selector) => ['--click', selector]);
  for (const mode of ['node', 'node10', 'browser']) {
    if (!spec[mode] || !wanted(`ordering/${name} ${mode}`)) continue;
    test(`ordering/${name} [${mode}]`, async () => {
      const run = await phased(['run', '--mode', mode, ...clicks, file]);
      const recorded = spec[mode].find((lines) => isDeepStrictEqual(lines, run.lines)) ?? spec[mode][0];
      assert.equal(run.status, spec.exit?.[mode] ?? 0, run.stderr);
      assert.deepEqual(run.lines, recorded);
    });
  }
}
