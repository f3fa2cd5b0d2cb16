// The projects of this folder, each copied to where the runners are installed.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { folderWith, root } from '../e2e/support.mjs';

export const RUNNERS = ['jest', 'vitest', 'mocha'];
export const here = path.join(root, 'tests/runners');
export const peer = (name) => execFileSync(path.join(root, 'dev'), ['peer', name], { encoding: 'utf8' }).trim();
const modules = path.join(peer('runners'), 'node_modules');

export const testFilesOf = (runner) => readdirSync(path.join(here, runner)).filter((name) => name.includes('.test.'));

/** A new folder with these files, in which the runner is installed. `release` is its name in package.json here. */
export function projectWith(test, runner, files, release = runner) {
  const folder = folderWith(test, { 'package.json': JSON.stringify({ scripts: { test: runner } }), ...files });
  mkdirSync(path.join(folder, 'node_modules'));
  for (const name of readdirSync(modules))
    symlinkSync(path.join(modules, name === runner ? release : name), path.join(folder, 'node_modules', name));
  return folder;
}

export function copyOfProject(test, runner, release) {
  // The linter would check a tsconfig.json that lay here.
  const compilerOptions = { module: 'commonjs', target: 'es2022' };
  const folder = projectWith(test, runner, { 'tsconfig.json': JSON.stringify({ compilerOptions }) }, release);
  cpSync(path.join(here, runner), folder, { recursive: true });
  return folder;
}
