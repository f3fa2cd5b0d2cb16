// How `util.inspect` shows objects that keep their state in getters.

/**
 * @param {Function} Class
 * @param {string[]} keys
 */
function showAs(Class, keys) {
  Object.defineProperty(Class.prototype, Symbol.for('nodejs.util.inspect.custom'), {
    /** @this {any} @param {number} depth @param {any} options @param {Function} inspect */
    value(depth, options, inspect) {
      const { name } = this.constructor;
      if (depth < 0) return `[${name}]`;
      const fields = Object.fromEntries(keys.map((key) => [key, this[key]]));
      return `${name} ${inspect(fields, { ...options, depth })}`;
    },
    writable: true,
    configurable: true,
  });
}

module.exports = { showAs };
