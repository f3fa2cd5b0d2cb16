// The shortest edit between two lists, by Myers' algorithm.

/** 1 only in the first list, -1 only in the second, 0 in both. @typedef {[-1 | 0 | 1, string]} Edit */

/** Time and memory grow with the square of this. Lists that differ more are shown whole. */
const MAX_EDITS = 2000;

/**
 * For each count of edits, how far along `a` each diagonal gets. Nothing if there are too many.
 * @param {ArrayLike<string>} a @param {ArrayLike<string>} b @param {(x: string, y: string) => boolean} same
 */
function explore(a, b, same) {
  const rounds = [];
  for (let edits = 0, before = Int32Array.of(0); edits <= MAX_EDITS; edits++) {
    const reach = new Int32Array(edits + 1);
    rounds.push(reach);
    for (let taken = 0; taken <= edits; taken++) {
      let x = comesFromB(before, taken, edits) ? before[taken] : before[taken - 1] + 1;
      let y = x - (2 * taken - edits);
      for (; x < a.length && y < b.length && same(a[x], b[y]); y++) x++;
      reach[taken] = x;
      if (x >= a.length && y >= b.length) return rounds;
    }
    before = reach;
  }
  return undefined;
}

/** Whether the best path with `taken` of its edits from `a` ends in an edit from `b`. @param {Int32Array} before @param {number} taken @param {number} edits */
const comesFromB = (before, taken, edits) => taken === 0 || (taken < edits && before[taken - 1] < before[taken]);

/**
 * @param {ArrayLike<string>} a @param {ArrayLike<string>} b
 * @param {(x: string, y: string) => boolean} [same] Of two that are the same, the longer is kept.
 * @returns {Edit[]}
 */
function shortestEdit(a, b, same = Object.is) {
  /** @param {ArrayLike<string>} list @param {1 | -1} side */
  const whole = (list, side) => Array.from(list, (item) => /** @type {Edit} */ ([side, item]));
  const rounds = explore(a, b, same);
  if (!rounds) return [...whole(a, 1), ...whole(b, -1)];

  /** @type {Edit[]} */
  const script = [];
  let [x, y] = [a.length, b.length];
  for (let edits = rounds.length - 1; edits >= 0; edits--) {
    const before = rounds[edits - 1] ?? [0];
    const taken = (x - y + edits) / 2;
    const fromB = comesFromB(before, taken, edits);
    for (const start = fromB ? before[taken] : before[taken - 1] + 1; x > start;) {
      x--;
      y--;
      script.push([0, a[x].length < b[y].length ? b[y] : a[x]]);
    }
    if (edits) script.push(fromB ? [-1, b[--y]] : [1, a[--x]]);
  }
  return script.reverse();
}

/** @param {any} actual @param {any} expected */
function diff(actual, expected) {
  if (actual === expected) return [];
  const { validateString } = require('../../format/validate.js');
  for (const [name, value] of Object.entries({ actual, expected })) {
    if (Array.isArray(value)) value.forEach((item, i) => validateString(item, `${name}[${i}]`));
    else validateString(value, name);
  }
  return shortestEdit(actual, expected);
}

module.exports = { diff, shortestEdit };
