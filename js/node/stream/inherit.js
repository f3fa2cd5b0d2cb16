// Classes made of plain functions, which libraries may still call as `Readable.call(this)`.

/** @typedef {Record<PropertyKey, (this: any, ...args: any[]) => any>} Methods */

/**
 * @param {object} target
 * @param {Record<string, (self: any) => unknown>} getters
 * @param {Record<string, (self: any, value: any) => unknown>} [setters]
 */
function defineAccessors(target, getters, setters = {}) {
  for (const name of Object.keys(getters)) {
    const [read, write] = [getters[name], setters[name]];
    Object.defineProperty(target, name, {
      configurable: true,
      get() {
        return read(this);
      },
      set:
        write &&
        /** @this {object} @param {unknown} value */
        function (value) {
          write(this, value);
        },
    });
  }
}

/**
 * @param {Function} Child
 * @param {Function} Parent
 * @param {Methods} methods
 * @returns {any} The child, which is now a class.
 */
function inherit(Child, Parent, methods) {
  Object.setPrototypeOf(Child, Parent);
  Object.assign(Object.setPrototypeOf(Child.prototype, Parent.prototype), methods);
  return Child;
}

/** shared/language.js defines it, where the types do not see it. @type {symbol} */
const asyncDispose = Reflect.get(Symbol, 'asyncDispose');

module.exports = { asyncDispose, defineAccessors, inherit };
