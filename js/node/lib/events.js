// EventEmitter. Libraries read `_events`, so it has Node's shape: a function, or an array of them, by event name.
const { defineLazily } = require('../../host/lazy.js');

/** @typedef {string | symbol} Name */
/** @typedef {((...args: any[]) => any) & {listener?: Function}} Listener */

const errors = () => require('../../format/errors.js');
const validate = () => require('../../format/validate.js');
/** @param {unknown} value @param {object} [options] @returns {string} */
const inspect = (value, options) => require('../../format/inspect/inspect.js').inspect(value, options);

const { apply } = Reflect;
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const CAPTURES = Symbol('kCapture');
/** True where `_events` was made beforehand, as streams do: its keys then stay, and keep their order. */
const KEEPS_KEYS = Symbol('shapeMode');

let defaultMaxListeners = 10;

/** @param {unknown} listener */
function checkListener(listener) {
  if (typeof listener !== 'function') throw errors().invalidArgType('listener', 'function', listener);
}

/** @param {any} emitter */
function forgetAll(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/** @param {any} emitter @param {Name} name */
function forget(emitter, name) {
  emitter._eventsCount--;
  if (emitter[KEEPS_KEYS]) emitter._events[name] = undefined;
  else delete emitter._events[name];
}

/** @param {any} emitter @param {Name} name @returns {Listener[]} */
function listenersOf(emitter, name) {
  const held = emitter._events?.[name];
  return held === undefined ? [] : typeof held === 'function' ? [held] : held.slice();
}

/** @param {any} emitter @returns {number} */
const limitOf = (emitter) => emitter._maxListeners ?? defaultMaxListeners;

/** @param {any} emitter @param {Name} type @param {number} count */
function warnOfLeak(emitter, type, count) {
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(emitter, { depth: -1 })}. MaxListeners is ${limitOf(emitter)}. ` +
      'Use emitter.setMaxListeners() to increase limit',
  );
  // `process` is itself an emitter, so this module cannot require it.
  const { process } = /** @type {any} */ (globalThis);
  process.emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning', emitter, type, count }));
}

/** @param {any} emitter @param {Name} name @param {Listener} listener @param {boolean} first */
function add(emitter, name, listener, first) {
  checkListener(listener);
  if (emitter._events === undefined) forgetAll(emitter);
  if (emitter._events.newListener !== undefined) emitter.emit('newListener', name, listener.listener ?? listener);

  const events = emitter._events;
  let held = events[name];
  if (held === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof held === 'function') held = events[name] = [held];
  if (first) held.unshift(listener);
  else held.push(listener);
  const limit = limitOf(emitter);
  if (limit > 0 && held.length > limit && !held.warned) {
    held.warned = true;
    warnOfLeak(emitter, name, held.length);
  }
  return emitter;
}

/** @param {any} emitter @param {Name} name @param {Listener} listener */
function firstTimeOnly(emitter, name, listener) {
  checkListener(listener);
  let fired = false;
  function wrapper() {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, wrapper);
    return apply(listener, emitter, arguments);
  }
  wrapper.listener = listener;
  return wrapper;
}

/**
 * Sends the rejection of a listener's promise to the emitter.
 * @param {any} emitter @param {any} result @param {Name} name @param {unknown[]} args
 */
function capture(emitter, result, name, args) {
  const deliver = (/** @type {unknown} */ error) => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      emitter[captureRejectionSymbol](error, name, ...args);
      return;
    }
    // Capturing the error listeners' own rejections would never end.
    const captures = emitter[CAPTURES];
    emitter[CAPTURES] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[CAPTURES] = captures;
    }
  };
  try {
    const { then } = result;
    if (typeof then !== 'function') return;
    then.call(result, undefined, (/** @type {unknown} */ error) => require('native:schedule').nextTick(deliver, error));
  } catch (error) {
    emitter.emit('error', error);
  }
}

/** Tells the monitors of an error, and throws it if nothing listens. @param {any} emitter @param {unknown[]} args */
function beforeError(emitter, args) {
  if (emitter._events?.[errorMonitor] !== undefined) emitter.emit(errorMonitor, ...args);
  if (emitter._events?.error !== undefined) return;
  const [context] = args;
  if (context instanceof Error) throw context;
  const error = errors().codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${inspect(context)})`);
  throw Object.assign(error, { context });
}

/**
 * A function and not a class, because old code calls it without `new`.
 * @type {any}
 */
const EventEmitter = /** @this {any} @param {unknown} options */ function EventEmitter(options) {
  /** @type {any} */ (EventEmitter).init.call(this, options);
};

/** @type {Record<PropertyKey, unknown> & ThisType<any>} */
const members = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  /** @param {number} limit */
  setMaxListeners(limit) {
    if (!(typeof limit === 'number' && limit >= 0)) validate().validateNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  },

  getMaxListeners() {
    return limitOf(this);
  },

  /** @param {Name} name @param {unknown[]} args */
  emit(name, ...args) {
    if (name === 'error') beforeError(this, args);
    const held = this._events?.[name];
    if (held === undefined) return false;
    if (typeof held === 'function') {
      const result = apply(held, this, args);
      if (result && this[CAPTURES]) capture(this, result, name, args);
      return true;
    }
    // A listener may add or remove others, which counts from the next event.
    const listeners = held.slice();
    for (let i = 0; i < listeners.length; i++) {
      const result = apply(listeners[i], this, args);
      if (result && this[CAPTURES]) capture(this, result, name, args);
    }
    return true;
  },

  /** @param {Name} name @param {Listener} listener */
  addListener(name, listener) {
    return add(this, name, listener, false);
  },

  /** @param {Name} name @param {Listener} listener */
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },

  /** @param {Name} name @param {Listener} listener */
  once(name, listener) {
    this.on(name, firstTimeOnly(this, name, listener));
    return this;
  },

  /** @param {Name} name @param {Listener} listener */
  prependOnceListener(name, listener) {
    this.prependListener(name, firstTimeOnly(this, name, listener));
    return this;
  },

  /** @param {Name} name @param {Listener} listener */
  removeListener(name, listener) {
    checkListener(listener);
    const events = this._events;
    const held = events?.[name];
    if (held === undefined) return this;
    let removed = listener;
    if (typeof held === 'function') {
      if (held !== listener && held.listener !== listener) return this;
      removed = held.listener ?? listener;
      forget(this, name);
    } else {
      let at = held.length - 1;
      while (at >= 0 && held[at] !== listener && held[at].listener !== listener) at--;
      if (at < 0) return this;
      held.splice(at, 1);
      if (held.length === 1) events[name] = held[0];
    }
    if (events.removeListener !== undefined) this.emit('removeListener', name, removed);
    return this;
  },

  /** @param {Name} name */
  removeAllListeners(name) {
    const events = this._events;
    if (events === undefined) return this;
    const watched = events.removeListener !== undefined;
    if (arguments.length === 0) {
      const names = watched ? Reflect.ownKeys(events).filter((key) => key !== 'removeListener') : [];
      for (const each of names) this.removeAllListeners(each);
      if (watched) this.removeAllListeners('removeListener');
      forgetAll(this);
      this[KEEPS_KEYS] = false;
    } else if (watched) {
      for (const listener of listenersOf(this, name).reverse()) this.removeListener(name, listener);
    } else if (events[name] !== undefined) {
      forget(this, name);
    }
    return this;
  },

  /** @param {Name} name */
  listeners(name) {
    return listenersOf(this, name).map((listener) => listener.listener ?? listener);
  },

  /** @param {Name} name */
  rawListeners(name) {
    return listenersOf(this, name);
  },

  /** @param {Name} name @param {Listener} [listener] */
  listenerCount(name, listener) {
    if (listener != null) {
      return listenersOf(this, name).filter((each) => each === listener || each.listener === listener).length;
    }
    const held = this._events?.[name];
    return held === undefined ? 0 : typeof held === 'function' ? 1 : held.length;
  },

  eventNames() {
    return Reflect.ownKeys(this._events ?? {}).filter((name) => this._events[name] !== undefined);
  },
};

Object.assign(EventEmitter.prototype, members, { on: members.addListener, off: members.removeListener });
Object.defineProperty(EventEmitter.prototype, CAPTURES, { value: false, writable: true });

Object.assign(EventEmitter, {
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol,
  errorMonitor,

  /** @this {any} @param {{captureRejections?: boolean}} [options] */
  init(options) {
    const prepared = this._events !== undefined && this._events !== Object.getPrototypeOf(this)._events;
    if (!prepared) forgetAll(this);
    this._maxListeners ||= undefined;
    this[KEEPS_KEYS] = prepared;
    if (options?.captureRejections) validate().validateBoolean(options.captureRejections, 'options.captureRejections');
    this[CAPTURES] = options?.captureRejections || EventEmitter.prototype[CAPTURES];
  },
});

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => EventEmitter.prototype[CAPTURES],
    set(value) {
      validate().validateBoolean(value, 'EventEmitter.captureRejections');
      EventEmitter.prototype[CAPTURES] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(value) {
      validate().validateNumber(value, 'defaultMaxListeners', 0);
      defaultMaxListeners = value;
    },
  },
});

const waiting = () => require('../events/waiting.js');
const targets = () => require('../events/targets.js');

defineLazily(
  EventEmitter,
  {
    once: () => waiting().once,
    on: () => waiting().on,
    addAbortListener: () => waiting().addAbortListener,
    getEventListeners: () => targets().getEventListeners,
    getMaxListeners: () => targets().getMaxListeners,
    setMaxListeners: () => targets().setMaxListeners,
    listenerCount: () => targets().listenerCount,
    EventEmitterAsyncResource: () => require('../events/async-resource.js').EventEmitterAsyncResource,
  },
  true,
);

module.exports = EventEmitter;
