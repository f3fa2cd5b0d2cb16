// localStorage and sessionStorage, which both begin empty and end with the run.
const { defineInterface, refuseScripts } = require('../../webapi/interface.js');
const { showEntries, stringMap } = require('../string-map.js');

/** A Map that can be read by index. @extends {Map<string, string>} */
class Items extends Map {
  /** Emptied when a key goes. @type {string[]} */
  #keys = [];

  /** @param {number} index */
  keyAt(index) {
    if (this.#keys.length !== this.size) this.#keys = [...this.keys()];
    return this.#keys[index] ?? null;
  }
  /** @param {string} key */
  delete(key) {
    this.#keys = [];
    return super.delete(key);
  }
  clear() {
    this.#keys = [];
    super.clear();
  }
}

/** @type {WeakMap<object, Items>} */
const stores = new WeakMap();
/** @param {object} storage */
const itemsOf = (storage) => /** @type {Items} */ (stores.get(storage));

class Storage {
  constructor() {
    refuseScripts(undefined);
  }
  get length() {
    return itemsOf(this).size;
  }
  /** @param {number} index */
  key(index) {
    return itemsOf(this).keyAt(index >>> 0);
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
  const items = new Items();
  const storage = stringMap(Storage, items);
  stores.set(storage, items);
  return storage;
}

module.exports = { Storage, newStorage };
