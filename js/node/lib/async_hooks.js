// node:async_hooks. The async context is a map from each storage to its store, which the engine's jobs and the
// host's callbacks carry. A change makes a new map, so that those who hold the old one are not affected.
const { context, swapContext } = require('native:schedule');
const errors = () => require('../../format/errors.js');
const { validateFunction, validateObject, validateString } = require('../../format/validate.js');

const { apply } = Reflect;

let lastId = 1;

class AsyncResource {
  #id = ++lastId;
  #trigger;
  #context = context();

  /** @param {string} type @param {number | {triggerAsyncId?: number}} [options] */
  constructor(type, options = {}) {
    validateString(type, 'type');
    const trigger = typeof options === 'number' ? options : (options.triggerAsyncId ?? 0);
    if (!Number.isSafeInteger(trigger) || trigger < -1) {
      throw errors().codedError(RangeError, 'ERR_INVALID_ASYNC_ID', `Invalid triggerAsyncId value: ${trigger}`);
    }
    this.#trigger = trigger;
  }

  /** @param {Function} fn @param {string} [type] @param {unknown} [self] */
  static bind(fn, type, self) {
    return new AsyncResource(type || 'bound').bind(fn, self);
  }

  /** @param {Function} fn @param {unknown} [self] */
  bind(fn, self) {
    validateFunction(fn, 'fn');
    const resource = this;
    /** @this {unknown} @param {unknown[]} args */
    function bound(...args) {
      return resource.runInAsyncScope(fn, self === undefined ? this : self, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  /** @param {Function} fn @param {unknown} self @param {unknown[]} args */
  runInAsyncScope(fn, self, ...args) {
    const outer = swapContext(this.#context);
    try {
      return apply(fn, self, args);
    } finally {
      swapContext(outer);
    }
  }

  asyncId() {
    return this.#id;
  }

  triggerAsyncId() {
    return this.#trigger;
  }

  /** Only a hook from `createHook` could hear of this. */
  emitDestroy() {
    return this;
  }
}

/** What `withScope` returns. */
class RunScope {
  /** @type {(() => void) | undefined} */
  #restore;

  /** @param {() => void} restore */
  constructor(restore) {
    this.#restore = restore;
  }

  dispose() {
    this.#restore?.();
    this.#restore = undefined;
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}

class AsyncLocalStorage {
  #fallback;
  #name;

  /** @param {{defaultValue?: unknown, name?: string}} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    this.#fallback = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  get name() {
    return this.#name;
  }

  /** @param {Function} fn */
  static bind(fn) {
    return AsyncResource.bind(fn);
  }

  static snapshot() {
    return AsyncResource.bind((/** @type {Function} */ fn, /** @type {unknown[]} */ ...args) => fn(...args));
  }

  getStore() {
    const stores = context();
    return stores?.has(this) ? stores.get(this) : this.#fallback;
  }

  /** @param {unknown} store */
  enterWith(store) {
    swapContext(new Map(context()).set(this, store));
  }

  /** As in Node, this reaches the callbacks that were scheduled in the current context too. */
  disable() {
    context()?.delete(this);
  }

  /** @param {unknown} store @param {Function} fn @param {unknown[]} args */
  run(store, fn, ...args) {
    const outer = this.getStore();
    const changes = !Object.is(store, outer);
    if (changes) this.enterWith(store);
    try {
      return apply(fn, null, args);
    } finally {
      // Only this storage goes back: what `fn` entered in another one stays.
      if (changes) this.enterWith(outer);
    }
  }

  /** @param {Function} fn @param {unknown[]} args */
  exit(fn, ...args) {
    return this.run(undefined, fn, ...args);
  }

  /** @param {unknown} store */
  withScope(store) {
    const outer = this.getStore();
    this.enterWith(store);
    return new RunScope(() => this.enterWith(outer));
  }
}

module.exports = { AsyncLocalStorage, AsyncResource };
