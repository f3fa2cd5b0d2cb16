// How `util.inspect` shows objects that keep their state in getters.

/**
 * @param {Function} Class
 * @param {string[] | ((object: any) => object)} keys Or a function that gives the fields.
 */
function showAs(Class, keys) {
  Object.defineProperty(Class.prototype, Symbol.for('nodejs.util.inspect.custom'), {
    /** @this {any} @param {number} depth @param {any} options @param {Function} inspect */
    value(depth, options, inspect) {
      const { name } = this.constructor;
      if (depth < 0) return `[${name}]`;
      const fields = typeof keys === 'function' ? keys(this) : Object.fromEntries(keys.map((key) => [key, this[key]]));
      return `${name} ${inspect(fields, { ...options, depth })}`;
    },
    writable: true,
    configurable: true,
  });
}

module.exports = { showAs };
