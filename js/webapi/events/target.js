// Listeners, and the one dispatch algorithm: for a lone target and for a path through a tree.
const { defineInterface, needArguments } = require('../interface.js');
const { isEvent, stateOf, PHASES } = require('./event.js');
const { platform } = require('./platform.js');
const { showAs } = require('./show.js');

const { NONE, CAPTURING_PHASE, AT_TARGET, BUBBLING_PHASE } = PHASES;

/** @typedef {import('./event.js').Event} Event */
/**
 * @typedef {object} Listener
 * @property {unknown} key What tells it from the others of its type.
 * @property {number} serial
 * @property {any} callback
 * @property {boolean} [capture]
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {() => unknown} [compile] Makes a handler's callback when it is first needed.
 * @property {() => void} [forget] Lets go of its signal.
 */
/** By type, then by key, in the order of their adding. @typedef {Map<string, Map<unknown, Listener>>} Table */

/**
 * A target in a tree has this function. It gets `(target, state, fromTask)` before any listener gets the event, and
 * returns `{path, done}`: the targets from itself outward, and what to call after them.
 */
const ROUTE = Symbol('route');
/** A target with this method is told `(type, count)` when its listeners of a type change. */
const LISTENERS_CHANGED = Symbol('listeners changed');

/** The key of the listener that stands for an `on…` property. */
const HANDLER = Symbol('handler');
/** A callback is its own key, unless it captures. @type {WeakMap<object, object>} */
const capturingKeys = new WeakMap();
/** The types that any listener has ever captured. @type {Set<string>} */
const captured = new Set();

let lastSerial = 0;
/** @type {Event | undefined} */
let current;

/**
 * A target gains its table with its first listener: no constructor runs on a node, or on the global object.
 * @type {WeakMap<object, Table>}
 */
const tables = new WeakMap();

/** @param {object} target @param {string} type */
const listenersFor = (target, type) => tables.get(target)?.get(type);

/** @type {(value: unknown) => boolean} */
let isEventTarget;

/** @param {unknown} self A method's `this`. @returns {object} */
function targetOf(self) {
  if (self == null || self === globalThis) return globalThis;
  if (isEventTarget(self)) return self;
  throw Object.assign(new TypeError('Illegal invocation'), { code: 'ERR_INVALID_THIS' });
}

/** @param {object} callback @param {unknown} capture */
function keyOf(callback, capture) {
  if (!capture) return callback;
  if (!capturingKeys.has(callback)) capturingKeys.set(callback, {});
  return capturingKeys.get(callback);
}

/** @param {any} target @param {string} type @param {Listener} listener */
function add(target, type, listener) {
  let table = tables.get(target);
  if (!table) tables.set(target, (table = new Map()));
  let listeners = table.get(type);
  if (!listeners) table.set(type, (listeners = new Map()));
  listeners.set(listener.key, listener);
  target[LISTENERS_CHANGED]?.(type, listeners.size);
}

/** @param {any} target @param {string} type @param {unknown} key */
function remove(target, type, key) {
  const listeners = listenersFor(target, type);
  const listener = listeners?.get(key);
  if (!listeners || !listener) return;
  listeners.delete(key);
  if (!listeners.size) tables.get(target)?.delete(type);
  listener.forget?.();
  target[LISTENERS_CHANGED]?.(type, listeners.size);
}

/** @param {unknown} callback */
function checkCallback(callback) {
  if (callback == null || Object(callback) === callback) return;
  throw require('../../format/errors.js').invalidArgType('listener', 'EventListener', callback);
}

class EventTarget {
  #constructed = true;

  static {
    isEventTarget = (value) =>
      typeof value === 'object' && value !== null && (#constructed in value || platform.isNode(value));
  }

  /** @param {string} type @param {any} callback @param {any} [options] */
  addEventListener(type, callback, options = undefined) {
    needArguments(arguments.length, 2, 'addEventListener');
    const target = targetOf(this);
    type = `${type}`;
    checkCallback(callback);
    const { capture, once, passive, signal } =
      Object(options) === options ? options : { capture: options, once: false, passive: undefined, signal: undefined };
    if (signal !== undefined && !require('./abort.js').isAbortSignal(signal)) {
      throw require('../../format/errors.js').invalidArgType('options.signal', 'AbortSignal', signal);
    }
    if (callback == null || signal?.aborted) return;
    const key = keyOf(callback, capture);
    if (listenersFor(target, type)?.has(key)) return;
    if (capture) captured.add(type);
    /** @type {Listener} */
    const listener = {
      key,
      serial: ++lastSerial,
      callback,
      capture: !!capture,
      once: !!once,
      passive: passive === undefined ? platform.passive(target, type) : !!passive,
    };
    if (signal) listener.forget = require('./abort.js').onAbort(signal, () => remove(target, type, key));
    add(target, type, listener);
  }

  /** @param {string} type @param {any} callback @param {any} [options] */
  removeEventListener(type, callback, options = undefined) {
    needArguments(arguments.length, 2, 'removeEventListener');
    const target = targetOf(this);
    type = `${type}`;
    checkCallback(callback);
    const capture = Object(options) === options ? options.capture : options;
    if (callback != null) remove(target, type, keyOf(callback, capture));
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    needArguments(arguments.length, 1, 'dispatchEvent');
    if (!isEvent(event)) throw require('../../format/errors.js').invalidArgType('event', 'Event', event);
    const state = stateOf(event);
    if (state.path || !state.initialized) throw platform.busy(state.type);
    return run(targetOf(this), event, false, false);
  }
}

defineInterface(EventTarget);
showAs(EventTarget, []);

/** @param {Listener} listener A handler's. */
function handlerOf(listener) {
  const { compile } = listener;
  if (compile) {
    listener.compile = undefined;
    listener.callback = compile();
  }
  return listener.callback;
}

/** @param {Listener} listener @param {object} target @param {Event} event */
function call(listener, target, event) {
  const isHandler = listener.key === HANDLER;
  const callback = isHandler ? handlerOf(listener) : listener.callback;
  if (isHandler) return typeof callback === 'function' ? platform.handle(callback, target, event) : undefined;
  if (typeof callback === 'function') return Reflect.apply(callback, target, [event]);
  return callback.handleEvent(event);
}

/**
 * Calls one target's listeners, but not those that are added meanwhile.
 * @param {Map<unknown, Listener>} listeners
 * @param {object} target
 * @param {Event} event
 * @param {number} phase
 * @param {boolean | undefined} skipped Capturing listeners, the others, or none.
 * @param {boolean} fromTask
 */
function visit(listeners, target, event, phase, skipped, fromTask) {
  const state = stateOf(event);
  const newest = lastSerial;
  const outer = current;
  state.phase = phase;
  state.currentTarget = target;
  current = event;
  for (const listener of listeners.values()) {
    if (listener.serial > newest || state.stoppedAtOnce) break;
    if (!!listener.capture === skipped) continue;
    if (listener.once) remove(target, state.type, listener.key);
    state.passive = !!listener.passive;
    try {
      const result = call(listener, target, event);
      if (result !== undefined) platform.returned(result);
    } catch (error) {
      platform.threw(error);
    }
    if (fromTask) platform.emptied();
    state.passive = false;
  }
  current = outer;
}

/**
 * @param {any} target
 * @param {Event} event
 * @param {boolean} trusted
 * @param {boolean} fromTask Whether no script is on the stack.
 * @param {object} [shownAs] What the event calls its target, if not `target`.
 * @returns {boolean} False if it was cancelled.
 */
function run(target, event, trusted, fromTask, shownAs = target) {
  const state = stateOf(event);
  state.trusted = trusted;
  state.target = shownAs;
  const { type } = state;
  const route = target[ROUTE]?.(target, state, fromTask);
  const path = (state.path = route ? route.path : [target]);
  try {
    for (let i = route && captured.has(type) ? path.length - 1 : -1; i >= 0 && !state.stopped; i--) {
      const listeners = listenersFor(path[i], type);
      if (listeners) visit(listeners, path[i], event, i ? CAPTURING_PHASE : AT_TARGET, false, fromTask);
    }
    for (let i = 0, end = state.bubbles ? path.length : 1; i < end && !state.stopped; i++) {
      const listeners = listenersFor(path[i], type);
      if (listeners) visit(listeners, path[i], event, i ? BUBBLING_PHASE : AT_TARGET, route && true, fromTask);
    }
  } finally {
    state.phase = NONE;
    state.path = state.currentTarget = null;
    state.stopped = state.stoppedAtOnce = false;
  }
  route?.done?.();
  return !state.cancelled;
}

/**
 * A trusted event from a task, with the mode's checkpoints. Returns false if it was cancelled.
 * @param {object} target
 * @param {Event} event
 */
const fire = (target, event) => run(target, event, true, true);

/**
 * A trusted event on the caller's stack. Returns false if it was cancelled.
 * @param {object} target
 * @param {Event} event
 */
const dispatch = (target, event) => run(target, event, true, false);

/** @param {object} target @param {string} type */
const findHandler = (target, type) => listenersFor(target, type)?.get(HANDLER);

/** @param {object} target @param {string} type */
function getHandler(target, type) {
  const listener = findHandler(target, type);
  return listener ? handlerOf(listener) : null;
}

/**
 * A handler keeps its place among the listeners until it is cleared.
 * @param {object} target
 * @param {string} type
 * @param {unknown} value
 * @param {() => unknown} [compile] In place of a value.
 */
function setHandler(target, type, value, compile) {
  const listener = findHandler(target, type);
  if (!compile && Object(value) !== value) {
    remove(target, type, HANDLER);
  } else if (listener) {
    Object.assign(listener, { callback: value, compile });
  } else {
    add(target, type, { key: HANDLER, serial: ++lastSerial, callback: value, compile });
  }
}

/**
 * Defines an `on…` property for each type.
 * @param {object} prototype
 * @param {string[]} types
 * @param {(object: any) => object} [holderOf] Whose handler it is, if not the object's own.
 */
function defineHandlers(prototype, types, holderOf = targetOf) {
  for (const type of types) {
    Object.defineProperty(prototype, `on${type}`, {
      get() {
        return getHandler(holderOf(this), type);
      },
      set(value) {
        setHandler(holderOf(this), type, value);
      },
      enumerable: true,
      configurable: true,
    });
  }
}

/** The callbacks that listen for a type, handlers included. @param {object} target @param {string} type */
const listenersOf = (target, type) =>
  Array.from(listenersFor(target, type)?.values() ?? [], ({ callback }) => callback);

/** The event whose listener is running. */
const currentEvent = () => current;

module.exports = {
  EventTarget,
  fire,
  dispatch,
  run,
  defineHandlers,
  setHandler,
  listenersOf,
  currentEvent,
  ROUTE,
  LISTENERS_CHANGED,
};
