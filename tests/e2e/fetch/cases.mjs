// The scripts in cases/ run against two servers. Each NAME.out is what Node 26 printed, or Chromium for a case that is
// only for browsers. To record one again: node tests/e2e/fetch/record.mjs NAME
import { readdirSync, readFileSync } from 'node:fs';
import { listen } from './server.mjs';

export const fileOf = (name) => new URL(`cases/${name}`, import.meta.url);
const read = (name) => readFileSync(fileOf(name), 'utf8');

export const names = readdirSync(fileOf('')).flatMap((file) => /^(?!prelude)(.*)\.js$/.exec(file)?.[1] ?? []);

export const modesOf = (name) =>
  /^\/\/ modes: (.*)/.exec(read(`${name}.js`))?.[1].split(' ') ?? ['node', 'node10', 'browser'];

/** Starts the servers for the length of a test, and returns the whole program. */
export async function prepare(test, name) {
  const [base, other] = [await listen(test), await listen(test)];
  return { base, program: `const base = '${base}', other = '${other}';\n${read('prelude.js')}${read(`${name}.js`)}` };
}
