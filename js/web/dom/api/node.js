// The members of Node.
const change = require('native:changes');
const { contains, following, nodeMembers, positionOf, recordOf, wrap } = require('native:records');
const { textOf } = require('native:serialize');
const { ROUTE } = require('../../../webapi/events/target.js');
const { defineInterface, needArguments } = require('../../../webapi/interface.js');
const { route } = require('../input/route.js');
const { DOCUMENT, ELEMENT, FRAGMENT, TEXT, stateOf } = require('../tree/nodes.js');
const { Node, mix } = require('./base.js');

/** @typedef {import('native:records').Rec} Rec */

const POSITIONS = {
  DISCONNECTED: 1,
  PRECEDING: 2,
  FOLLOWING: 4,
  CONTAINS: 8,
  CONTAINED_BY: 16,
  IMPLEMENTATION_SPECIFIC: 32,
};

/** @param {Rec} node */
const nodeName = ({ foldsCase, qualified }) => (foldsCase ? qualified.toUpperCase() : qualified);

/** Whether two nodes are equal but for their attributes and children. @param {Rec} a @param {Rec} b */
const isAlike = (a, b) => a.type === b.type && a.name === b.name && a.ns === b.ns && a.data === b.data;

/** @param {Rec} own @param {Rec} theirs */
function isEqual(own, theirs) {
  /** @type {(Rec | null)[]} */
  let [a, b] = [own, theirs];
  for (; a && b; a = following(a, own), b = following(b, theirs)) {
    if (!isAlike(a, b) || (a.type === ELEMENT && a.qualified !== b.qualified)) return false;
    if (!a.first !== !b.first || (a !== own && !a.next !== !b.next)) return false;
    const [attrs, others] = [a.attrs, b.attrs];
    if (attrs.length !== others.length || !attrs.every((attr) => others.some((other) => isAlike(attr, other))))
      return false;
  }
  return true;
}

mix(nodeMembers, Node);
mix(
  {
    get nodeName() {
      return nodeName(recordOf(this));
    },
    get baseURI() {
      return require('../../page/address.js').pageUrl();
    },
    get isConnected() {
      return recordOf(this).root.type === DOCUMENT;
    },
    get ownerDocument() {
      const node = recordOf(this);
      return node.type === DOCUMENT ? null : wrap(node.doc);
    },
    get parentElement() {
      const { parent } = recordOf(this);
      return parent?.type === ELEMENT ? wrap(parent) : null;
    },
    get childNodes() {
      const node = recordOf(this);
      return (stateOf(node).childNodes ??= require('./collections.js').childNodesOf(node));
    },
    get nodeValue() {
      return recordOf(this).data;
    },
    set nodeValue(value) {
      change.setData(this, value ?? '');
    },
    get textContent() {
      const { type, data } = recordOf(this);
      return type === ELEMENT || type === FRAGMENT ? textOf(this) : data;
    },
    set textContent(value) {
      const { type } = recordOf(this);
      (type === ELEMENT || type === FRAGMENT ? change.setText : change.setData)(this, value ?? '');
    },

    getRootNode() {
      return wrap(recordOf(this).root);
    },
    hasChildNodes() {
      return !!recordOf(this).first;
    },
    /** @param {unknown} other */
    contains(other) {
      return other != null && contains(this, recordOf(other));
    },
    /** @param {unknown} other */
    compareDocumentPosition(other) {
      const position = positionOf(this, other);
      return position === POSITIONS.DISCONNECTED
        ? position | POSITIONS.IMPLEMENTATION_SPECIFIC | POSITIONS.FOLLOWING
        : position;
    },
    /** @param {unknown} other */
    isSameNode(other) {
      return this === other;
    },
    /** @param {unknown} other */
    isEqualNode(other) {
      return other != null && isEqual(recordOf(this), recordOf(other));
    },
    cloneNode(deep = false) {
      return wrap(require('../tree/clone.js').clone(this, deep, this));
    },
    normalize() {
      const root = recordOf(this);
      for (let node = following(root, root); node;) {
        const text = node;
        while (text.type === TEXT && text.data && text.next?.type === TEXT) {
          if (text.next.data) change.setData(text, text.data + text.next.data);
          change.remove(text.next);
        }
        node = following(text, root);
        if (text.type === TEXT && !text.data) change.remove(text);
      }
    },

    /** @param {unknown} node */
    appendChild(node) {
      change.insert(this, node);
      return node;
    },
    /** @param {unknown} node @param {unknown} next */
    insertBefore(node, next) {
      needArguments(arguments.length, 2, 'insertBefore');
      change.insert(this, node, next);
      return node;
    },
    /** @param {unknown} node @param {unknown} child */
    replaceChild(node, child) {
      change.replace(this, node, child);
      return child;
    },
    /** @param {unknown} child */
    removeChild(child) {
      change.remove(child, this);
      return child;
    },

    [ROUTE]: route,
    [Symbol.for('nodejs.util.inspect.custom')]() {
      return require('../markup/describe.js').describe(recordOf(this));
    },
  },
  Node,
);

const TYPES =
  'ELEMENT ATTRIBUTE TEXT CDATA_SECTION ENTITY_REFERENCE ENTITY PROCESSING_INSTRUCTION COMMENT DOCUMENT DOCUMENT_TYPE DOCUMENT_FRAGMENT NOTATION';
defineInterface(
  Node,
  Object.fromEntries([
    ...TYPES.split(' ').map((name, i) => [`${name}_NODE`, i + 1]),
    ...Object.entries(POSITIONS).map(([name, bit]) => [`DOCUMENT_POSITION_${name}`, bit]),
  ]),
);

module.exports = { Node, nodeName };
