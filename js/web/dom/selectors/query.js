// Finding elements by selector.
const { ids } = require('../tree/ids.js');
const { page, findElement, findElements } = require('../tree/records.js');

/** @typedef {import('../tree/records.js').Rec} Rec */

const MOST_KEPT = 512;
const ONLY_ID = /^#[a-zA-Z_][\w-]*$/;

/** @type {Map<string, import('./parse.js').Test>} */
const compiled = new Map();

/** Throws for a bad selector. @param {string} selectors @param {Rec} scope @returns {(element: Rec) => boolean} */
function matcher(selectors, scope) {
  const test = compiled.get(selectors) ?? require('./parse.js').parseSelectors(selectors);
  if (compiled.size === MOST_KEPT) compiled.clear();
  compiled.set(selectors, test);
  return (element) => test(element, scope);
}

/** @param {Rec} root @param {string} selectors */
const queryFirst = (root, selectors) =>
  root === page && ONLY_ID.test(selectors) ? ids.find(selectors.slice(1)) : findElement(root, matcher(selectors, root));

/** @param {Rec} root @param {string} selectors */
const queryAll = (root, selectors) => findElements(root, matcher(selectors, root));

module.exports = { matcher, queryFirst, queryAll };
