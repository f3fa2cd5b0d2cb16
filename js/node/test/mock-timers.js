// mock.timers: timers and a date that move only when a test says so.
const { abortError, codedError, invalidArgValue } = require('../../format/errors.js');
const { throwIfAborted, validateAbortSignal, validateArray, validateNumber } = require('../../format/validate.js');
const timers = require('../lib/timers.js');
const promises = require('../lib/timers/promises.js');

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date', 'scheduler.wait', 'AbortSignal.timeout'];
const MAX_DELAY = 2 ** 31 - 1;
/** The delay of an immediate, which comes before any timer. */
const AT_ONCE = -1;

/** @param {string} message */
const invalidState = (message) => codedError(Error, 'ERR_INVALID_STATE', `Invalid state: ${message}`);

/** @param {unknown} time */
function validateTime(time) {
  validateNumber(time, 'time');
  if (!(Number(time) >= 0)) throw invalidArgValue('time', time, 'must be a positive integer');
}

class Timeout {
  #pending;

  /** @param {Set<Timeout>} pending @param {Function} callback @param {number} runAt @param {number} [interval] */
  constructor(pending, callback, runAt, interval) {
    this.#pending = pending.add(this);
    this.callback = callback;
    this.runAt = runAt;
    this.interval = interval;
  }

  hasRef() {
    return true;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }

  /** As in Node, this does not move the deadline. */
  refresh() {
    return this;
  }

  close() {
    this.#pending.delete(this);
    return this;
  }

  [/** @type {any} */ (Symbol).dispose]() {
    this.close();
  }
}

class MockTimers {
  #now = 0;
  /** In the order of their making. @type {Set<Timeout>} */
  #pending = new Set();
  /** Each puts back one function. Absent while the timers are real. @type {(() => void)[] | undefined} */
  #undo;

  /** @param {Function} callback @param {unknown} delay @param {unknown[]} args */
  #start(callback, delay, args, repeats = false) {
    const wait = Number(delay) > MAX_DELAY ? 1 : Number(delay) || 0;
    return new Timeout(this.#pending, () => callback(...args), this.#now + wait, repeats ? wait || 1 : undefined);
  }

  /** @param {unknown} delay @param {unknown} [value] @param {{signal?: any}} [options] */
  #sleep(delay, value, { signal } = {}) {
    return new Promise((resolve, reject) => {
      validateAbortSignal(signal, 'options.signal');
      throwIfAborted(signal);
      const abort = () => (timer.close(), reject(abortError(signal.reason)));
      const timer = this.#start(() => (signal?.removeEventListener('abort', abort), resolve(value)), delay, []);
      signal?.addEventListener('abort', abort, { once: true });
    });
  }

  /** @param {unknown} delay @param {unknown} [value] @param {{signal?: any}} [options] */
  async *#beats(delay, value, { signal } = {}) {
    const emitter = new (require('../lib/events.js'))();
    const beats = require('../lib/events.js').on(emitter, 'beat', { signal });
    const timer = this.#start(() => emitter.emit('beat', value), delay, [], true);
    try {
      for await (const [beat] of beats) yield beat;
    } finally {
      timer.close();
    }
  }

  #fakeDate() {
    const now = () => this.#now;
    return new Proxy(Date, {
      apply: (Real) => new Real(now()).toString(),
      construct: (Real, args, target) => Reflect.construct(Real, args.length ? args : [now()], target),
      get: (Real, key) => (key === 'now' ? now : key === 'isMock' || Reflect.get(Real, key)),
    });
  }

  /** @param {object} object @param {string} key @param {unknown} value */
  #replace(object, key, value) {
    // Reading a member that is made on first use makes it a plain one.
    Reflect.get(object, key);
    const real = Object.getOwnPropertyDescriptor(object, key);
    Object.defineProperty(object, key, { value, configurable: true, writable: true });
    this.#undo?.push(() => (real ? Object.defineProperty(object, key, real) : Reflect.deleteProperty(object, key)));
  }

  /** @param {string} kind @param {Function} start @param {Function} promised */
  #replaceTimer(kind, start, promised) {
    const clear = (/** @type {unknown} */ timer) => void this.#pending.delete(/** @type {Timeout} */ (timer));
    for (const home of [globalThis, timers]) {
      this.#replace(home, `set${kind}`, start);
      this.#replace(home, `clear${kind}`, clear);
    }
    this.#replace(promises, `set${kind}`, promised);
  }

  /** @type {Record<string, () => void>} */
  #fakers = {
    setTimeout: () =>
      this.#replaceTimer(
        'Timeout',
        (/** @type {[Function, unknown]} */ ...[fn, delay, ...args]) => this.#start(fn, delay, args),
        this.#sleep.bind(this),
      ),
    setInterval: () =>
      this.#replaceTimer(
        'Interval',
        (/** @type {[Function, unknown]} */ ...[fn, delay, ...args]) => this.#start(fn, delay, args, true),
        this.#beats.bind(this),
      ),
    setImmediate: () =>
      this.#replaceTimer(
        'Immediate',
        (/** @type {[Function]} */ ...[fn, ...args]) => this.#start(fn, AT_ONCE, args),
        this.#sleep.bind(this, AT_ONCE),
      ),
    Date: () => this.#replace(globalThis, 'Date', this.#fakeDate()),
    'scheduler.wait': () =>
      this.#replace(promises.scheduler, 'wait', (/** @type {[unknown, object]} */ ...[delay, options]) =>
        this.#sleep(delay, undefined, options),
      ),
    'AbortSignal.timeout': () => {
      const { AbortController, AbortSignal } = require('../../webapi/events/abort.js');
      this.#replace(AbortSignal, 'timeout', (/** @type {number} */ delay) => {
        const controller = new AbortController();
        // As in Node, the reason is no TimeoutError.
        this.#start(() => controller.abort(), delay, []);
        return controller.signal;
      });
    },
  };

  /** @param {{apis?: string[], now?: number | Date}} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#undo) throw invalidState('MockTimers is already enabled!');
    validateArray(apis, 'options.apis');
    for (const api of apis) if (!APIS.includes(api)) throw invalidArgValue('options.apis', api, 'is not supported');
    const time = now instanceof Date ? now.getTime() : now;
    validateTime(time);
    this.#now = time;
    this.#undo = [];
    for (const api of apis) this.#fakers[api]();
  }

  #checkEnabled() {
    if (!this.#undo) throw invalidState('You should enable MockTimers first by calling the .enable function');
  }

  #earliest() {
    let first;
    for (const timer of this.#pending) if (!first || timer.runAt < first.runAt) first = timer;
    return first;
  }

  /** As in Node, the date moves all the way before the first callback. */
  tick(time = 1) {
    this.#checkEnabled();
    validateTime(time);
    this.#now += time;
    for (let timer; (timer = this.#earliest()) && timer.runAt <= this.#now;) {
      if (timer.interval === undefined) timer.close();
      else timer.runAt += timer.interval;
      timer.callback();
    }
  }

  runAll() {
    this.#checkEnabled();
    this.tick([...this.#pending].reduce((last, { runAt }) => Math.max(last, runAt), this.#now) - this.#now);
  }

  /** Fires no timer. */
  setTime(time = 0) {
    validateTime(time);
    this.#checkEnabled();
    this.#now = time;
  }

  reset() {
    for (const undo of this.#undo?.reverse() ?? []) undo();
    this.#undo = undefined;
    this.#pending.clear();
  }

  [/** @type {any} */ (Symbol).dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
