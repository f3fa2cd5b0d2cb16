// Each NAME.txt here is a folder of files, and what Node did with them. A line `-- HEADING --` starts a section:
//
//   -- a/b.js --          a file
//   -- link -> target --  a symbolic link
//   -- $ ARG... --        a run in that folder: its stdout, then `[exit N]`. The folder is shown as ROOT.
//                         `-e < FILE` passes the file's text as CODE, and `ARG... < FILE` as standard input.
//
// `node tests/programs/record.mjs [NAME...]` fills in the runs from Node 26. Never write them by hand.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { execute, folderWith, root } from '../e2e/support.mjs';

export const archives = path.join(root, 'tests/programs');
export const archiveNames = readdirSync(archives).filter((name) => name.endsWith('.txt'));

export function readArchive(name) {
  const [about, ...parts] = readFileSync(path.join(archives, name), 'utf8').split(/^-- (.*) --\n/m);
  const sections = [];
  for (let i = 0; i < parts.length; i += 2) sections.push({ heading: parts[i], text: parts[i + 1] });
  return { about, sections, runs: sections.filter(({ heading }) => heading.startsWith('$ ')) };
}

/** A folder that is removed when the test ends. */
export function unpack(test, { sections, runs }) {
  const entries = sections.filter((section) => !runs.includes(section));
  const links = entries.filter(({ heading }) => heading.includes(' -> '));
  const files = entries.filter((entry) => !links.includes(entry)).map(({ heading, text }) => [heading, text]);
  const folder = folderWith(test, Object.fromEntries(files));
  for (const [link, target] of links.map(({ heading }) => heading.split(' -> '))) {
    mkdirSync(path.dirname(path.join(folder, link)), { recursive: true });
    symlinkSync(target, path.join(folder, link));
  }
  return folder;
}

/** Does a run with a program and its first arguments. */
export async function perform([program, ...first], heading, folder) {
  const [words, from] = heading.slice('$ '.length).split(' < ');
  const input = from && readFileSync(path.join(folder, from), 'utf8');
  const args = words === '-e' ? ['-e', input] : words.split(' ');
  const { stdout, stderr, status, signal } = await execute(program, [...first, ...args], { cwd: folder, input });
  return { text: `${stdout.replaceAll(folder, 'ROOT')}[exit ${status ?? signal}]\n`, stderr };
}
