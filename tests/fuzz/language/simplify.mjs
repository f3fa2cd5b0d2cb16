// Shrinks a program further than whole statements go: it also unwraps blocks, and cuts down what is in brackets.
import { endOfStatement, shrink } from '../differences.mjs';

/** The program with the first block of the statement at a line in place of the statement. */
function* unwrapped(source, at) {
  const lines = source.split('\n');
  if (!/^\s*[^\s})\]].*\{$/.test(lines[at])) return;
  const end = endOfStatement(lines, at);
  const indent = lines[at].search(/\S/);
  const close = lines.findIndex((line, index) => index > at && line.search(/\S/) <= indent);
  const body = lines.slice(at + 1, close).map((line) => line.slice(2));
  yield [...lines.slice(0, at), ...body, ...lines.slice(end)].join('\n');
}

/** The parts of a list, and its closing bracket's place, if that is on the same line. */
function listAt(source, open) {
  const parts = [];
  let [depth, start] = [0, open + 1];
  for (let at = open; at < source.length && source[at] !== '\n'; at++) {
    if ('([{'.includes(source[at])) depth++;
    if (')]}'.includes(source[at])) depth--;
    if (depth > 1 || (depth === 1 && source[at] !== ',')) continue;
    parts.push(source.slice(start, at).trim());
    start = at + 1;
    if (depth === 0) return { parts, close: at };
  }
  return null;
}

/** The program with less in the brackets that open at a character. */
function* reduced(source, open) {
  const list = '([{'.includes(source[open]) && listAt(source, open);
  if (!list) return;
  const { parts, close } = list;
  const inside = source.slice(open + 1, close);
  const withInside = (text) => source.slice(0, open + 1) + text + source.slice(close);
  // A label stays, and so does a helper's other argument, lest the program come to differ for another reason.
  const kept = /^\d+$/.test(parts[0]) && /\w/.test(source[open - 1]) ? 2 : 0;
  if (inside.length > 1 && !kept) yield withInside('0');
  // Without its fuel a loop would never end.
  if (/^[^(]*fuel\(\)|; fuel\(\)/.test(inside)) return;
  for (let at = kept; parts.length > 1 && at < parts.length; at++) yield withInside(parts.toSpliced(at, 1).join(', '));
  for (let at = open + 1; source[open] === '(' && !kept && at < close; at++) {
    const inner = source[at] === '(' && listAt(source, at);
    if (!inner) continue;
    for (const part of inner.parts) yield withInside(part);
    at = inner.close;
  }
}

async function pass(source, places, candidates, differs) {
  for (let at = 0; at < places(source); at++) {
    for (const smaller of candidates(source, at)) {
      if (smaller.length >= source.length || !(await differs(smaller))) continue;
      source = smaller;
      at--;
      break;
    }
  }
  return source;
}

export async function simplify(source, differs) {
  for (let before; before !== source;) {
    before = source;
    source = await shrink(source, differs);
    source = await pass(source, (text) => text.split('\n').length, unwrapped, differs);
    source = await pass(source, (text) => text.length, reduced, differs);
  }
  return source;
}
