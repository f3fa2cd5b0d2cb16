// When `./dev build` configures a folder anew. configure, make and fetch.sh are stand-ins that say that they ran.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { succeed } from '../packaging/support.mjs';
import { folderWith, root } from '../support.mjs';

function project(t, files) {
  const programs = {
    dev: readFileSync(path.join(root, 'dev')),
    configure: '#!/bin/sh\necho "configure $*" >&2; for last; do :; done; echo "ENGINE_SOURCE = ${last#*=}" >Makefile',
    'js/engine/fetch.sh': '#!/bin/sh\necho fetch >&2; echo "$1/$PINNED"',
    'bin/make': '#!/bin/sh\nmkdir -p build/engine; touch build/engine.stamp',
    'bin/dpkg-query': '#!/bin/sh\nprintf "installed %s\\n" "$@"',
    'build/config.status': `#!/bin/sh\necho "--with-quickjs=/old 'CFLAGS=-O0 -g'"`,
  };
  const cwd = folderWith(t, { ...programs, 'cache/phased/1.tar.gz': '', 'cache/phased/2.tar.gz': '', ...files });
  const at = (name) => path.join(cwd, name);
  for (const name in programs) chmodSync(at(name), 0o755);
  utimesSync(at('js/engine/fetch.sh'), 1000, 1000);
  async function build(pinned = '1.tar.gz') {
    const env = {
      PATH: `${at('bin')}:${process.env.PATH}`,
      XDG_CACHE_HOME: at('cache'),
      PHASED_BUILD: '',
      PINNED: pinned,
    };
    return (await succeed(at('dev'), ['build'], { cwd, env })).stderr.replaceAll(cwd, '');
  }
  return { at, build };
}

const anew = (name) => `fetch\nconfigure --quiet CFLAGS=-O0 -g --with-engine-source=/cache/phased/${name}\n`;

test('a folder for the packaged engine is configured anew, once, with its other options', async (t) => {
  const { build } = project(t, { 'build/Makefile': 'QUICKJS_LIBS = /old/libquickjs.a\n' });
  assert.equal(await build(), anew('1.tar.gz'));
  assert.equal(await build(), '');
});

test('a folder follows the pinned release, and outlives the cache', async (t) => {
  const { at, build } = project(t);
  await build();
  utimesSync(at('build/engine.stamp'), 1, 1);
  assert.equal(await build('2.tar.gz'), anew('2.tar.gz'));
  rmSync(at('cache/phased/2.tar.gz'));
  assert.equal(await build(), anew('1.tar.gz'));
});

test("a folder keeps an archive of its owner's choice", async (t) => {
  const { at, build } = project(t, { 'own.tar.gz': '' });
  writeFileSync(at('build/Makefile'), `ENGINE_SOURCE = ${at('own.tar.gz')}\n`);
  assert.equal(await build(), '');
});
