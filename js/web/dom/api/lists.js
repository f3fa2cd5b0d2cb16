// Objects that are indexed like arrays, but whose items are looked up at each access.
const { recordOf } = require('native:records');
const { defineInterface } = require('../../../webapi/interface.js');

/** @typedef {import('native:records').Rec} Rec */

/** @type {WeakMap<object, Rec>} */
const elements = new WeakMap();

/** Of a list that `listOver` made. @param {object} list */
const elementOf = (list) => recordOf(elements.get(list));

/**
 * Returns a maker of lists of something that an element has.
 * @param {Function} Class One given to `defineList`.
 * @param {(element: Rec) => unknown[]} itemsOf
 * @param {(element: Rec, name: string) => unknown} [named]
 */
function listOver(Class, itemsOf, named) {
  /** @param {object} target @param {string | symbol} key */
  function lookUp(target, key) {
    if (typeof key === 'symbol' || key in target) return undefined;
    if (`${+key >>> 0}` === key) return itemsOf(elementOf(target))[+key];
    return named?.(elementOf(target), key) ?? undefined;
  }
  /** @type {ProxyHandler<object>} */
  const handler = {
    get: (target, key, list) => lookUp(target, key) ?? Reflect.get(target, key, list),
    has: (target, key) => key in target || lookUp(target, key) !== undefined,
    ownKeys: (target) => [...Object.keys(itemsOf(elementOf(target))), ...Reflect.ownKeys(target)],
    getOwnPropertyDescriptor(target, key) {
      const value = lookUp(target, key);
      return value === undefined
        ? Reflect.getOwnPropertyDescriptor(target, key)
        : { value, enumerable: true, configurable: true };
    },
  };
  return (/** @type {Rec} */ element) => {
    const target = Object.create(Class.prototype);
    const list = new Proxy(target, handler);
    for (const key of [target, list]) elements.set(key, element);
    return list;
  };
}

/**
 * Gives a class `length`, `item` and iteration.
 * @param {Function} Class
 * @param {boolean} iterable Whether it has `forEach` and its kin too.
 * @param {(list: object) => number} sizeOf
 */
function defineList(Class, iterable, sizeOf) {
  const { forEach, keys, values, entries } = Array.prototype;
  const members = {
    get length() {
      return sizeOf(this);
    },
    /** @param {number} index */
    item(index) {
      return /** @type {any} */ (this)[index >>> 0] ?? null;
    },
    [Symbol.iterator]: values,
    /** @this {any} @param {number} depth @param {object} options @param {Function} inspect */
    [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
      return `${Class.name}(${this.length}) ${inspect([...this], { ...options, depth })}`;
    },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
  if (iterable) Object.assign(Class.prototype, { forEach, keys, values, entries });
  defineInterface(Class);
}

module.exports = { listOver, elementOf, defineList };
