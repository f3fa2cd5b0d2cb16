// How `util.inspect` shows a stream, whose state no getter gives.

/**
 * @template T
 * @param {{prototype: T, name: string}} Class
 * @param {(object: T) => object} fieldsOf
 */
function showFields(Class, fieldsOf) {
  Object.defineProperty(Class.prototype, Symbol.for('nodejs.util.inspect.custom'), {
    /** @this {T} @param {number} depth @param {any} options @param {Function} inspect */
    value(depth, options, inspect) {
      if (depth < 0) return `[${Class.name}]`;
      return `${Class.name} ${inspect(fieldsOf(this), { ...options, depth })}`;
    },
    writable: true,
    configurable: true,
  });
}

module.exports = { showFields };
