// node:timers/promises
const native = require('native:node_timers');

/** @typedef {{signal?: any, ref?: boolean}} Options */

/** Some programs replace the global with a library's. */
const Promise = /** @type {PromiseConstructor} */ ((async () => {})().constructor);

const NO_OPTIONS = Object.freeze({});
const errors = () => require('../../../format/errors.js');

/** @param {unknown} delay @param {Options} options */
function check(delay, options) {
  if (options === NO_OPTIONS && (delay === undefined || typeof delay === 'number')) return;
  const validate = require('../../../format/validate.js');
  if (delay !== undefined) validate.validateNumber(delay, 'delay');
  validate.validateObject(options, 'options');
  validate.validateAbortSignal(options.signal, 'options.signal');
  if (options.ref !== undefined) validate.validateBoolean(options.ref, 'options.ref');
  validate.throwIfAborted(options.signal);
}

/** Returns what stops listening. @param {any} signal @param {() => void} listener @returns {() => void} */
const onAbort = (signal, listener) =>
  require('../../events/waiting.js').addAbortListener(signal, listener)[/** @type {any} */ (Symbol).dispose];

/**
 * @param {(resolve: (value: unknown) => void) => Scheduled} schedule
 * @param {unknown} delay
 * @param {Options} options
 */
function wait(schedule, delay, options) {
  try {
    check(delay, options);
  } catch (error) {
    return Promise.reject(error);
  }
  const { signal, ref = true } = options;
  let stopListening = () => {};
  const promise = new Promise((resolve, reject) => {
    const scheduled = schedule(resolve);
    if (!ref) scheduled.unref();
    if (!signal) return;
    stopListening = onAbort(signal, () => {
      if (/** @type {any} */ (scheduled)._destroyed) return;
      scheduled.close();
      reject(errors().abortError(signal.reason));
    });
  });
  // With a signal, Node's promise settles five jobs later. So does this one.
  return signal ? promise.then().finally(stopListening).then() : promise;
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
const setTimeout = (delay, value, options = NO_OPTIONS) =>
  wait((resolve) => native.setTimeout(resolve, delay, value), delay, options);

/** @param {unknown} [value] @param {Options} [options] */
const setImmediate = (value, options = NO_OPTIONS) =>
  wait((resolve) => native.setImmediate(resolve, value), undefined, options);

/**
 * Yields once for every beat, also for those that passed while the consumer was busy.
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options = NO_OPTIONS) {
  check(delay, options);
  const { signal, ref = true } = options;
  let beats = 0;
  /** @type {((outcome?: unknown) => void) | undefined} */
  let wake;
  const interval = native.setInterval(() => {
    beats++;
    wake?.();
    wake = undefined;
  }, delay);
  if (!ref) interval.unref();
  const abort = () => {
    interval.close();
    wake?.(Promise.reject(errors().abortError(signal.reason)));
    wake = undefined;
  };
  const stopListening = signal && onAbort(signal, abort);
  try {
    while (!signal?.aborted) {
      if (!beats) await new Promise((resolve) => (wake = resolve));
      for (; beats > 0; beats--) yield value;
    }
    throw errors().abortError(signal.reason);
  } finally {
    interval.close();
    stopListening?.();
  }
}

class Scheduler {
  constructor() {
    throw errors().illegalConstructor();
  }

  yield() {
    if (this !== scheduler) throw errors().invalidThis('Scheduler');
    return setImmediate();
  }

  /** @param {number} [delay] @param {Options} [options] */
  wait(delay, options) {
    if (this !== scheduler) throw errors().invalidThis('Scheduler');
    return setTimeout(delay, undefined, options);
  }
}

const scheduler = Object.create(Scheduler.prototype);

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
