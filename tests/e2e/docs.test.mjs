// What the manual shows is what happens. In a ```console block each `$ ` line is run from the
// project's root and must print the lines below it, where `...` stands for any text. A ```js or
// ```html block whose first line names a file below examples/ must be the rest of that file.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build, execute, root } from './support.mjs';

const read = (file) => readFileSync(path.join(root, file), 'utf8');
const pages = ['README.md', ...readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`)];

for (const page of pages.filter((name) => name.endsWith('.md'))) {
  const text = read(page);
  for (const [, session] of text.matchAll(/^```console\n([^]*?)^```/gm)) {
    for (const [, command, shown] of session.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      test(`${page}: ${command}`, async () => {
        const line = `exec 2>&1; ${command.replace('./dev run', 'phased')}`;
        const { stdout } = await execute('sh', ['-c', line], { cwd: root, env: { PATH: `${build}:${process.env.PATH}` } });
        const parts = shown.split('...').map((part) => part.replace(/[^\w\s]/g, '\\$&'));
        if (!new RegExp(`^${parts.join('[^]*')}$`).test(stdout)) assert.equal(stdout, shown);
      });
    }
  }
  for (const [, file, shown] of text.matchAll(/^```\w+\n(?:\/\/|<!--) (examples\/\S+).*\n([^]*?)^```/gm)) {
    test(`${page}: shows ${file}`, () => assert.equal(shown, read(file)));
  }
  test(`${page}: its links lead somewhere`, () => {
    const targets = [...text.replace(/^```[^]*?^```|`[^`\n]*`/gm, '').matchAll(/\]\((?!\w+:)([^)#]+)/g)].map(([, target]) => target);
    const folderHas = (file) => readdirSync(path.dirname(file)).includes(path.basename(file));
    assert.deepEqual(targets.filter((target) => !folderHas(path.join(root, path.dirname(page), target))), []);
  });
}
