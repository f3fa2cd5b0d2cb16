// node:async_hooks. The engine has no promise hooks, so no context can follow a callback. What is here
// serves libraries that bind their callbacks in case their user has one.
const { validateFunction, validateString } = require('../../shared/validate.js');
const { absent } = require('../modules/absent.js');

let lastId = 1;

class AsyncResource {
  #id = ++lastId;
  #trigger;

  /** @param {string} type @param {number | {triggerAsyncId?: number}} [options] */
  constructor(type, options = {}) {
    validateString(type, 'type');
    this.#trigger = typeof options === 'number' ? options : (options.triggerAsyncId ?? 0);
  }

  /** @param {Function} fn @param {string} [type] @param {unknown} [self] */
  static bind(fn, type, self) {
    return new AsyncResource(type || 'bound').bind(fn, self);
  }

  /** @param {Function} fn @param {unknown} [self] */
  bind(fn, self) {
    validateFunction(fn, 'fn');
    /** @this {unknown} @param {unknown[]} args */
    function bound(...args) {
      return Reflect.apply(fn, self === undefined ? this : self, args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  /** @param {Function} fn @param {unknown} self @param {unknown[]} args */
  runInAsyncScope(fn, self, ...args) {
    return Reflect.apply(fn, self, args);
  }

  asyncId() {
    return this.#id;
  }

  triggerAsyncId() {
    return this.#trigger;
  }

  /** There can be no hook to tell. */
  emitDestroy() {
    return this;
  }
}

module.exports = {
  AsyncResource,
  AsyncLocalStorage: absent('node:async_hooks.AsyncLocalStorage'),
  createHook: absent('node:async_hooks.createHook'),
};
