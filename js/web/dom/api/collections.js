// Lists of nodes.
const lists = require('native:lists');
const { attribute } = require('native:records');
const { OTHER_NAME } = require('native:selectors');
const { refuseScripts } = require('../../../webapi/interface.js');
const { ALWAYS, NEVER, allOf, hasClass, hasTag, hasValue } = require('../selectors/tests.js');
const { stateOf, words } = require('../tree/nodes.js');
const { defineList } = require('./lists.js');

/** @typedef {import('native:records').Rec} Rec */
/** @typedef {import('native:selectors').Test} Test */

/** Called from C too. @param {any} collection @param {string} name */
function findNamed(collection, name) {
  for (let i = 0, size = name ? lists.sizeOf(collection) : 0; i < size; i++) {
    const element = collection[i];
    if (attribute(element, 'id') === name || attribute(element, 'name') === name) return element;
  }
  return null;
}

class NodeList {
  constructor() {
    refuseScripts(undefined);
  }
}

class HTMLCollection {
  constructor() {
    refuseScripts(undefined);
  }
  /** @param {unknown} name */
  namedItem(name) {
    return findNamed(this, `${name}`);
  }
}

defineList(NodeList, true, lists.sizeOf);
defineList(HTMLCollection, false, lists.sizeOf);

/** A NodeList that never changes. @param {Rec[]} nodes */
const fixedList = (nodes) => lists.fixedList(NodeList.prototype, nodes, nodes.length);

/** @param {Rec} parent */
const childNodesOf = (parent) => lists.liveList(NodeList.prototype, parent, null, false, false);
/** @param {Rec} parent */
const childElementsOf = (parent) => lists.liveList(HTMLCollection.prototype, parent, ALWAYS, false, true);

const MAX_REMEMBERED = 512;

/**
 * The same list for the same question, so that asking in a loop searches once.
 * @param {Rec} root @param {string} key @param {() => Test} makeTest @param {Function} [Class]
 */
function elementsWhere(root, key, makeTest, Class = HTMLCollection) {
  const known = (stateOf(root).lists ??= new Map());
  if (known.has(key)) return known.get(key);
  if (known.size === MAX_REMEMBERED) known.clear();
  const list = lists.liveList(Class.prototype, root, makeTest(), true, Class !== NodeList);
  known.set(key, list);
  return list;
}

/** @param {Rec} root @param {string} name */
const elementsByTag = (root, name) =>
  elementsWhere(root, `<${name}`, () => (name === '*' ? ALWAYS : hasTag(name, OTHER_NAME)));

/** @param {Rec} root @param {string} names */
const elementsByClass = (root, names) =>
  elementsWhere(root, `.${names}`, () => (words(names).length ? allOf(words(names).map(hasClass)) : NEVER));

/** @param {Rec} root @param {string} name */
const elementsByName = (root, name) => elementsWhere(root, `=${name}`, () => hasValue('name', name), NodeList);

module.exports = {
  NodeList,
  HTMLCollection,
  findNamed,
  fixedList,
  childNodesOf,
  childElementsOf,
  elementsWhere,
  elementsByTag,
  elementsByClass,
  elementsByName,
};
