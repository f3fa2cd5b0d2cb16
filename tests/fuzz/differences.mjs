// What a fuzzer does with a program that phased and the real runtime disagree on.
import { mkdirSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import path from 'node:path';

/** Programs that differ stay here. */
export const folder = path.join(tmpdir(), `phased-fuzz-${userInfo().uid}`);
mkdirSync(folder, { recursive: true, mode: 0o700 });

/** Where the statement that begins at `start` ends: after the lines indented below it, and their closing line. */
export function endOfStatement(lines, start) {
  const depth = (line) => line.search(/\S|$/);
  let end = start + 1;
  while (end < lines.length) {
    const deeper = depth(lines[end]) - depth(lines[start]);
    if (deeper < 0 || (deeper === 0 && !/^\s*[})\]]/.test(lines[end]))) break;
    end++;
  }
  return end;
}

/** Removes each statement that the difference does not need. A line that ends in "// keep" stays. */
export async function shrink(source, differs) {
  let lines = source.split('\n');
  for (let at = 0; at < lines.length; at++) {
    if (/^\s*([})\]]|$)|\/\/ keep$/.test(lines[at])) continue;
    const fewer = [...lines.slice(0, at), ...lines.slice(endOfStatement(lines, at))];
    if (!(await differs(fewer.join('\n')))) continue;
    lines = fewer;
    at--;
  }
  return lines.join('\n');
}

export function describe({ theirs, ours }) {
  const [real, own] = [theirs, ours].map((text) => text.split('\n'));
  const at = real.findIndex((line, index) => line !== own[index]);
  const from = (lines) => lines.slice(at, at + 6).join(' | ');
  return `  from line ${at + 1}\n  real:   ${from(real)}\n  phased: ${from(own)}`;
}
