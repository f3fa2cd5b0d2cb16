// js/engine/fetch.sh with the real apt, on a machine whose sources are folders and whose debsnap is a stand-in.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { succeed } from '../packaging/support.mjs';
import { execute, folderWith, needing, root } from '../support.mjs';
import { sha256 } from './support.mjs';

const script = readFileSync(path.join(root, 'js/engine/fetch.sh'), 'utf8');
const setting = (name) => script.match(new RegExp(`^${name}=(.*)`, 'm'))[1];
const [VERSION, REVISION, SUITE] = ['version', 'revision', 'suite'].map(setting);
const POOL = 'pool/main/q/quickjs-ng';
const nameOf = (version) => `quickjs-ng_${version}.orig.tar.gz`;
const PINNED = nameOf(VERSION);
const RIGHT = 'the pinned archive';

// The real one takes the same arguments, and will not write to a folder that exists.
const DEBSNAP = `#!/bin/sh
echo "$3 $4" >"$MACHINE/asked"
test "$1" = --destdir && test -e "$MACHINE/snapshot" && mkdir "$2" && cp "$MACHINE/snapshot" "$2/${PINNED}"`;

class Machine {
  sources = [];

  constructor(t, keys) {
    this.keys = keys;
    this.folder = folderWith(t, {
      'js/engine/fetch.sh': script.replace(setting('sha256'), sha256(RIGHT)),
      'bin/debsnap': DEBSNAP,
      'apt/etc/apt/apt.conf.d/.keep': '',
      'apt/etc/apt/preferences.d/.keep': '',
      'apt/var/lib/apt/lists/partial/.keep': '',
      'apt/var/cache/apt/.keep': '',
      'apt/status': '',
    });
    symlinkSync(path.join(root, 'dev'), this.at('dev'));
    chmodSync(this.at('bin/debsnap'), 0o755);
    this.write('apt/etc/apt/trusted.gpg.d/mirror.gpg', readFileSync(path.join(keys, 'public.gpg')));
    this.write(
      'apt.conf',
      `Dir "${this.at('apt')}"; Dir::State::status "${this.at('apt/status')}"; APT::Architecture "amd64";
      APT::Sandbox::User "${userInfo().username}";`,
    );
    this.env = { APT_CONFIG: this.at('apt.conf'), MACHINE: this.folder, PATH: `${this.at('bin')}:${process.env.PATH}` };
  }

  at(name) {
    return path.join(this.folder, name);
  }

  write(name, content) {
    mkdirSync(path.dirname(this.at(name)), { recursive: true });
    writeFileSync(this.at(name), content);
  }

  async publish(name, suite, fields, index, content, signer = 'mirror') {
    const folder = `${name}/dists/${suite}`;
    this.write(`${folder}/${index}`, content);
    const release = [
      ...fields,
      `Suite: ${suite}`,
      'Date: Sat, 01 Jan 2000 00:00:00 UTC',
      'Components: main',
      'Architectures: amd64',
    ];
    const input = `${release.join('\n')}\nSHA256:\n ${sha256(content)} ${content.length} ${index}\n`;
    const signed = await succeed('gpg', ['--homedir', this.keys, '--local-user', signer, '--clearsign'], { input });
    this.write(`${folder}/InRelease`, signed.stdout);
  }

  /** Adds a source to apt's list, with this text as the pinned archive in its pool. */
  async source(name, { origin = 'Debian', label = origin, archive, address = `file:${this.at(name)}` } = {}) {
    const index = 'Package: hello\nVersion: 1\nArchitecture: amd64\n';
    await this.publish(name, 'stable', [`Origin: ${origin}`, `Label: ${label}`], 'main/binary-amd64/Packages', index);
    if (archive) this.write(`${name}/${POOL}/${PINNED}`, archive);
    this.sources.push(`deb ${address} stable main\n`);
    this.write('apt/etc/apt/sources.list', this.sources.join(''));
  }

  /** Gives a source the suite that the engine comes from, with this version in it. */
  async suite(name, version, content, signer) {
    this.write(`${name}/${POOL}/${nameOf(version)}`, content);
    const index = `Package: quickjs-ng\nBinary: qjs\nVersion: ${version}-1\nDirectory: ${POOL}
Checksums-Sha256:\n ${sha256(content)} ${content.length} ${nameOf(version)}\n`;
    await this.publish(name, SUITE, ['Origin: Debian Backports'], 'main/source/Sources', index, signer);
  }

  async fetch() {
    const run = await execute('bash', [this.at('js/engine/fetch.sh'), this.at('cache')], { env: this.env });
    const read = (name) => readFileSync(this.at(name), 'utf8');
    const cache = Object.fromEntries(readdirSync(this.at('cache')).map((name) => [name, read(`cache/${name}`)]));
    return { ...run, cache, asked: existsSync(this.at('asked')) && read('asked').trim() };
  }

  async gets(name, content) {
    const run = await this.fetch();
    assert.deepEqual(
      [run.status, run.lines, run.cache],
      [0, [this.at(`cache/${name}`)], { [name]: content }],
      run.stderr,
    );
    return run;
  }

  async getsNothing() {
    const run = await this.fetch();
    assert.deepEqual([run.status, run.lines, run.cache], [1, [], {}], run.stderr);
    assert.match(run.stderr, /could not get the engine's source\. Put Debian's quickjs-ng_/);
    return run;
  }
}

const skip = (await needing('apt-get')).skip || (await needing('gpg')).skip;

test("getting the engine's source", { skip }, async (t) => {
  let keys;
  t.after(() => execute('gpgconf', ['--homedir', keys, '--kill', 'gpg-agent']));
  keys = folderWith(t);
  const gpg = (...args) => succeed('gpg', ['--homedir', keys, '--batch', '--passphrase', '', ...args]);
  for (const name of ['mirror', 'stranger']) await gpg('--quick-generate-key', name, 'ed25519', 'sign', 'never');
  await gpg('--output', path.join(keys, 'public.gpg'), '--export', 'mirror');
  const on = (name, scenario) => t.test(name, (t) => scenario(new Machine(t, keys)));

  for (const hasLists of [true, false]) {
    await on(`takes it from Debian's mirror alone, ${hasLists ? 'with' : 'without'} apt's lists`, async (machine) => {
      await machine.source('security', { label: 'Debian-Security', archive: 'from security' });
      await machine.source('vendor', { origin: 'Vendor', archive: 'from a vendor' });
      await machine.source('debian', { archive: RIGHT });
      if (hasLists) await succeed('apt-get', ['update'], { env: machine.env });
      const lists = () => readdirSync(machine.at('apt/var/lib/apt/lists'));
      const before = lists();
      const { asked, stderr } = await machine.gets(PINNED, RIGHT);
      assert.equal(asked, false);
      assert.doesNotMatch(stderr, /SHA-256/);
      assert.deepEqual(lists(), before);
    });
  }

  await on('follows a list of mirrors, as cloud images have', async (machine) => {
    machine.write('mirrors.list', `file:${machine.at('debian')}\n`);
    await machine.source('debian', { archive: RIGHT, address: `mirror+file:${machine.at('mirrors.list')}` });
    assert.equal((await machine.gets(PINNED, RIGHT)).asked, false);
  });

  await on('goes on to a second mirror', async (machine) => {
    await machine.source('first', { archive: RIGHT.slice(0, 5) });
    await machine.source('second', { archive: RIGHT });
    assert.equal((await machine.gets(PINNED, RIGHT)).asked, false);
  });

  await on('asks nobody for what the cache has', async (machine) => {
    machine.write(`cache/${PINNED}`, RIGHT);
    assert.equal((await machine.gets(PINNED, RIGHT)).stderr, '');
  });

  await on('replaces a damaged file in the cache', async (machine) => {
    machine.write(`cache/${PINNED}`, 'damaged');
    await machine.source('debian', { archive: RIGHT });
    await machine.gets(PINNED, RIGHT);
  });

  for (const [when, source] of Object.entries({
    'the mirror has dropped it': {},
    "the mirror's file is wrong": { archive: 'wrong' },
    'the machine is Ubuntu': { origin: 'Ubuntu', archive: RIGHT },
  })) {
    await on(`asks debsnap when ${when}`, async (machine) => {
      await machine.source('mirror', source);
      await machine.suite('mirror', '99.0', 'newer');
      machine.write('snapshot', RIGHT);
      assert.equal((await machine.gets(PINNED, RIGHT)).asked, `quickjs-ng ${VERSION}-${REVISION}`);
    });
  }

  await on('refuses a wrong file from debsnap', async (machine) => {
    await machine.source('ubuntu', { origin: 'Ubuntu' });
    machine.write('snapshot', 'wrong');
    assert.match((await machine.getsNothing()).stderr, /SHA-256 .* is wrong/);
  });

  await on("takes the suite's version last, and says so", async (machine) => {
    await machine.source('debian');
    await machine.suite('debian', '99.0', 'newer');
    const { asked, stderr } = await machine.gets(nameOf('99.0'), 'newer');
    assert.ok(asked);
    assert.ok(stderr.includes(`trying ${nameOf('99.0')}, which ${SUITE} has now`), stderr);
  });

  await on('refuses a suite that a stranger signed', async (machine) => {
    await machine.source('debian');
    await machine.suite('debian', '99.0', 'newer', 'stranger');
    await machine.getsNothing();
  });

  await on("refuses a file that is not the one in the suite's index", async (machine) => {
    await machine.source('debian');
    await machine.suite('debian', '99.0', 'newer');
    machine.write(`debian/${POOL}/${nameOf('99.0')}`, 'other');
    await machine.getsNothing();
  });

  await on('holds the suite to the sum when it has the pinned version', async (machine) => {
    await machine.source('debian');
    await machine.suite('debian', VERSION, 'wrong');
    await machine.getsNothing();
  });
});
