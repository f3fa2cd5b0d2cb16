// What the tests of packaging share.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execute, root } from '../support.mjs';

export const shipped = (name) => readFileSync(path.join(root, 'packaging', name), 'utf8');
export const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** Runs a program that must succeed. */
export async function succeed(program, args, options) {
  const result = await execute(program, args, options);
  assert.equal(result.status, 0, `${program} ${args.join(' ')}\n${result.stdout}${result.stderr}`);
  return result;
}
