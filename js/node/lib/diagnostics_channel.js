// node:diagnostics_channel. Libraries open their channels as they load. Of our own modules, only http publishes.
const { nextTick } = require('native:schedule');
const { invalidArgType } = require('../../format/errors.js');
const { validateFunction } = require('../../format/validate.js');

/** @typedef {string | symbol} Name */
/** @typedef {(message: any, name: Name) => void} Subscriber */
/** @typedef {{result?: unknown, error?: unknown}} Context */

/** @param {unknown} error */
const throwLater = (error) =>
  nextTick(() => {
    throw error;
  });

class Channel {
  /** @type {Map<any, (message: unknown) => unknown>} */
  #stores = new Map();
  /** Replaced, never changed, so that one may leave while a message goes round. @type {Subscriber[]} */
  #subscribers = [];
  /** Of both. Publishers ask at every message, and the answer is nearly always none. */
  #count = 0;

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#count > 0;
  }

  /** @param {Subscriber} subscriber */
  subscribe(subscriber) {
    validateFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
    this.#count++;
  }

  /** @param {Subscriber} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index < 0) return false;
    this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#count--;
    return true;
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /** @param {any} store An AsyncLocalStorage. @param {(message: unknown) => unknown} [transform] */
  bindStore(store, transform = (message) => message) {
    if (!this.#stores.has(store)) this.#count++;
    this.#stores.set(store, transform);
  }

  /** @param {unknown} store */
  unbindStore(store) {
    if (this.#stores.has(store)) this.#count--;
    return this.#stores.delete(store);
  }

  /** @param {unknown} message @param {Function} fn @param {unknown} self @param {unknown[]} args */
  runStores(message, fn, self, ...args) {
    let run = () => {
      this.publish(message);
      return Reflect.apply(fn, self, args);
    };
    for (const [store, transform] of this.#stores) {
      const inner = run;
      run = () => {
        let value;
        try {
          value = transform(message);
        } catch (error) {
          throwLater(error);
          return inner();
        }
        return store.run(value, inner);
      };
    }
    return run();
  }
}

/** @type {Map<Name, Channel>} */
const channels = new Map();

/** @param {Name} name */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') throw invalidArgType('channel', ['string', 'symbol'], name);
  if (!channels.has(name)) channels.set(name, new Channel(name));
  return /** @type {Channel} */ (channels.get(name));
}

const STAGES = /** @type {const} */ (['start', 'end', 'asyncStart', 'asyncEnd', 'error']);

class TracingChannel {
  /** @param {string | Record<string, Channel>} given A name, or a channel for each stage. */
  constructor(given) {
    /** @param {string} stage */
    const channelOf = (stage) => (typeof given === 'string' ? channel(`tracing:${given}:${stage}`) : given[stage]);
    this.start = channelOf('start');
    this.end = channelOf('end');
    this.asyncStart = channelOf('asyncStart');
    this.asyncEnd = channelOf('asyncEnd');
    this.error = channelOf('error');
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  /** @param {Record<string, Subscriber>} handlers */
  subscribe(handlers) {
    for (const stage of STAGES) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  /** @param {Record<string, Subscriber>} handlers */
  unsubscribe(handlers) {
    return STAGES.map((stage) => !handlers[stage] || this[stage].unsubscribe(handlers[stage])).every(Boolean);
  }

  /** @param {Context} context @param {unknown} error */
  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  /** @param {Context} context @param {() => unknown} run */
  #around(context, run) {
    this.start.publish(context);
    try {
      return run();
    } catch (error) {
      this.#fail(context, error);
      throw error;
    } finally {
      this.end.publish(context);
    }
  }

  /** @param {Context} context @param {boolean} failed @param {unknown} outcome @param {() => unknown} resume */
  #settle(context, failed, outcome, resume) {
    if (failed) this.#fail(context, outcome);
    else context.result = outcome;
    this.asyncStart.publish(context);
    try {
      return resume();
    } finally {
      this.asyncEnd.publish(context);
    }
  }

  /** @param {Function} fn @param {Context} context @param {unknown} self @param {unknown[]} args */
  traceSync(fn, context = {}, self = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, self, args);
    return this.#around(context, () => (context.result = Reflect.apply(fn, self, args)));
  }

  /** @param {Function} fn @param {Context} context @param {unknown} self @param {unknown[]} args */
  tracePromise(fn, context = {}, self = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, self, args);
    return this.#around(context, () =>
      Promise.resolve(Reflect.apply(fn, self, args)).then(
        (result) => this.#settle(context, false, result, () => result),
        (error) => this.#settle(context, true, error, () => Promise.reject(error)),
      ),
    );
  }

  /** @param {Function} fn @param {number} position @param {Context} context @param {unknown} self @param {any[]} args */
  traceCallback(fn, position = -1, context = {}, self = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, self, args);
    const callback = args.at(position);
    validateFunction(callback, 'callback');
    const settle = this.#settle.bind(this, context);
    /** @this {unknown} @param {unknown[]} results */
    function traced(...results) {
      const [error, result] = results;
      return settle(Boolean(error), error || result, () => Reflect.apply(callback, this, results));
    }
    return this.#around(context, () => Reflect.apply(fn, self, args.with(position, traced)));
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (/** @type {Name} */ name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (/** @type {Name} */ name, /** @type {Subscriber} */ subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (/** @type {Name} */ name, /** @type {Subscriber} */ subscriber) =>
    channel(name).unsubscribe(subscriber),
  tracingChannel: (/** @type {string | Record<string, Channel>} */ given) => new TracingChannel(given),
};
