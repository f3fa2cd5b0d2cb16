// PerformanceObserver.
const { invalidArgValue, missingArgs } = require('../../format/errors.js');
const { INTERNAL, defineInterface, dictionary, refuseScripts } = require('../interface.js');
const { observation } = require('./global.js');
const { validateArray, validateFunction } = require('../../format/validate.js');
const { select } = require('./entries.js');

/** @typedef {import('./entries.js').PerformanceEntry} Entry */
/** @typedef {{types: Set<string>, queue: Entry[], deliver: () => void}} Watch */

/** @type {Set<Watch>} */
const watches = new Set();
let scheduled = false;

/** @param {Watch} watch @param {Entry} entry */
function enqueue(watch, entry) {
  watch.queue.push(entry);
  if (scheduled) return;
  scheduled = true;
  observation.later(() => {
    scheduled = false;
    for (const each of [...watches]) if (each.queue.length) each.deliver();
  });
}

/** @param {Entry} entry */
function announce(entry) {
  for (const watch of watches) if (watch.types.has(entry.entryType)) enqueue(watch, entry);
}

class PerformanceObserverEntryList {
  #entries;

  /** @param {unknown} key @param {Entry[]} entries */
  constructor(key, entries) {
    refuseScripts(key);
    this.#entries = entries;
  }

  getEntries() {
    return select(this.#entries);
  }

  /** @param {string} name @param {string} [type] */
  getEntriesByName(name, type) {
    return select(this.#entries, `${name}`, type);
  }

  /** @param {string} type */
  getEntriesByType(type) {
    return select(this.#entries, undefined, `${type}`);
  }
}

class PerformanceObserver {
  /** @type {Watch} */
  #watch;

  /** @param {Function} callback */
  constructor(callback) {
    validateFunction(callback, 'callback');
    const deliver = () => callback.call(this, new PerformanceObserverEntryList(INTERNAL, this.takeRecords()), this);
    this.#watch = { types: new Set(), queue: [], deliver };
  }

  static get supportedEntryTypes() {
    return Object.freeze([...observation.types]);
  }

  /** @param {unknown} [options] */
  observe(options) {
    const { entryTypes, type, buffered } = dictionary(options, 'options');
    if (entryTypes === undefined && type === undefined) throw missingArgs('options.entryTypes', 'options.type');
    if (entryTypes !== undefined && type !== undefined) {
      throw invalidArgValue('options.entryTypes', entryTypes, 'can not be set with options.type together');
    }
    const watch = this.#watch;
    if (entryTypes === undefined) {
      watch.types.add(type);
      for (const entry of buffered ? require('./timeline.js').find(undefined, type) : []) enqueue(watch, entry);
    } else {
      validateArray(entryTypes, 'options.entryTypes');
      watch.types = new Set(entryTypes);
    }
    watches.add(watch);
  }

  disconnect() {
    watches.delete(this.#watch);
    this.#watch.types.clear();
    this.#watch.queue = [];
  }

  takeRecords() {
    return this.#watch.queue.splice(0);
  }
}

defineInterface(PerformanceObserverEntryList);
defineInterface(PerformanceObserver);

module.exports = { PerformanceObserver, PerformanceObserverEntryList, announce };
