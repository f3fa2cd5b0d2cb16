// Each cmocka case of each program in tests/unit, as a test.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build, execute, root, wanted } from './support.mjs';

for (const source of readdirSync(path.join(root, 'tests/unit')).filter((file) => /^test_.*\.c$/.test(file))) {
  const program = path.join('tests/unit', source.slice(0, -2));
  if (!wanted(program)) continue;
  const run = await execute(path.join(build, program), [], { env: { CMOCKA_MESSAGE_OUTPUT: 'TAP' } });
  const cases = [...run.stdout.matchAll(/^(not )?ok \d+ - (.*)((?:\n#.*)*)/gm)];
  for (const [, failed, name, notes] of cases) test(`${program}: ${name}`, () => assert.ok(!failed, notes));
  if (run.status !== 0 || !cases.length) {
    test(program, () => assert.fail(`ended with ${run.signal ?? run.status}\n${run.stderr}`));
  }
}
