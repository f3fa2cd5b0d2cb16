// Each script or page in tests/scripts with a NAME.out beside it must print just that, and exit 0.
// The .out is what Node 26 or Chromium printed. A first line `// modes: node browser` names the
// modes to run it in; without one it runs in its default mode.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { phased, root, wanted } from './support.mjs';

const folder = path.join(root, 'tests/scripts');

for (const name of readdirSync(folder, { recursive: true }).filter((file) => /\.([cm]?js|html)$/.test(file))) {
  const file = path.join(folder, name);
  const recording = file.replace(/\.\w+$/, '.out');
  if (!existsSync(recording) || !wanted(`scripts/${name}`)) continue;
  for (const mode of /^\/\/ modes: (.*)/.exec(readFileSync(file, 'utf8'))?.[1].split(' ') ?? ['']) {
    test(`scripts/${name} ${mode}`, async () => {
      const run = await phased(['run', ...(mode ? ['--mode', mode] : []), file], { cwd: path.dirname(file) });
      assert.equal(run.status, 0, run.stderr || run.signal);
      assert.equal(run.stdout, readFileSync(recording, 'utf8'));
    });
  }
}
