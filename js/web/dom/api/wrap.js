// Between records and the objects that scripts see.
const { EventTarget } = require('../../../shared/events/target.js');
const { INTERNAL, refuseScripts } = require('../../../shared/interface.js');

/** @typedef {import('../tree/records.js').Rec} Rec */

/** @type {(node: any) => Rec} */
let recordOf;
/** @type {(value: unknown) => boolean} */
let isNode;

/** Its members are added by node.js, which needs this file. */
class Node extends EventTarget {
  #record;

  static {
    recordOf = (node) => node.#record;
    isNode = (value) => typeof value === 'object' && value !== null && #record in value;
  }

  /** @param {unknown} [key] @param {any} [record] */
  constructor(key = undefined, record = undefined) {
    if (key !== INTERNAL) refuseScripts(key);
    super();
    this.#record = record;
    record.api = this;
  }
}

/** @type {typeof import('./interfaces.js') | undefined} */
let interfaces;

/** @param {Rec} record */
function create(record) {
  interfaces ??= require('./interfaces.js');
  const node = Reflect.construct(Node, [INTERNAL, record], interfaces.interfaceOf(record));
  const { attrs } = record;
  for (let i = 0; attrs && i < attrs.length; i++) {
    if (attrs[i].name.startsWith('on')) require('./handlers.js').followAttribute(record, attrs[i].name, attrs[i].value);
  }
  return node;
}

/** @param {Rec | null | undefined} record @returns {any} */
const wrap = (record) => (record ? (record.api ?? create(record)) : null);

/** The record of an argument that must be a node. @param {unknown} value */
function unwrap(value) {
  try {
    return recordOf(value);
  } catch {
    throw new TypeError("The argument is not of type 'Node'.");
  }
}

/**
 * Adds an object's getters and methods to each class.
 * @param {object & ThisType<any>} members
 * @param {Function[]} classes
 */
function mix(members, ...classes) {
  const descriptors = Object.getOwnPropertyDescriptors(members);
  for (const Class of classes) Object.defineProperties(Class.prototype, descriptors);
}

module.exports = { Node, recordOf, isNode, wrap, unwrap, mix };
