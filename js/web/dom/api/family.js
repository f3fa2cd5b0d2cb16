// Members that several kinds of node share: those of a parent and those of a child.
const change = require('native:changes');
const native = require('native:records');
const { needArguments } = require('../../../webapi/interface.js');
const { newFragment, newText, stateOf } = require('../tree/nodes.js');

const { isNode, recordOf, wrap } = native;

/** @typedef {import('native:records').Rec} Rec */

const collections = () => require('./collections.js');
const query = () => require('../selectors/query.js');

/** The records of nodes and strings. Making a string may change any tree, so this comes first. @param {unknown[]} values @param {unknown} beside */
const toNodes = (values, beside) => values.map((value) => (isNode(value) ? recordOf(value) : newText(beside, value)));

/** As one node. @param {Rec[]} nodes @param {unknown} beside Any node of their document. */
function gather(nodes, beside) {
  if (nodes.length === 1) return nodes[0];
  const fragment = newFragment(beside);
  for (const node of nodes) change.insert(fragment, node);
  return fragment;
}

/** @param {Rec} node */
const childrenOf = (node) => (stateOf(node).children ??= collections().childElementsOf(node));

/** The nearest sibling that is not about to be moved. @param {Rec} node @param {'next' | 'prev'} way @param {Rec[]} nodes */
function staying(node, way, nodes) {
  const moving = new Set(nodes);
  let sibling = node[way];
  while (sibling && moving.has(sibling)) sibling = sibling[way];
  return sibling;
}

const parentMembers = {
  get children() {
    return childrenOf(recordOf(this));
  },
  get childElementCount() {
    return childrenOf(recordOf(this)).length;
  },
  /** @param {unknown[]} values */
  prepend(...values) {
    change.insert(this, gather(toNodes(values, this), this), recordOf(this).first);
  },
  /** @param {unknown[]} values */
  append(...values) {
    change.insert(this, gather(toNodes(values, this), this));
  },
  /** @param {unknown[]} values */
  replaceChildren(...values) {
    change.replaceChildren(this, gather(toNodes(values, this), this));
  },
  /** @param {unknown} selectors */
  querySelector(selectors) {
    needArguments(arguments.length, 1, 'querySelector');
    return wrap(query().queryFirst(recordOf(this), `${selectors}`));
  },
  /** @param {unknown} selectors */
  querySelectorAll(selectors) {
    needArguments(arguments.length, 1, 'querySelectorAll');
    return collections().fixedList(query().queryAll(recordOf(this), `${selectors}`));
  },
};

/** Of a document and an element. */
const searchMembers = {
  /** @param {unknown} name */
  getElementsByTagName(name) {
    return collections().elementsByTag(recordOf(this), `${name}`);
  },
  /** @param {unknown} names */
  getElementsByClassName(names) {
    return collections().elementsByClass(recordOf(this), `${names}`);
  },
};

/** Of a document and a fragment. */
const rootMembers = {
  /** @param {unknown} id */
  getElementById(id) {
    return wrap(require('../selectors/by-id.js').findById(recordOf(this), `${id}`));
  },
};

const childMembers = {
  /** @param {unknown[]} values */
  before(...values) {
    const nodes = toNodes(values, this);
    const { parent } = recordOf(this);
    const prev = staying(recordOf(this), 'prev', nodes);
    if (parent) change.insert(parent, gather(nodes, this), prev ? prev.next : parent.first);
  },
  /** @param {unknown[]} values */
  after(...values) {
    const nodes = toNodes(values, this);
    const { parent } = recordOf(this);
    const next = staying(recordOf(this), 'next', nodes);
    if (parent) change.insert(parent, gather(nodes, this), next);
  },
  /** @param {unknown[]} values */
  replaceWith(...values) {
    const nodes = toNodes(values, this);
    const child = recordOf(this);
    const { parent } = child;
    if (!parent) return;
    const next = staying(child, 'next', nodes);
    const node = gather(nodes, this);
    if (child.parent === parent) change.replace(parent, node, child);
    else change.insert(parent, node, next);
  },
  remove() {
    change.remove(this);
  },
};

Object.defineProperties(parentMembers, Object.getOwnPropertyDescriptors(native.parentMembers));
Object.defineProperties(childMembers, Object.getOwnPropertyDescriptors(native.childMembers));

module.exports = { parentMembers, searchMembers, rootMembers, childMembers };
