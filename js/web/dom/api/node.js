// The members of Node.
const { ROUTE } = require('../../../shared/events/target.js');
const { defineInterface, needArguments } = require('../../../shared/interface.js');
const { route } = require('../input/route.js');
const change = require('../tree/change.js');
const records = require('../tree/records.js');
const { checkInsertion, fail } = require('../tree/rules.js');
const { Node, mix, recordOf, unwrap, wrap } = require('./wrap.js');

const {
  ATTRIBUTE,
  DOCUMENT,
  ELEMENT,
  FRAGMENT,
  TEXT,
  contains,
  following,
  foldsCase,
  qualifiedName,
  rootOf,
  stateOf,
  textOf,
} = records;

/** @typedef {import('../tree/records.js').Rec} Rec */

const POSITIONS = {
  DISCONNECTED: 1,
  PRECEDING: 2,
  FOLLOWING: 4,
  CONTAINS: 8,
  CONTAINED_BY: 16,
  IMPLEMENTATION_SPECIFIC: 32,
};

/** @param {Rec} parent @param {Rec} node @param {Rec | null} next */
function insertChecked(parent, node, next) {
  checkInsertion(parent, node, next);
  change.insert(parent, node, next === node ? node.next : next);
}

/** @param {Rec} node */
const nodeName = (node) =>
  node.type === ELEMENT && foldsCase(node) ? qualifiedName(node).toUpperCase() : qualifiedName(node);

/** @param {Rec} node */
const valueOf = (node) => (node.type === ATTRIBUTE ? node.state?.attr.value : (node.data ?? null));

/** @param {Rec} node @param {string} text */
function setValue(node, text) {
  if (node.type === ATTRIBUTE) wrap(node).value = text;
  else if (node.data !== undefined) change.setData(node, text);
}

/** From the root down. @param {Rec | null} node */
function lineage(node) {
  const line = [];
  for (; node; node = node.parent) line.push(node);
  return line.reverse();
}

/** Where `other` is, seen from `node`. @param {Rec} node @param {Rec} other */
function positionOf(node, other) {
  const [own, others] = [lineage(node), lineage(other)];
  if (own[0] !== others[0]) return POSITIONS.DISCONNECTED | POSITIONS.IMPLEMENTATION_SPECIFIC | POSITIONS.FOLLOWING;
  const fork = own.findIndex((each, depth) => each !== others[depth]);
  if (fork < 0) return node === other ? 0 : POSITIONS.CONTAINED_BY | POSITIONS.FOLLOWING;
  if (fork === others.length) return POSITIONS.CONTAINS | POSITIONS.PRECEDING;
  let sibling = own[fork].next;
  while (sibling && sibling !== others[fork]) sibling = sibling.next;
  return sibling ? POSITIONS.FOLLOWING : POSITIONS.PRECEDING;
}

/** All that makes a node equal to another, but for its children. @param {Rec} node @param {Rec} root */
function essence(node, root) {
  const attrs = (node.attrs ?? []).map(({ ns, name, value }) => JSON.stringify([ns, name, value])).sort();
  const shape = [!node.first, node === root || !node.next];
  return JSON.stringify([
    node.type,
    node.ns,
    qualifiedName(node),
    valueOf(node),
    node.state?.publicId,
    node.state?.systemId,
    attrs,
    shape,
  ]);
}

mix(
  {
    get nodeType() {
      return recordOf(this).type;
    },
    get nodeName() {
      return nodeName(recordOf(this));
    },
    get baseURI() {
      return require('../../page/address.js').pageUrl();
    },
    get isConnected() {
      const node = recordOf(this);
      return node.live || rootOf(node).type === DOCUMENT;
    },
    get ownerDocument() {
      const node = recordOf(this);
      return node.type === DOCUMENT ? null : wrap(node.doc);
    },
    get parentNode() {
      return wrap(recordOf(this).parent);
    },
    get parentElement() {
      const { parent } = recordOf(this);
      return parent?.type === ELEMENT ? wrap(parent) : null;
    },
    get childNodes() {
      const node = recordOf(this);
      return (stateOf(node).childNodes ??= require('./collections.js').childNodesOf(node));
    },
    get firstChild() {
      return wrap(recordOf(this).first);
    },
    get lastChild() {
      return wrap(recordOf(this).last);
    },
    get previousSibling() {
      return wrap(recordOf(this).prev);
    },
    get nextSibling() {
      return wrap(recordOf(this).next);
    },
    get nodeValue() {
      return valueOf(recordOf(this));
    },
    set nodeValue(value) {
      setValue(recordOf(this), `${value ?? ''}`);
    },
    get textContent() {
      const node = recordOf(this);
      return node.type === ELEMENT || node.type === FRAGMENT ? textOf(node) : valueOf(node);
    },
    set textContent(value) {
      const node = recordOf(this);
      (node.type === ELEMENT || node.type === FRAGMENT ? change.setText : setValue)(node, `${value ?? ''}`);
    },

    getRootNode() {
      return wrap(rootOf(recordOf(this)));
    },
    hasChildNodes() {
      return !!recordOf(this).first;
    },
    /** @param {unknown} other */
    contains(other) {
      return other != null && contains(recordOf(this), unwrap(other));
    },
    /** @param {unknown} other */
    compareDocumentPosition(other) {
      return positionOf(recordOf(this), unwrap(other));
    },
    /** @param {unknown} other */
    isSameNode(other) {
      return this === other;
    },
    /** @param {unknown} other */
    isEqualNode(other) {
      if (other == null) return false;
      const [own, theirs] = [recordOf(this), unwrap(other)];
      for (
        let [a, b] = /** @type {(Rec | null)[]} */ ([own, theirs]);
        a && b;
        a = following(a, own), b = following(b, theirs)
      ) {
        if (essence(a, own) !== essence(b, theirs)) return false;
      }
      return true;
    },
    cloneNode(deep = false) {
      return wrap(require('../tree/clone.js').clone(recordOf(this), deep));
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
      insertChecked(recordOf(this), unwrap(node), null);
      return node;
    },
    /** @param {unknown} node @param {unknown} next */
    insertBefore(node, next) {
      needArguments(arguments.length, 2, 'insertBefore');
      insertChecked(recordOf(this), unwrap(node), next == null ? null : unwrap(next));
      return node;
    },
    /** @param {unknown} node @param {unknown} child */
    replaceChild(node, child) {
      const [added, removed] = [unwrap(node), unwrap(child)];
      checkInsertion(recordOf(this), added, removed, (each) => each !== removed);
      change.replace(removed, added);
      return child;
    },
    /** @param {unknown} child */
    removeChild(child) {
      const removed = unwrap(child);
      if (removed.parent !== recordOf(this))
        fail('NotFoundError', 'The node to be removed is not a child of this node.');
      change.remove(removed);
      return child;
    },

    /** @param {any} event @param {boolean} fromTask */
    [ROUTE](event, fromTask) {
      return route(recordOf(this), event, fromTask);
    },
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

module.exports = { Node, insertChecked, nodeName };
