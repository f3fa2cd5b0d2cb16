// Members that several kinds of node share: those of a parent and those of a child.
const { needArguments } = require('../../../shared/interface.js');
const change = require('../tree/change.js');
const { elementFrom, newFragment, newText, stateOf, tallyOf } = require('../tree/records.js');
const { checkInsertion } = require('../tree/rules.js');
const { insertChecked } = require('./node.js');
const { isNode, recordOf, wrap } = require('./wrap.js');

/** @typedef {import('../tree/records.js').Rec} Rec */

const collections = () => require('./collections.js');
const query = () => require('../selectors/query.js');

/** Nodes and strings as one node. @param {unknown[]} values @param {Rec} doc */
function gather(values, doc) {
  const nodes = values.map((value) => (isNode(value) ? recordOf(value) : newText(doc, `${value}`)));
  if (nodes.length === 1) return nodes[0];
  const fragment = newFragment(doc);
  for (const node of nodes) insertChecked(fragment, node, null);
  return fragment;
}

/** The nearest sibling that is not about to be moved. @param {Rec} node @param {'next' | 'prev'} way @param {unknown[]} values */
function staying(node, way, values) {
  const moving = new Set(values);
  let sibling = node[way];
  while (sibling?.api && moving.has(sibling.api)) sibling = sibling[way];
  return sibling;
}

const parentMembers = {
  get children() {
    const node = recordOf(this);
    return (stateOf(node).children ??= collections().childElementsOf(node));
  },
  get firstElementChild() {
    return wrap(elementFrom(recordOf(this).first, 'next'));
  },
  get lastElementChild() {
    return wrap(elementFrom(recordOf(this).last, 'prev'));
  },
  get childElementCount() {
    return tallyOf(recordOf(this)).elements;
  },
  /** @param {unknown[]} values */
  prepend(...values) {
    const parent = recordOf(this);
    insertChecked(parent, gather(values, parent.doc), parent.first ?? null);
  },
  /** @param {unknown[]} values */
  append(...values) {
    const parent = recordOf(this);
    insertChecked(parent, gather(values, parent.doc), null);
  },
  /** @param {unknown[]} values */
  replaceChildren(...values) {
    const parent = recordOf(this);
    const node = gather(values, parent.doc);
    checkInsertion(parent, node, null, () => false);
    change.replaceChildren(parent, node);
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
    return wrap(require('../tree/ids.js').findById(recordOf(this), `${id}`));
  },
};

const childMembers = {
  get previousElementSibling() {
    return wrap(elementFrom(recordOf(this).prev, 'prev'));
  },
  get nextElementSibling() {
    return wrap(elementFrom(recordOf(this).next, 'next'));
  },
  /** @param {unknown[]} values */
  before(...values) {
    const { parent, doc } = recordOf(this);
    const prev = staying(recordOf(this), 'prev', values);
    if (parent) insertChecked(parent, gather(values, doc), (prev ? prev.next : parent.first) ?? null);
  },
  /** @param {unknown[]} values */
  after(...values) {
    const { parent, doc } = recordOf(this);
    const next = staying(recordOf(this), 'next', values);
    if (parent) insertChecked(parent, gather(values, doc), next);
  },
  /** @param {unknown[]} values */
  replaceWith(...values) {
    const child = recordOf(this);
    const { parent, doc } = child;
    if (!parent) return;
    const next = staying(child, 'next', values);
    const node = gather(values, doc);
    if (child.parent !== parent) return insertChecked(parent, node, next);
    checkInsertion(parent, node, child, (each) => each !== child);
    change.replace(child, node);
  },
  remove() {
    change.remove(recordOf(this));
  },
};

module.exports = { parentMembers, searchMembers, rootMembers, childMembers };
