// `make install`, into a scratch folder.
import assert from 'node:assert/strict';
import { chownSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { binary, build, folderWith, needing, root } from '../support.mjs';
import { matches, succeed } from './support.mjs';

// The flags of an outer `make check` are not for this one.
const make = (...args) => succeed('make', ['-s', '-C', build, ...args], { env: { MAKEFLAGS: '' } });
const filesIn = async (folder) => (await succeed('find', [folder, '!', '-type', 'd', '-printf', '%P\n'])).lines;

test('DESTDIR gets every file, and uninstalling leaves only an edited config', async (t) => {
  const folder = folderWith(t);
  const where = [`DESTDIR=${folder}`, 'prefix=/usr', 'sysconfdir=/etc', 'libdir=/usr/lib'];
  await make('install', ...where);
  assert.deepEqual((await filesIn(folder)).filter((file) => !file.includes('/doc/')).sort(), [
    'etc/phased/jobs.yaml',
    'usr/bin/phased',
    'usr/include/phased.h',
    'usr/lib/libphased.a',
    'usr/lib/libphased.so',
    'usr/lib/libphased.so.1',
    'usr/lib/pkgconfig/phased.pc',
    'usr/lib/systemd/system/phased.service',
    'usr/share/bash-completion/completions/phased',
    'usr/share/man/man1/phased.1',
    'usr/share/man/man5/phased.yaml.5',
    'usr/share/phased/job.d.ts',
    'usr/share/phased/phased.schema.json',
  ]);

  const config = path.join(folder, 'etc/phased/jobs.yaml');
  writeFileSync(config, 'edited');
  await make('install', ...where);
  await make('uninstall', ...where);
  assert.deepEqual(await filesIn(folder), ['etc/phased/jobs.yaml']);
  assert.equal(readFileSync(config, 'utf8'), 'edited');
});

test('an installation', async (t) => {
  const prefix = folderWith(t);
  const at = (file) => path.join(prefix, file);
  const where = [`prefix=${prefix}`, `sysconfdir=${at('etc')}`, `libdir=${at('lib')}`];
  await make('install', ...where);

  await t.test('exports the names of the header, and no other', async () => {
    const header = readFileSync(at('include/phased.h'), 'utf8').replace(/\/\*.*?\*\//gs, '');
    const names = [...matches(header, /\b(ph_\w+)\(/g), ...matches(header, /^extern .* (ph_\w+);/gm)].sort();
    for (const args of [
      ['--dynamic', at('lib/libphased.so')],
      ['--extern-only', at('lib/libphased.a')],
    ]) {
      const { stdout } = await succeed('nm', ['--defined-only', ...args]);
      assert.deepEqual(matches(stdout, /^\w+ \w ([a-z]\w*)$/gim).sort(), names);
    }
  });

  await t.test('has the structs that programs built for libphased.so.1 allocate', async () => {
    // If one of these must change, raise SONAME in packaging/install.mk.
    const sizes = {
      task: 40,
      timer: 56,
      watch: 96,
      wake: 72,
      signal: 80,
      work: 88,
      http_header: 16,
      http_request: 104,
      http_response: 64,
      http_callbacks: 32,
      address: 116,
      listener: 304,
      tcp_callbacks: 40,
      tcp: 304,
      write: 96,
      lookup: 4096,
    };
    const checks = Object.entries(sizes).map(
      ([name, size]) => `_Static_assert(sizeof(void *) != 8 || sizeof(struct ph_${name}) == ${size}, "${name}");`,
    );
    await succeed('cc', ['-fsyntax-only', '-xc', '-include', at('include/phased.h'), '-'], {
      input: checks.join('\n'),
    });
  });

  await t.test('builds a C program through pkg-config alone', await needing('pkg-config'), async () => {
    // A library that was built with a sanitizer needs it in the program too.
    const flags = readFileSync(path.join(build, 'Makefile'), 'utf8').match(/^CFLAGS = (.*)/m)[1];
    const env = { PKG_CONFIG_PATH: at('lib/pkgconfig'), LD_LIBRARY_PATH: at('lib') };
    const command = `cc ${flags} "$0" $(pkg-config --cflags --libs phased) -o embed && ./embed`;
    const { lines } = await succeed('sh', ['-c', command, path.join(root, 'examples/embed.c')], { env, cwd: prefix });
    assert.deepEqual(lines, ['tick', 'microtask', 'immediate', 'timer']);
  });

  const unit = at('lib/systemd/system/phased.service');
  await t.test('has a unit that systemd accepts', await needing('systemd-analyze'), async () => {
    const { stderr } = await succeed('systemd-analyze', ['verify', '--man=no', unit]);
    assert.doesNotMatch(stderr, /phased/);
  });

  await t.test("has a unit that opens /home with the manual's settings", await needing('systemd-analyze'), async () => {
    const row = readFileSync(path.join(root, 'docs/install.md'), 'utf8').match(/^\| act as an existing user.*/m)[0];
    const settings = row.match(/\w+=[^`]+/g).join('\n');
    writeFileSync(at('edited.service'), `${readFileSync(unit, 'utf8')}\n[Service]\n${settings}\n`);
    const { stdout } = await succeed('systemd-analyze', ['security', '--offline=yes', at('edited.service')]);
    assert.match(stdout, /full access to home directories/);
  });

  await t.test("has a starter config that keeps its state in the unit's folder", async () => {
    const text = readFileSync(unit, 'utf8');
    const [, program, config] = text.match(/^ExecStart=(\S+) serve (\S+)$/m);
    const state = `state: /var/lib/${text.match(/^StateDirectory=(.*)/m)[1]}\n`;
    const starter = readFileSync(config, 'utf8');
    assert.ok(starter.includes(state));
    writeFileSync(at('copy.yaml'), starter.replace(state, 'state: state\n'));
    assert.deepEqual((await succeed(program, ['run', at('copy.yaml')])).lines, ['hello, this is run 1']);
  });

  await t.test('has man pages with no warning', await needing('groff'), async () => {
    for (const page of ['man1/phased.1', 'man5/phased.yaml.5']) {
      assert.doesNotMatch(readFileSync(at(`share/man/${page}`), 'utf8'), /@\w+@/);
      assert.equal((await succeed('groff', ['-man', '-ww', '-z', at(`share/man/${page}`)])).stderr, '');
    }
  });

  await t.test('takes an unedited config with it', async () => {
    await make('uninstall', ...where);
    assert.ok(!existsSync(at('etc/phased/jobs.yaml')));
  });
});

test("root's run leaves state that the service's user can read", { skip: process.getuid() !== 0 }, async (t) => {
  const folder = folderWith(t, { 'jobs.yaml': 'state: a/b\njobs: {a: {script: job.state.n = 1}}' });
  chownSync(folder, 65534, 65534);
  await succeed(binary, ['run', 'jobs.yaml'], { cwd: folder });
  for (const name of ['a', 'a/b', 'a/b/lock', 'a/b/state.db', 'a/b/state.db-wal', 'a/b/state.db-shm'])
    assert.equal(statSync(path.join(folder, name)).uid, 65534, name);
});
