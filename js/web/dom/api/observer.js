// MutationObserver.
const { queueMicrotask } = require('native:host');
const { defineInterface, dictionary, INTERNAL, refuseScripts } = require('../../../shared/interface.js');
const { watchers } = require('../tree/change.js');
const { localNameOf } = require('../tree/records.js');
const { unwrap, wrap } = require('./wrap.js');

/** @typedef {import('../tree/records.js').Rec} Rec */
/** @typedef {'childList' | 'attributes' | 'characterData'} Type */
/** @typedef {Record<Type | 'subtree' | 'attributeOldValue' | 'characterDataOldValue', boolean> & {filter?: Set<string>}} Options */
/** One with a `source` follows a node out of the observed subtree until the next delivery. @typedef {{observer: State, node: Rec, options: Options, source?: Registration}} Registration */
/** @typedef {{api: MutationObserver, serial: number, callback: Function, records: MutationRecord[], lasting: Registration[], transient: Registration[], latest?: Change}} State */
/** @typedef {{type: Type, target: Rec, added?: Rec[], removed?: Rec[], prev?: Rec | null, next?: Rec | null, name?: string, ns?: string, addedList?: unknown, removedList?: unknown}} Change */

/** Those with records or transient registrations. @type {Set<State>} */
const active = new Set();
let made = 0;

/** @param {Rec[]} [nodes] */
const listOf = (nodes = []) => require('./collections.js').fixedList(nodes);

class MutationRecord {
  #change;
  #old;

  /** @param {unknown} key @param {Change} change @param {string | null} old */
  constructor(key, change, old) {
    refuseScripts(key);
    this.#change = change;
    this.#old = old;
  }

  get type() {
    return this.#change.type;
  }
  get target() {
    return wrap(this.#change.target);
  }
  get addedNodes() {
    return (this.#change.addedList ??= listOf(this.#change.added));
  }
  get removedNodes() {
    return (this.#change.removedList ??= listOf(this.#change.removed));
  }
  get previousSibling() {
    return wrap(this.#change.prev);
  }
  get nextSibling() {
    return wrap(this.#change.next);
  }
  get attributeName() {
    return this.#change.name ?? null;
  }
  get attributeNamespace() {
    return this.#change.ns ?? null;
  }
  get oldValue() {
    return this.#old;
  }
  [Symbol.for('nodejs.util.inspect.custom')]() {
    const { type, target, name } = this.#change;
    return `MutationRecord {type: '${type}', target: ${require('../markup/describe.js').describe(target)}${name ? `, attributeName: '${name}'` : ''}}`;
  }
}

/** @param {Registration} registration */
function register(registration) {
  (registration.node.observers ??= []).push(registration);
  registration.observer[registration.source ? 'transient' : 'lasting'].push(registration);
}

/** @param {Registration[]} registrations */
function unregister(registrations) {
  for (const registration of registrations) {
    const { node } = registration;
    node.observers = node.observers?.filter((each) => each !== registration);
  }
}

function deliver() {
  const observers = [...active].sort((a, b) => a.serial - b.serial);
  active.clear();
  for (const { api, callback, records, transient } of observers) {
    unregister(transient.splice(0));
    try {
      if (records.length) Reflect.apply(callback, api, [records.splice(0), api]);
    } catch (error) {
      require('../../scope/errors.js').reportException(error);
    }
  }
}

/** @param {State} observer */
function activate(observer) {
  if (!active.size) queueMicrotask(deliver);
  active.add(observer);
}

/** @param {Change} change @param {string | null} old */
function record(change, old) {
  const { type, target, name = '', ns } = change;
  for (let node = /** @type {Rec | null} */ (target); node; node = node.parent) {
    const { observers } = node;
    for (let i = 0; observers && i < observers.length; i++) {
      const { observer, options } = observers[i];
      if (options.subtree && change.removed) followOut(observers[i], change.removed);
      if (!options[type] || (node !== target && !options.subtree)) continue;
      if (type === 'attributes' && options.filter && (ns || !options.filter.has(name))) continue;
      // However many of an observer's registrations match, it gets one record.
      const wantsOld = type === 'attributes' ? options.attributeOldValue : options.characterDataOldValue;
      if (observer.latest === change) {
        if (!wantsOld) continue;
        observer.records.pop();
      }
      observer.latest = change;
      observer.records.push(new MutationRecord(INTERNAL, change, wantsOld ? old : null));
      activate(observer);
    }
  }
}

/** @param {Registration} registration @param {Rec[]} removed */
function followOut(registration, removed) {
  const { observer, options, source = registration } = registration;
  for (const node of removed) {
    if (!node.observers?.some((each) => each.source === source)) register({ observer, node, options, source });
    activate(observer);
  }
}

/** Most changes are to nodes that are not yet in any tree. @param {Rec} node */
const mayBeObserved = (node) => node.parent || node.observers;

watchers.push({
  children(target, added, removed, prev, next) {
    if (mayBeObserved(target)) record({ type: 'childList', target, added, removed, prev, next }, null);
  },
  attribute(target, attr, old) {
    if (mayBeObserved(target)) record({ type: 'attributes', target, name: localNameOf(attr), ns: attr.ns }, old);
  },
  text: (target, old) => record({ type: 'characterData', target }, old),
});

/** @param {unknown} init @returns {Options} */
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
  return {
    childList: !!childList,
    attributes: !!attributes,
    characterData: !!characterData,
    subtree: !!subtree,
    attributeOldValue: !!attributeOldValue,
    characterDataOldValue: !!characterDataOldValue,
    filter: attributeFilter === undefined ? undefined : new Set([...attributeFilter].map(String)),
  };
}

class MutationObserver {
  /** @type {State} */
  #state;

  /** @param {unknown} callback */
  constructor(callback) {
    if (typeof callback !== 'function')
      throw new TypeError("MutationObserver: the callback is not of type 'Function'.");
    this.#state = { api: this, serial: made++, callback, records: [], lasting: [], transient: [] };
  }

  /** @param {unknown} target @param {unknown} [init] */
  observe(target, init = undefined) {
    const [observer, node, options] = [this.#state, unwrap(target), readOptions(init)];
    const known = node.observers?.find((each) => each.observer === observer && !each.source);
    if (!known) return register({ observer, node, options });
    unregister(observer.transient.filter((each) => each.source === known));
    known.options = options;
  }

  disconnect() {
    const { records, lasting, transient } = this.#state;
    unregister([...lasting.splice(0), ...transient.splice(0)]);
    records.length = 0;
  }

  takeRecords() {
    return this.#state.records.splice(0);
  }
}

defineInterface(MutationRecord);
defineInterface(MutationObserver);

module.exports = { MutationObserver, MutationRecord };
