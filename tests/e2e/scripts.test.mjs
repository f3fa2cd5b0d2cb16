// Each script or page in tests/scripts must print just the NAME.out beside it, and exit 0.
// What the scripts load, and is no test itself, goes in a folder named parts.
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
  if (name.split('/').includes('parts') || !wanted(`scripts/${name}`)) continue;
  for (const mode of /^\/\/ modes: (.*)/.exec(readFileSync(file, 'utf8'))?.[1].split(' ') ?? ['']) {
    test(`scripts/${name} ${mode}`, async () => {
      assert.ok(existsSync(recording), `${recording} is missing. A file that is no test goes in a parts folder.`);
      const run = await phased(['run', ...(mode ? ['--mode', mode] : []), file], { cwd: path.dirname(file) });
      assert.equal(run.status, 0, run.stderr || run.signal);
      assert.equal(run.stdout, readFileSync(recording, 'utf8'));
    });
  }
}
