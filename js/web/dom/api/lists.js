// Objects that are indexed like arrays, but whose items are looked up at each access.
const { defineInterface } = require('../../../shared/interface.js');

/** @typedef {{size(): number, at(index: number): unknown, named?(name: string): unknown}} Source */

/** @type {WeakMap<object, Source>} */
const sources = new WeakMap();

/** @param {object} list */
function sourceOf(list) {
  const source = sources.get(list);
  if (!source) throw new TypeError('Illegal invocation');
  return source;
}

/** @param {Source} source @param {object} target @param {string | symbol} key */
function lookUp(source, target, key) {
  if (typeof key === 'symbol') return undefined;
  const index = +key >>> 0;
  if (`${index}` === key) return source.at(index) ?? undefined;
  return source.named && !(key in target) ? (source.named(key) ?? undefined) : undefined;
}

/** @param {Function} Class One given to `defineList`. @param {Source} source */
function liveList(Class, source) {
  const list = new Proxy(Object.create(Class.prototype), {
    get: (target, key, receiver) => lookUp(source, target, key) ?? Reflect.get(target, key, receiver),
    has: (target, key) => key in target || lookUp(source, target, key) !== undefined,
    ownKeys: (target) => [
      ...Array.from({ length: source.size() }, (_, index) => `${index}`),
      ...Reflect.ownKeys(target),
    ],
    getOwnPropertyDescriptor(target, key) {
      const value = lookUp(source, target, key);
      return value === undefined
        ? Reflect.getOwnPropertyDescriptor(target, key)
        : { value, enumerable: true, configurable: true };
    },
  });
  sources.set(list, source);
  return list;
}

/**
 * Gives a class `length`, `item` and iteration.
 * @param {Function} Class
 * @param {boolean} iterable Whether it has `forEach` and its kin too.
 */
function defineList(Class, iterable) {
  const { forEach, keys, values, entries } = Array.prototype;
  const members = {
    get length() {
      return sourceOf(this).size();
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

module.exports = { liveList, defineList, sourceOf };
