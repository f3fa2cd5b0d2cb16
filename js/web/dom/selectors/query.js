// Finding elements by selector.
const { byId, contains, isSharedId } = require('native:records');
const native = require('native:selectors');

/** @typedef {import('native:records').Rec} Rec */

const MAX_KEPT = 4096;

/** @type {Map<string, import('./parse.js').Selectors>} */
const compiled = new Map();

/** Throws for a bad selector. @param {string} text */
function compile(text) {
  let selectors = compiled.get(text);
  if (selectors) return selectors;
  if (compiled.size === MAX_KEPT) compiled.clear();
  compiled.set(text, (selectors = require('./parse.js').parseSelectors(text)));
  return selectors;
}

/**
 * The part of `root` that holds every match: undefined for all of it, and null for none.
 * @param {Rec} root @param {string | undefined} id Each match is an element with this id, or is inside one.
 */
function partFor(root, id) {
  if (id === undefined || !root.live || isSharedId(id)) return undefined;
  const element = byId(id);
  if (element && contains(element, root)) return undefined;
  return contains(root, element) ? element : null;
}

/** @param {Rec} root @param {string} text */
function queryFirst(root, text) {
  const { test, id } = compile(text);
  const part = partFor(root, id);
  return part === null ? null : native.first(test, root, part);
}

/** @param {Rec} root @param {string} text */
function queryAll(root, text) {
  const { test, id } = compile(text);
  const part = partFor(root, id);
  return part === null ? [] : native.every(test, root, part);
}

/** @param {unknown} element @param {string} text */
const matches = (element, text) => !!native.itself(compile(text).test, element);
/** @param {unknown} element @param {string} text */
const closest = (element, text) => native.closest(compile(text).test, element);

module.exports = { queryFirst, queryAll, matches, closest };
