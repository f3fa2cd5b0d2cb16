// The series of patches, and the commands that apply and edit it.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { succeed } from '../packaging/support.mjs';
import { execute, folderWith, needing, root } from '../support.mjs';
import { archive, archiveWith } from './support.mjs';

const engine = path.join(root, 'js/engine');
const patchesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => name.endsWith('.patch'))
      .map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]),
  );
const ours = patchesIn(path.join(engine, 'patches'));
const withGit = await needing('git');

const SOURCE = { 'a.c': 'one\ntwo\nthree\nfour\nfive\nsix\n', LICENSE: '' };
const FIRST = `Subject: Count in digits

They are shorter.
---
diff --git a/a.c b/a.c
--- a/a.c
+++ b/a.c
@@ -1,3 +1,3 @@
-one
+1
 two
 three
`;

/** A folder with these patches, and the commands that work on it. */
function workshop(t, patches) {
  const cwd = folderWith(t, { 'patches/.keep': '', settings: '[diff]\nnoprefix = true\n[color]\nui = always\n' });
  for (const name in patches) writeFileSync(path.join(cwd, 'patches', name), patches[name]);
  const env = { GIT_CONFIG_GLOBAL: path.join(cwd, 'settings') };
  return {
    at: (name) => path.join(cwd, name),
    series: (verb, ...args) =>
      execute(path.join(engine, 'series.sh'), [verb, 'engine', 'patches', ...args], { cwd, env }),
    git: (...args) =>
      succeed('git', ['-C', 'engine', '-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd, env }),
  };
}

const passes = (run) => assert.equal(run.status, 0, run.stderr);
function refuses(run, pattern) {
  assert.equal(run.status, 1);
  assert.match(run.stderr, pattern);
}

test('each patch says why, and names a test that exists', () => {
  for (const [name, text] of Object.entries(ours)) {
    const [, tests] =
      /^Subject: .+\n\n\S[^]*?\n((?:Test: .+\n)+)---\n/.exec(text) ?? assert.fail(`${name} lacks a reason or a test`);
    const files = tests.match(/tests\/[^\s,]+/g) ?? assert.fail(`${name} names no file`);
    for (const file of files) {
      assert.ok(existsSync(path.join(root, file)), `${name}: ${file} is missing`);
      const recording = file.replace(/\.\w+$/, '.out');
      if (file.startsWith('tests/scripts/'))
        assert.ok(existsSync(path.join(root, recording)), `${recording} is missing`);
    }
  }
});

test('a patch that does not apply stops the build, and is named', async (t) => {
  const { at } = workshop(t, { '001-count-in-digits.patch': FIRST });
  cpSync(path.join(engine, 'unpack.sh'), at('unpack.sh'));
  const other = await archiveWith(t, { ...SOURCE, 'a.c': 'uno\ntwo\nthree\n' });
  refuses(await execute(at('unpack.sh'), [other, at('engine')]), /01-count-in-digits\.patch does not apply/);
  assert.ok(!existsSync(at('engine/a.c')));
});

test('edit and save give our patches back unchanged', withGit, async (t) => {
  const { at, series, git } = workshop(t, ours);
  passes(await series('edit', archive));
  assert.deepEqual((await git('rev-list', '--count', 'upstream..')).lines, [`${Object.keys(ours).length}`]);
  passes(await series('save'));
  assert.deepEqual(patchesIn(at('patches')), ours);
});

test('save writes a new commit as a patch, and folds a fixup into its own', withGit, async (t) => {
  const { at, series, git } = workshop(t, { '007-old-name.patch': FIRST });
  passes(await series('edit', await archiveWith(t, SOURCE)));
  appendFileSync(at('engine/a.c'), 'seven\n');
  await git('commit', '-am', "Go on to `seven`\n\nSix isn't enough.");
  writeFileSync(at('engine/a.c'), readFileSync(at('engine/a.c'), 'utf8').replace('1', '01'));
  await git('commit', '-a', '--fixup=HEAD^');
  passes(await series('save'));
  assert.deepEqual(patchesIn(at('patches')), {
    '001-count-in-digits.patch': FIRST.replace('+1\n', '+01\n'),
    '002-go-on-to-seven.patch': `Subject: Go on to \`seven\`

Six isn't enough.
---
diff --git a/a.c b/a.c
--- a/a.c
+++ b/a.c
@@ -5,2 +5,3 @@
 five
 six
+seven
`,
  });
});

test('edit and save lose no work', withGit, async (t) => {
  const { at, series, git } = workshop(t, { '001-count-in-digits.patch': FIRST });
  const source = await archiveWith(t, SOURCE);
  refuses(await series('save'), /is no checkout/);
  passes(await series('edit', source));
  appendFileSync(at('engine/a.c'), 'seven\n');
  refuses(await series('edit', source), /is a checkout already/);
  refuses(await series('save'), /commit the changes/);
  await git('commit', '-am', 'Go on');
  writeFileSync(at('patches/002-pulled.patch'), FIRST);
  refuses(await series('save'), /saving would undo that/);
  assert.deepEqual(Object.keys(patchesIn(at('patches'))), ['001-count-in-digits.patch', '002-pulled.patch']);
});

test('edit stops where a new release conflicts, and git goes on from there', withGit, async (t) => {
  const { at, series, git } = workshop(t, { '001-count-in-digits.patch': FIRST });
  refuses(await series('edit', await archiveWith(t, { 'a.c': 'uno\ntwo\nthree\n' })), /git am --continue/);
  assert.ok(existsSync(at('engine/a.c.rej')));
  refuses(await series('save'), /finish the 'git am'/);
  writeFileSync(at('engine/a.c'), '1\ntwo\nthree\n');
  await git('add', '-u');
  await git('am', '--continue');
  passes(await series('save'));
  assert.deepEqual(patchesIn(at('patches')), { '001-count-in-digits.patch': FIRST.replace('-one', '-uno') });
});
