// Stands in for a part of Node that we lack, so that a library which only mentions it still loads.

/** What `await` and serializers probe any value for. */
const PROBED = new Set(['then', 'toJSON', 'inspect']);

/**
 * It can be taken apart and extended. Calling it, or using it as a value, throws an error that names it.
 * @param {string} name Such as `node:http`.
 * @returns {any}
 */
function absent(name) {
  const refuse = () => {
    throw require('../../format/errors.js').unsupported(name);
  };
  const standIn = function () {
    refuse();
  };
  Object.defineProperties(standIn, { name: { value: name }, [Symbol.toPrimitive]: { value: refuse } });

  // Compiled `import *` copies a module's own members, unless it has this mark; some keep the prototype.
  /** @type {Map<string, unknown>} */
  const members = new Map().set('__esModule', true).set('default', standIn);
  const anyMember = new Proxy(Object.create(Function.prototype), {
    get(inherited, key) {
      if (typeof key === 'symbol' || key in inherited || PROBED.has(key)) return Reflect.get(inherited, key, standIn);
      if (!members.has(key)) members.set(key, absent(`${name}.${key}`));
      return members.get(key);
    },
  });
  return Object.setPrototypeOf(standIn, anyMember);
}

module.exports = { absent };
