// Lists of nodes.
const { refuseScripts } = require('../../../shared/interface.js');
const { changes } = require('../tree/change.js');
const {
  attribute,
  elementFrom,
  findElement,
  foldsCase,
  qualifiedName,
  stateOf,
  tallyOf,
  words,
} = require('../tree/records.js');
const { defineList, liveList, sourceOf } = require('./lists.js');
const { recordOf, wrap } = require('./wrap.js');

/** @typedef {import('../tree/records.js').Rec} Rec */
/** @typedef {import('./lists.js').Source} Source */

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
    return sourceOf(this).named?.(`${name}`) ?? null;
  }
}

defineList(NodeList, true);
defineList(HTMLCollection, false);

/** A NodeList that never changes. @param {Rec[]} nodes */
function fixedList(nodes) {
  const list = Object.create(NodeList.prototype);
  for (let i = 0; i < nodes.length; i++) list[i] = wrap(nodes[i]);
  return Object.defineProperty(list, 'length', { value: nodes.length });
}

/**
 * Walks to a child from the nearest of the two ends and the child found last.
 * @param {Rec} parent
 * @param {'nodes' | 'elements'} kind
 * @returns {Source}
 */
function childSource(parent, kind) {
  const tally = tallyOf(parent);
  /** @type {(node: Rec | null | undefined, way: 'next' | 'prev') => any} */
  const from = kind === 'nodes' ? (node) => node : elementFrom;
  let [seen, place] = [-1, 0];
  /** @type {Rec} */
  let node;
  return {
    size: () => tally[kind],
    at(index) {
      const fromEnd = tally[kind] - 1 - index;
      if (fromEnd < 0) return null;
      if (seen !== tally.changes || Math.abs(index - place) > Math.min(index, fromEnd)) {
        seen = tally.changes;
        place = index <= fromEnd ? 0 : index + fromEnd;
        node = place ? from(parent.last, 'prev') : from(parent.first, 'next');
      }
      for (; place < index; place++) node = from(node.next, 'next');
      for (; place > index; place--) node = from(node.prev, 'prev');
      return wrap(node);
    },
  };
}

/**
 * Finds descendants only as far as they are asked for, and starts again after a change.
 * @param {Rec} root
 * @param {(element: Rec) => unknown} test
 * @param {boolean} byAttribute Whether the test reads `class` or `name`.
 * @returns {Source}
 */
function searchSource(root, test, byAttribute) {
  /** @type {Rec[]} */
  let found = [];
  let [seen, complete] = [-1, false];
  /** @param {number} index */
  function reach(index) {
    const now = changes.elements + (byAttribute ? changes.attributes : 0);
    if (seen !== now) [seen, found, complete] = [now, [], false];
    while (!complete && found.length <= index) {
      const next = findElement(root, test, found.at(-1));
      if (next) found.push(next);
      else complete = true;
    }
    return found;
  }
  return { size: () => reach(Infinity).length, at: (index) => wrap(reach(index)[index]) };
}

/** @param {Source} source */
function collection(source) {
  source.named = (name) => {
    for (let i = 0, element; name && (element = source.at(i)); i++) {
      const record = recordOf(element);
      if (attribute(record, 'id') === name || attribute(record, 'name') === name) return element;
    }
    return null;
  };
  return liveList(HTMLCollection, source);
}

/** The same list for the same question, so that asking in a loop searches once. @param {Rec} root @param {string} key @param {() => unknown} make */
function remembered(root, key, make) {
  const lists = (stateOf(root).lists ??= new Map());
  if (!lists.has(key)) lists.set(key, make());
  return lists.get(key);
}

/** @param {Rec} root @param {string} key @param {(element: Rec) => unknown} test */
const elementsWhere = (root, key, test, byAttribute = false) =>
  remembered(root, key, () => collection(searchSource(root, test, byAttribute)));

/** @param {Rec} root @param {string} name */
function elementsByTag(root, name) {
  const lower = name.toLowerCase();
  return elementsWhere(
    root,
    `<${name}`,
    (element) => name === '*' || qualifiedName(element) === (foldsCase(element) ? lower : name),
  );
}

/** @param {Rec} root @param {string} names */
function elementsByClass(root, names) {
  const tests = words(names).map(require('../selectors/parse.js').hasClass);
  return elementsWhere(root, `.${names}`, (element) => tests.length && tests.every((test) => test(element)), true);
}

/** @param {Rec} root @param {string} name */
const elementsByName = (root, name) =>
  remembered(root, `=${name}`, () =>
    liveList(
      NodeList,
      searchSource(root, (element) => attribute(element, 'name') === name, true),
    ),
  );

/** @param {Rec} parent */
const childNodesOf = (parent) => liveList(NodeList, childSource(parent, 'nodes'));
/** @param {Rec} parent */
const childElementsOf = (parent) => collection(childSource(parent, 'elements'));

module.exports = {
  NodeList,
  HTMLCollection,
  fixedList,
  childNodesOf,
  childElementsOf,
  elementsWhere,
  elementsByTag,
  elementsByClass,
  elementsByName,
};
