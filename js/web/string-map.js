// Objects whose own properties are strings kept elsewhere: `dataset` and `localStorage`.

/**
 * @param {Function} Class
 * @param {{keys(): Iterable<string>, get(key: string): string | null | undefined, set(key: string, value: string): unknown, delete(key: string): unknown}} store
 */
function stringMap(Class, store) {
  /** @param {string | symbol} key */
  const read = (key) => (typeof key === 'string' ? (store.get(key) ?? undefined) : undefined);
  /** @type {(target: object, key: string | symbol, value: unknown) => boolean} */
  const set = (target, key, value) => {
    if (typeof key === 'symbol') return Reflect.set(target, key, value);
    store.set(key, `${value}`);
    return true;
  };
  /** @param {object} target @param {string | symbol} key */
  const shown = (target, key) =>
    (Object.hasOwn(Class.prototype, key) ? undefined : read(key)) ?? Reflect.get(target, key, map);
  /** @type {any} */
  const map = new Proxy(Object.create(Class.prototype), {
    get: shown,
    set,
    has: (target, key) => key in target || read(key) !== undefined,
    defineProperty: (target, key, { value }) => set(target, key, value),
    deleteProperty(_target, key) {
      if (typeof key === 'string') store.delete(key);
      return true;
    },
    ownKeys: () => [...store.keys()],
    getOwnPropertyDescriptor(_target, key) {
      const value = read(key);
      return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true };
    },
  });
  return map;
}

/** Makes the console show such an object's entries. @param {Function} Class */
function showEntries(Class) {
  /** @this {object} @param {number} _depth @param {object} options @param {Function} inspect */
  Class.prototype[Symbol.for('nodejs.util.inspect.custom')] = function (_depth, options, inspect) {
    return `${Class.name} ${inspect({ ...this }, options)}`;
  };
}

module.exports = { stringMap, showEntries };
