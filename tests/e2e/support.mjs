// What every end-to-end test needs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const build = process.env.PHASED_BUILD ?? path.join(root, 'build');
export const binary = path.join(build, 'phased');

/** Under a sanitizer, the size of a process says nothing about phased, and it cannot start under a memory cap. */
export const sanitized = /^CFLAGS = .*-fsanitize=/m.test(readFileSync(path.join(build, 'Makefile'), 'utf8'));

// Only a hung program meets this.
const PATIENCE_MS = 60_000;

/** Whether `./dev test NAME...` asked for this case. */
export function wanted(file) {
  const names = JSON.parse(process.env.PHASED_TESTS ?? '[]');
  return !names.length || names.some((name) => file.includes(name));
}

/** Runs a program to its end. The options are spawn()'s, and `input` for its stdin. */
export async function execute(program, args, { input = '', env, ...options } = {}) {
  const child = spawn(program, args, {
    timeout: PATIENCE_MS,
    killSignal: 'SIGKILL',
    env: { ...process.env, ...env },
    ...options,
  });
  const output = { stdout: '', stderr: '' };
  for (const name in output) child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin?.on('error', () => {}).end(input);
  const [status, signal] = await once(child, 'close');
  return { ...output, status, signal, lines: output.stdout ? output.stdout.replace(/\n$/, '').split('\n') : [] };
}

export const phased = (args, options) => execute(binary, args, options);

/** A killed daemon's job may make one more file before it ends too. */
function remove(folder) {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (error.code !== 'ENOTEMPTY') throw error;
    remove(folder);
  }
}

/** A new folder with these files, removed when the test ends. */
export function folderWith(test, files = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'phased-')));
  test.after(() => remove(folder));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** A test's options, which skip it where a program is missing. */
export async function needing(program) {
  const { status } = await execute('sh', ['-c', 'command -v "$0"', program]);
  return { skip: status !== 0 && `${program} is missing` };
}
