// `events.once` and `events.on`: events as a promise and as an async iterator.
const { abortError, invalidArgType } = require('../../format/errors.js');
const {
  throwIfAborted,
  validateAbortSignal,
  validateFunction,
  validateInteger,
  validateObject,
} = require('../../format/validate.js');

/** @typedef {string | symbol} Name */

const asyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

/** @param {any} options */
function liveSignalOf(options) {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  throwIfAborted(signal);
  return signal;
}

/**
 * Listens for what ends a wait badly, and returns the functions that stop listening.
 * @param {any} emitter @param {Name} name @param {any} signal @param {(error: unknown) => void} fail
 */
function watchFailures(emitter, name, signal, fail) {
  const stops = [];
  if (name !== 'error' && typeof emitter.on === 'function') stops.push(listen(emitter, 'error', fail));
  if (signal) stops.push(listen(signal, 'abort', () => fail(abortError(signal.reason))));
  return stops;
}

/**
 * Being async costs the promise jobs that it costs in Node.
 * @param {any} emitter @param {Name} name @param {object} [options]
 * @returns {Promise<any[]>}
 */
async function once(emitter, name, options = {}) {
  const signal = liveSignalOf(options);
  return new Promise((resolve, reject) => {
    /** @param {(outcome: any) => void} settle @param {unknown} outcome */
    const end = (settle, outcome) => {
      for (const stop of stops) stop();
      settle(outcome);
    };
    const stops = [listen(emitter, name, (/** @type {unknown[]} */ ...args) => end(resolve, args), true)];
    stops.push(...watchFailures(emitter, name, signal, (error) => end(reject, error)));
  });
}

/**
 * @param {any} emitter @param {Name} name @param {any} [options]
 * @param {boolean} [firstOnly] Whether to yield an event's first argument, and not the list.
 * @returns {AsyncIterableIterator<any>}
 */
function on(emitter, name, options = {}, firstOnly = false) {
  const signal = liveSignalOf(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(high, 'options.highWaterMark', 1);
  validateInteger(low, 'options.lowWaterMark', 1);

  /** Events that nobody has asked for yet, from `taken` on. @type {unknown[]} */
  let backlog = [];
  let taken = 0;
  /** @type {PromiseWithResolvers<IteratorResult<unknown>>[]} */
  const readers = [];
  /** @type {unknown[]} */
  const failures = [];
  let paused = false;
  let ended = false;

  function end() {
    for (const stop of stops.splice(0)) stop();
    ended = true;
    const result = { value: undefined, done: true };
    for (const reader of readers.splice(0)) reader.resolve(result);
    return Promise.resolve(result);
  }

  /** @param {unknown} error */
  function fail(error) {
    if (readers.length) readers.shift()?.reject(error);
    else failures.push(error);
    end();
  }

  /** @param {unknown} value */
  function receive(value) {
    if (readers.length) {
      readers.shift()?.resolve({ value, done: false });
    } else if (backlog.push(value) - taken > high && !paused) {
      paused = true;
      emitter.pause();
    }
  }

  /** The answer of next() once the backlog is empty. */
  function wait() {
    if (failures.length) return Promise.reject(failures.pop());
    if (ended) return end();
    const reader = Promise.withResolvers();
    readers.push(reader);
    return reader.promise;
  }

  const listener = firstOnly ? receive : (/** @type {unknown[]} */ ...args) => receive(args);
  const stops = [listen(emitter, name, listener), ...watchFailures(emitter, name, signal, fail)];
  for (const closer of options.close ?? []) stops.push(listen(emitter, closer, end));

  const iterator = {
    next() {
      if (taken === backlog.length) return wait();
      const value = backlog[taken++];
      if (taken * 2 >= backlog.length) {
        backlog = backlog.slice(taken);
        taken = 0;
      }
      if (paused && backlog.length - taken < low && !ended) {
        paused = false;
        emitter.resume();
      }
      return Promise.resolve({ value, done: false });
    },
    return: () => end(),
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error)) throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
  };
  return Object.setPrototypeOf(iterator, asyncIteratorPrototype);
}

/**
 * Returns the function that stops listening.
 * @param {any} target @param {Name} name @param {Function} listener @param {boolean} [once]
 */
function listen(target, name, listener, once = false) {
  if (typeof target?.on === 'function') {
    target[once ? 'once' : 'on'](name, listener);
    return () => void target.removeListener(name, listener);
  }
  if (typeof target?.addEventListener !== 'function') throw invalidArgType('emitter', 'EventEmitter', target);
  target.addEventListener(name, listener, { once });
  return () => void target.removeEventListener(name, listener);
}

/** @param {any} signal @param {() => void} listener */
function addAbortListener(signal, listener) {
  validateAbortSignal(signal ?? null, 'signal');
  validateFunction(listener, 'listener');
  if (signal.aborted) require('native:host').queueMicrotask(() => listener());
  const stop = signal.aborted ? () => {} : listen(signal, 'abort', listener, true);
  return { __proto__: null, [/** @type {any} */ (Symbol).dispose]: stop };
}

module.exports = { addAbortListener, once, on };
