import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { binary, folderWith, phased } from '../support.mjs';

/** Runs phased in a new folder with these files; a string is the file a.js. */
export async function inFolder(test, files, args, options) {
  const cwd = folderWith(test, typeof files === 'string' ? { 'a.js': files } : files);
  const read = (name) => readFileSync(path.join(cwd, name), 'utf8');
  return { ...(await phased(args, { cwd, ...options })), cwd, read };
}

/** Starts a.js, and resolves once it has printed something. */
export async function started(test, source, args = []) {
  const cwd = folderWith(test, { 'a.js': source });
  const child = spawn(binary, ['run', ...args, 'a.js'], { cwd, timeout: 60_000, killSignal: 'SIGKILL' });
  test.after(() => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  await once(child.stdout, 'data');
  async function said(pattern) {
    while (!pattern.test(stderr)) {
      assert.ok(child.stderr.readable, stderr);
      await Promise.race([once(child.stderr, 'data'), closed]);
    }
    return stderr;
  }
  return { child, closed, said, read: (name) => readFileSync(path.join(cwd, name), 'utf8') };
}
