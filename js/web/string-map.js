// Objects whose own properties are strings kept elsewhere: `dataset` and `localStorage`.

/**
 * @typedef {object} Store
 * @property {() => Iterable<string>} keys
 * @property {(key: string) => string | null | undefined} get
 * @property {(key: string, value: string) => unknown} set
 * @property {(key: string) => unknown} delete
 */

/** @implements {ProxyHandler<object>} */
class Handler {
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }
  /** @param {string | symbol} key */
  #read(key) {
    return typeof key === 'string' ? (this.#store.get(key) ?? undefined) : undefined;
  }

  /** The class's own members come first. @param {object} target @param {string | symbol} key @param {object} map */
  get(target, key, map) {
    const value = Object.hasOwn(Object.getPrototypeOf(target), key) ? undefined : this.#read(key);
    return value ?? Reflect.get(target, key, map);
  }
  /** @param {object} target @param {string | symbol} key @param {unknown} value */
  set(target, key, value) {
    if (typeof key === 'symbol') return Reflect.set(target, key, value);
    this.#store.set(key, `${value}`);
    return true;
  }
  /** @param {object} target @param {string | symbol} key */
  has(target, key) {
    return key in target || this.#read(key) !== undefined;
  }
  /** @param {object} target @param {string | symbol} key @param {PropertyDescriptor} descriptor */
  defineProperty(target, key, { value }) {
    return this.set(target, key, value);
  }
  /** @param {object} _target @param {string | symbol} key */
  deleteProperty(_target, key) {
    if (typeof key === 'string') this.#store.delete(key);
    return true;
  }
  ownKeys() {
    return [...this.#store.keys()];
  }
  /** @param {object} _target @param {string | symbol} key */
  getOwnPropertyDescriptor(_target, key) {
    const value = this.#read(key);
    return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true };
  }
}

/** @param {Function} Class @param {Store} store @returns {any} */
const stringMap = (Class, store) => new Proxy(Object.create(Class.prototype), new Handler(store));

/** Makes the console show such an object's entries. @param {Function} Class */
function showEntries(Class) {
  /** @this {object} @param {number} _depth @param {object} options @param {Function} inspect */
  Class.prototype[Symbol.for('nodejs.util.inspect.custom')] = function (_depth, options, inspect) {
    return `${Class.name} ${inspect({ ...this }, options)}`;
  };
}

module.exports = { stringMap, showEntries };
