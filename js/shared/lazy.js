// Properties whose value is made on first use, so that unused APIs cost nothing.

/**
 * @param {object} target
 * @param {Record<PropertyKey, () => unknown>} makers
 * @param {boolean} [enumerable]
 */
function defineLazily(target, makers, enumerable = false) {
  for (const key of Reflect.ownKeys(makers)) {
    /** @param {unknown} value */
    const set = (value) => {
      Reflect.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
      return value;
    };
    Object.defineProperty(target, key, { get: () => set(makers[key]()), set, enumerable, configurable: true });
  }
}

module.exports = { defineLazily };
