// What readable and writable streams share.
const errors = require('../../format/errors.js');

/** @typedef {{promise: Promise<any>, resolve(value?: any): void, reject(error: any): void}} Deferred */
/** @typedef {{mark: number, size: (chunk: any) => number}} Strategy */

const ignore = () => {};
const ONE = () => 1;
const NOTHING = Promise.resolve();
const { bind } = Function.prototype;

/** @returns {Deferred} */
const defer = () => Promise.withResolvers();

/** A promise that a stream offers, such as `closed`. Nobody need handle its rejection. */
class Latch {
  #deferred = defer();
  #settled = false;

  get promise() {
    return this.#deferred.promise;
  }

  resolve() {
    this.#settled = true;
    this.#deferred.resolve();
  }

  /** If it has settled, it gets a new promise. @param {unknown} error */
  reject(error) {
    if (this.#settled) this.reset();
    this.#settled = true;
    this.promise.catch(ignore);
    this.#deferred.reject(error);
  }

  /** @param {unknown} error */
  rejectIfPending(error) {
    if (!this.#settled) this.reject(error);
  }

  reset() {
    this.#deferred = defer();
    this.#settled = false;
  }
}

/** First in, first out, in constant time. @template T */
class Queue {
  /** @type {T[]} */
  #items = [];
  #head = 0;
  length = 0;

  get first() {
    return this.#items[this.#head];
  }

  /** @param {T} item */
  push(item) {
    this.#items.push(item);
    this.length++;
  }

  shift() {
    const item = this.#items[this.#head];
    this.#items[this.#head++] = /** @type {any} */ (undefined);
    if (!--this.length) this.#items.length = this.#head = 0;
    else if (this.#head > 1024 && this.#head > this.length) {
      this.#items = this.#items.slice(this.#head);
      this.#head = 0;
    }
    return item;
  }

  takeAll() {
    const items = this.#items.slice(this.#head);
    this.#items.length = this.#head = this.length = 0;
    return items;
  }
}

/** Chunks and the sum of their sizes. */
class SizedQueue {
  /** @type {Queue<{chunk: any, size: number}>} */
  entries = new Queue();
  total = 0;

  /** @param {unknown} chunk @param {number} size */
  push(chunk, size) {
    size = +size;
    if (!(size >= 0 && size < Infinity)) throw errors.invalidArgValue('size', size, undefined, RangeError);
    this.entries.push({ chunk, size });
    this.total += size;
  }

  shift() {
    const { chunk, size } = this.entries.shift();
    this.total = Math.max(0, this.total - size);
    return chunk;
  }

  clear() {
    this.entries.takeAll();
    this.total = 0;
  }
}

/** @param {string} message @param {ErrorConstructor} [Base] */
const invalidState = (message, Base = TypeError) =>
  errors.codedError(Base, 'ERR_INVALID_STATE', `Invalid state: ${message}`);

/**
 * One of a script's optional callbacks, bound to its object.
 * @param {any} owner
 * @param {string} ownerName
 * @param {string} key
 * @returns {((...args: any[]) => any) | undefined}
 */
function method(owner, ownerName, key) {
  const callback = owner[key];
  if (callback === undefined) return undefined;
  if (typeof callback !== 'function') throw errors.invalidArgType(`${ownerName}.${key}`, 'Function', callback);
  return Reflect.apply(bind, callback, [owner]);
}

/**
 * Calls an optional callback, and gives its outcome as a promise.
 * @param {((...args: any[]) => any) | undefined} callback
 * @param {any[]} args
 * @returns {Promise<any>}
 */
function attempt(callback, ...args) {
  try {
    const result = callback?.(...args);
    return result === undefined ? NOTHING : new Promise((resolve) => resolve(result));
  } catch (error) {
    return Promise.reject(error);
  }
}

/**
 * Runs a method that rejects where others throw.
 * @param {() => Promise<any>} body
 */
function rejecting(body) {
  try {
    return body();
  } catch (error) {
    return Promise.reject(error);
  }
}

/**
 * @param {any} strategy
 * @param {number} usualMark
 * @returns {Strategy}
 */
function readStrategy(strategy, usualMark) {
  const { highWaterMark = usualMark, size = ONE } = require('../interface.js').dictionary(strategy, 'strategy');
  const mark = +highWaterMark;
  if (typeof size !== 'function') throw errors.invalidArgType('strategy.size', 'Function', size);
  if (!(mark >= 0)) throw errors.invalidArgValue('strategy.highWaterMark', highWaterMark, undefined, RangeError);
  return { mark, size };
}

/** @param {unknown} value @param {string} name */
function needObject(value, name) {
  if (Object(value) !== value) throw errors.invalidArgType(name, 'Object', value);
}

module.exports = {
  Latch,
  ONE,
  Queue,
  SizedQueue,
  attempt,
  defer,
  ignore,
  invalidState,
  method,
  needObject,
  readStrategy,
  rejecting,
};
