// Private data about objects whose class is not ours to give a field.

/** Makes `this` of a subclass the given object, which so gets that subclass's fields. */
class Adopter {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/**
 * Like a WeakMap, for values that lead back to their key: the engine's would keep those for ever.
 * @template T
 * @returns {SideTable<T>}
 */
function sideTable() {
  return class Entry extends Adopter {
    /** @type {T | undefined} */
    #value;

    /** @param {any} key */
    static get(key) {
      return Object(key) === key && #value in key ? key.#value : undefined;
    }

    /** @param {object} key @param {T} value */
    static set(key, value) {
      (#value in key ? key : new Entry(key)).#value = value;
    }
  };
}

module.exports = { sideTable };
