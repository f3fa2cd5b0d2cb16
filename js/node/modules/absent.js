// Stands in for a part of Node that we lack, so that a library which only mentions it still loads.

/** What `await`, bundlers and serializers probe any value for. */
const PROBED = new Set(['then', '__esModule', 'toJSON', 'inspect']);

/**
 * It can be taken apart and extended. Calling it, or using it as a value, throws an error that names it.
 * @param {string} name Such as `node:http`.
 * @returns {any}
 */
function absent(name) {
  const refuse = () => {
    throw require('../../shared/errors.js').unsupported(name);
  };
  const target = function () {
    refuse();
  };
  Object.defineProperties(target, { name: { value: name }, [Symbol.toPrimitive]: { value: refuse } });
  /** @type {Map<string, unknown>} */
  const members = new Map();
  return new Proxy(target, {
    get(_, key) {
      if (typeof key === 'symbol' || key in target || PROBED.has(key)) return Reflect.get(target, key);
      if (!members.has(key)) members.set(key, absent(`${name}.${key}`));
      return members.get(key);
    },
  });
}

module.exports = { absent };
