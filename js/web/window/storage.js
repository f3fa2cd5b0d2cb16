// localStorage and sessionStorage, which both begin empty and end with the run.
const { defineInterface, refuseScripts } = require('../../shared/interface.js');
const { showEntries, stringMap } = require('../string-map.js');

/** @type {WeakMap<object, Map<string, string>>} */
const stores = new WeakMap();
/** @param {object} storage */
const itemsOf = (storage) => /** @type {Map<string, string>} */ (stores.get(storage));

class Storage {
  constructor() {
    refuseScripts(undefined);
  }
  get length() {
    return itemsOf(this).size;
  }
  /** @param {number} index */
  key(index) {
    return [...itemsOf(this).keys()][index >>> 0] ?? null;
  }
  /** @param {unknown} key */
  getItem(key) {
    return itemsOf(this).get(`${key}`) ?? null;
  }
  /** @param {unknown} key @param {unknown} value */
  setItem(key, value) {
    itemsOf(this).set(`${key}`, `${value}`);
  }
  /** @param {unknown} key */
  removeItem(key) {
    itemsOf(this).delete(`${key}`);
  }
  clear() {
    itemsOf(this).clear();
  }
}

defineInterface(Storage);
showEntries(Storage);

function newStorage() {
  const items = new Map();
  const storage = stringMap(Storage, items);
  stores.set(storage, items);
  return storage;
}

module.exports = { Storage, newStorage };
