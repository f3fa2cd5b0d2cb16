// Attributes as nodes, and an element's list of them.
const { setData } = require('native:changes');
const { recordOf, wrap } = require('native:records');
const { defineInterface, refuseScripts } = require('../../../webapi/interface.js');
const { fail } = require('../../exception.js');
const { prefixOf } = require('../tree/nodes.js');
const { defineList, elementOf, listOver } = require('./lists.js');
const { Node } = require('./node.js');

class Attr extends Node {
  get name() {
    return recordOf(this).qualified;
  }
  get localName() {
    return recordOf(this).name;
  }
  get prefix() {
    return prefixOf(recordOf(this));
  }
  get namespaceURI() {
    return recordOf(this).ns;
  }
  get ownerElement() {
    return wrap(recordOf(this).owner);
  }
  get specified() {
    return true;
  }
  get value() {
    return recordOf(this).data;
  }
  set value(value) {
    setData(this, value);
  }
}

class NamedNodeMap {
  constructor() {
    refuseScripts(undefined);
  }
  /** @param {unknown} name */
  getNamedItem(name) {
    return wrap(elementOf(this)).getAttributeNode(name);
  }
  /** @param {unknown} node */
  setNamedItem(node) {
    return wrap(elementOf(this)).setAttributeNode(node);
  }
  /** @param {unknown} name */
  removeNamedItem(name) {
    const node = this.getNamedItem(name) ?? fail('NotFoundError', 'The element has no such attribute.');
    return wrap(elementOf(this)).removeAttributeNode(node);
  }
}

defineInterface(Attr);
defineList(NamedNodeMap, false, (map) => elementOf(map).attrs.length);

const attributesOf = listOver(
  NamedNodeMap,
  (element) => element.attrs.map((attr) => wrap(attr)),
  (element, name) => wrap(element).getAttributeNode(name),
);

module.exports = { Attr, NamedNodeMap, attributesOf };
