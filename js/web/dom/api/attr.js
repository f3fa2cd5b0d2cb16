// Attributes as nodes, and an element's list of them.
const { defineInterface, refuseScripts } = require('../../../shared/interface.js');
const { addAttribute, attributeChanged, changeAttribute, removeAttribute } = require('../tree/change.js');
const { ATTRIBUTE, localNameOf, newNode, stateOf } = require('../tree/records.js');
const { fail } = require('../tree/rules.js');
const { defineList, liveList, sourceOf } = require('./lists.js');
const { Node } = require('./node.js');
const { recordOf, unwrap, wrap } = require('./wrap.js');

/** @typedef {import('../tree/records.js').Rec} Rec */
/** @typedef {import('../tree/records.js').Attribute} Attribute */

/** @param {unknown} node @returns {{attr: Attribute, owner: Rec | null}} */
function partsOf(node) {
  const { attr, owner } = unwrap(node).state ?? {};
  if (!attr) throw new TypeError("The argument is not of type 'Attr'.");
  return { attr, owner: owner?.attrs.includes(attr) ? owner : null };
}

class Attr extends Node {
  get name() {
    return recordOf(this).name;
  }
  get localName() {
    return localNameOf(partsOf(this).attr);
  }
  get prefix() {
    return this.name.slice(0, -this.localName.length - 1) || null;
  }
  get namespaceURI() {
    return partsOf(this).attr.ns ?? null;
  }
  get ownerElement() {
    return wrap(partsOf(this).owner);
  }
  get specified() {
    return true;
  }
  get value() {
    return partsOf(this).attr.value;
  }
  set value(value) {
    const { attr, owner } = partsOf(this);
    if (owner) changeAttribute(owner, attr, `${value}`);
    else attr.value = `${value}`;
  }
}

/** @param {Rec} owner Its element, or its document if it has none. @param {Attribute | undefined} attr */
function nodeFor(owner, attr) {
  if (!attr) return null;
  attr.node ??= newNode(owner.doc, ATTRIBUTE, attr.name);
  Object.assign(stateOf(attr.node), { attr, owner: owner.attrs && owner });
  return wrap(attr.node);
}

/** Returns the one that it replaces. @param {Rec} element @param {unknown} node */
function attach(element, node) {
  const { attr, owner } = partsOf(node);
  if (owner === element) return node;
  if (owner) fail('InUseAttributeError', 'The attribute belongs to another element.');
  const attrs = (element.attrs ??= []);
  const old = attrs.find((each) => each.ns === attr.ns && localNameOf(each) === localNameOf(attr));
  nodeFor(element, attr);
  if (old) {
    attrs[attrs.indexOf(old)] = attr;
    attributeChanged(element, attr, old.value, attr.value);
  } else {
    addAttribute(element, attr);
  }
  return nodeFor(element, old);
}

/** @param {Rec} element @param {unknown} node */
function detach(element, node) {
  if (!node || partsOf(node).owner !== element) fail('NotFoundError', 'The element has no such attribute.');
  removeAttribute(element, partsOf(node).attr);
  return node;
}

/** @param {object} map @returns {Rec} */
const ownerOf = (map) => /** @type {any} */ (sourceOf(map)).element;

class NamedNodeMap {
  constructor() {
    refuseScripts(undefined);
  }
  /** @param {unknown} name */
  getNamedItem(name) {
    return wrap(ownerOf(this)).getAttributeNode(name);
  }
  /** @param {unknown} node */
  setNamedItem(node) {
    return attach(ownerOf(this), node);
  }
  /** @param {unknown} name */
  removeNamedItem(name) {
    return detach(ownerOf(this), this.getNamedItem(name));
  }
}

defineInterface(Attr);
defineList(NamedNodeMap, false);

/** @param {Rec} element */
function attributesOf(element) {
  const source = {
    element,
    size: () => element.attrs?.length ?? 0,
    at: (/** @type {number} */ index) => nodeFor(element, element.attrs?.[index]),
    named: (/** @type {string} */ name) => wrap(element).getAttributeNode(name),
  };
  return liveList(NamedNodeMap, source);
}

module.exports = { Attr, NamedNodeMap, nodeFor, attach, detach, attributesOf };
