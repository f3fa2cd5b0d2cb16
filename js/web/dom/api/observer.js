// MutationObserver.
const { queueMicrotask } = require('native:host');
const native = require('native:observers');
const { recordOf, wrap } = require('native:records');
const { defineInterface, dictionary, refuseScripts } = require('../../../webapi/interface.js');

const { fieldOf, ADDED, REMOVED, PREV, NEXT, TARGET, ATTR, OLD, TYPE } = native;

/** @typedef {{api: MutationObserver, serial: number, callback: Function, observer: native.Observer}} State */

const TYPES = { [native.CHILDREN]: 'childList', [native.ATTRIBUTES]: 'attributes', [native.DATA]: 'characterData' };

/** Those with records, or that follow a node out of a subtree. @type {State[]} */
const awake = [];
let made = 0;

/** The list takes the nodes' place when it is first asked for. @param {object} record @param {number} field */
function listIn(record, field) {
  const { NodeList, fixedList } = require('./collections.js');
  const nodes = fieldOf(record, field) ?? [];
  return nodes instanceof NodeList ? nodes : fieldOf(record, field, fixedList(Array.isArray(nodes) ? nodes : [nodes]));
}

class MutationRecord {
  constructor() {
    refuseScripts(undefined);
  }

  get type() {
    return TYPES[fieldOf(this, TYPE)];
  }
  get target() {
    return wrap(fieldOf(this, TARGET));
  }
  get addedNodes() {
    return listIn(this, ADDED);
  }
  get removedNodes() {
    return listIn(this, REMOVED);
  }
  get previousSibling() {
    return wrap(fieldOf(this, PREV));
  }
  get nextSibling() {
    return wrap(fieldOf(this, NEXT));
  }
  get attributeName() {
    return fieldOf(this, ATTR)?.name ?? null;
  }
  get attributeNamespace() {
    return fieldOf(this, ATTR)?.ns ?? null;
  }
  get oldValue() {
    return fieldOf(this, OLD);
  }
  [Symbol.for('nodejs.util.inspect.custom')]() {
    const { type, attributeName: name } = this;
    const target = require('../markup/describe.js').describe(fieldOf(this, TARGET));
    return `MutationRecord {type: '${type}', target: ${target}${name ? `, attributeName: '${name}'` : ''}}`;
  }
}

function deliver() {
  const states = awake.splice(0).sort((a, b) => a.serial - b.serial);
  for (const { observer } of states) observer.rest();
  for (const { api, callback, observer } of states) {
    const records = observer.takeRecords();
    observer.endTransient();
    try {
      if (records.length) Reflect.apply(callback, api, [records, api]);
    } catch (error) {
      require('../../scope/errors.js').reportException(error);
    }
  }
}

/** @param {unknown} init */
function readOptions(init) {
  const given = dictionary(init, 'options');
  const { attributeFilter, attributeOldValue, characterDataOldValue, childList, subtree } = given;
  const { attributes = attributeOldValue !== undefined || attributeFilter !== undefined } = given;
  const { characterData = characterDataOldValue !== undefined } = given;
  if (!childList && !attributes && !characterData) {
    throw new TypeError(
      "The options object must set at least one of 'attributes', 'characterData', or 'childList' to true.",
    );
  }
  if (((attributeOldValue || attributeFilter) && !attributes) || (characterDataOldValue && !characterData)) {
    throw new TypeError('The options object may not ask for old values or a filter of a type that it sets to false.');
  }
  const options =
    (childList ? native.CHILDREN : 0) |
    (attributes ? native.ATTRIBUTES : 0) |
    (characterData ? native.DATA : 0) |
    (subtree ? native.SUBTREE : 0) |
    (attributeOldValue ? native.OLD_ATTRIBUTE : 0) |
    (characterDataOldValue ? native.OLD_DATA : 0);
  if (attributeFilter === undefined) return { options };
  const filter = Object.create(null);
  for (const name of attributeFilter) filter[`${name}`] = true;
  return { options, filter };
}

class MutationObserver {
  #observer;

  /** @param {unknown} callback */
  constructor(callback) {
    if (typeof callback !== 'function')
      throw new TypeError("MutationObserver: the callback is not of type 'Function'.");
    const wake = () => void (awake.push(state) === 1 && queueMicrotask(deliver));
    this.#observer = native.newObserver({ wake }, MutationRecord.prototype);
    const state = { api: this, serial: made++, callback, observer: this.#observer };
  }

  /** @param {unknown} target @param {unknown} [init] */
  observe(target, init = undefined) {
    const [node, { options, filter }] = [recordOf(target), readOptions(init)];
    this.#observer.observe(node, options, filter);
  }

  disconnect() {
    this.#observer.disconnect();
    this.#observer.takeRecords();
  }

  takeRecords() {
    return this.#observer.takeRecords();
  }
}

defineInterface(MutationRecord);
defineInterface(MutationObserver);

module.exports = { MutationObserver, MutationRecord };
