// Listeners, and the one dispatch algorithm: for a lone target and for a path through a tree.
const { defineInterface, needArguments } = require('../interface.js');
const { isEvent, stateOf, PHASES } = require('./event.js');
const { manners } = require('./manners.js');
const { showAs } = require('./show.js');

/** @typedef {import('./event.js').Event} Event */
/**
 * @typedef {object} Listener
 * @property {any} callback
 * @property {boolean} [capture]
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {boolean} [removed]
 * @property {boolean} [handler] It stands for an `on…` property.
 * @property {() => unknown} [compile] Makes a handler's callback when it is first needed.
 * @property {() => void} [forget] Lets go of its signal.
 */
/** @typedef {Map<string, Listener[]>} Table */

/**
 * A target in a tree has this method. It gets the event before any listener does, and
 * returns `{path, done}`: the targets from itself outward, and what to call after them.
 */
const ROUTE = Symbol('route');
/** A target with this method is told `(type, count)` when its listeners of a type change. */
const LISTENERS_CHANGED = Symbol('listeners changed');

const NO_OPTIONS = { once: false, passive: undefined, signal: undefined };

/** The global object may inherit from EventTarget, but no constructor has run on it. @type {Table} */
const globalTable = new Map();
/** @type {Event | undefined} */
let current;

/** @type {(target: any) => Table | undefined} */
let tableOf;
/** @type {(target: any) => Table} */
let makeTable;
/** @type {(value: unknown) => value is EventTarget} */
let isEventTarget;

/** @param {any} target @param {string} type @param {Listener} listener */
function add(target, type, listener) {
  const table = makeTable(target);
  const listeners = table.get(type);
  if (listeners) listeners.push(listener);
  else table.set(type, [listener]);
  target[LISTENERS_CHANGED]?.(type, listeners?.length ?? 1);
}

/** @param {any} target @param {string} type @param {Listener} listener */
function remove(target, type, listener) {
  const table = makeTable(target);
  const listeners = /** @type {Listener[]} */ (table.get(type));
  listeners.splice(listeners.indexOf(listener), 1);
  if (!listeners.length) table.delete(type);
  listener.removed = true;
  listener.forget?.();
  target[LISTENERS_CHANGED]?.(type, listeners.length);
}

/** @param {object} target @param {string} type @param {unknown} callback @param {boolean} capture */
const find = (target, type, callback, capture) =>
  tableOf(target)
    ?.get(type)
    ?.find((listener) => listener.callback === callback && listener.capture === capture);

/** @param {unknown} callback */
function checkCallback(callback) {
  if (callback == null || Object(callback) === callback) return;
  throw require('../errors.js').invalidArgType('listener', 'EventListener', callback);
}

class EventTarget {
  /** @type {Table | undefined} */
  #table;

  static {
    tableOf = (target) => (target === globalThis ? globalTable : target.#table);
    makeTable = (target) => (target === globalThis ? globalTable : (target.#table ??= new Map()));
    isEventTarget = (value) => typeof value === 'object' && value !== null && #table in value;
  }

  /** @param {string} type @param {any} callback @param {any} [options] */
  addEventListener(type, callback, options = undefined) {
    needArguments(arguments.length, 2, 'addEventListener');
    const target = this ?? globalThis;
    type = `${type}`;
    checkCallback(callback);
    const { capture, once, passive, signal } =
      Object(options) === options ? options : { ...NO_OPTIONS, capture: options };
    if (signal !== undefined && !require('./abort.js').isAbortSignal(signal)) {
      throw require('../errors.js').invalidArgType('options.signal', 'AbortSignal', signal);
    }
    if (callback == null || signal?.aborted || find(target, type, callback, !!capture)) return;
    /** @type {Listener} */
    const listener = {
      callback,
      capture: !!capture,
      once: !!once,
      passive: passive === undefined ? manners.passive(target, type) : !!passive,
    };
    if (signal) listener.forget = require('./abort.js').onAbort(signal, () => remove(target, type, listener));
    add(target, type, listener);
  }

  /** @param {string} type @param {any} callback @param {any} [options] */
  removeEventListener(type, callback, options = undefined) {
    needArguments(arguments.length, 2, 'removeEventListener');
    const target = this ?? globalThis;
    type = `${type}`;
    checkCallback(callback);
    const listener = find(target, type, callback, !!(Object(options) === options ? options.capture : options));
    if (listener) remove(target, type, listener);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    needArguments(arguments.length, 1, 'dispatchEvent');
    if (!isEvent(event)) throw require('../errors.js').invalidArgType('event', 'Event', event);
    const state = stateOf(event);
    if (state.path || !state.initialized) throw manners.busy(state.type);
    return run(this ?? globalThis, event, false, false);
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
  const callback = listener.handler ? handlerOf(listener) : listener.callback;
  if (listener.handler) return typeof callback === 'function' ? manners.handle(callback, target, event) : undefined;
  if (typeof callback === 'function') return Reflect.apply(callback, target, [event]);
  return callback.handleEvent(event);
}

/**
 * Calls one target's listeners.
 * @param {object} target
 * @param {Event} event
 * @param {number} phase
 * @param {boolean | undefined} skipped Capturing listeners, the others, or none.
 * @param {boolean} fromTask
 */
function visit(target, event, phase, skipped, fromTask) {
  const table = tableOf(target);
  if (!table) return;
  const state = stateOf(event);
  const listeners = table.get(state.type)?.slice();
  if (!listeners || state.stopped) return;
  state.phase = phase;
  state.currentTarget = target;
  const outer = current;
  current = event;
  for (let i = 0; i < listeners.length && !state.stoppedAtOnce; i++) {
    const listener = listeners[i];
    if (listener.removed || !!listener.capture === skipped) continue;
    if (listener.once) remove(target, state.type, listener);
    state.passive = !!listener.passive;
    try {
      const result = call(listener, target, event);
      if (result !== undefined) manners.returned(result);
    } catch (error) {
      manners.threw(error);
    }
    if (fromTask) manners.emptied();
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
  const route = target[ROUTE]?.(event, fromTask);
  const path = (state.path = route?.path ?? [target]);
  try {
    if (route) {
      for (let i = path.length - 1; i >= 0; i--) {
        visit(path[i], event, i ? PHASES.CAPTURING_PHASE : PHASES.AT_TARGET, false, fromTask);
      }
      for (let i = 0; i < (state.bubbles ? path.length : 1); i++) {
        visit(path[i], event, i ? PHASES.BUBBLING_PHASE : PHASES.AT_TARGET, true, fromTask);
      }
    } else {
      visit(target, event, PHASES.AT_TARGET, undefined, fromTask);
    }
  } finally {
    state.phase = PHASES.NONE;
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
const findHandler = (target, type) =>
  tableOf(target)
    ?.get(type)
    ?.find((listener) => listener.handler);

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
    if (listener) remove(target, type, listener);
  } else if (listener) {
    Object.assign(listener, { callback: value, compile });
  } else {
    add(target, type, { callback: value, compile, handler: true });
  }
}

/**
 * Defines an `on…` property for each type.
 * @param {object} prototype
 * @param {string[]} types
 * @param {(object: any) => object} [holderOf] Whose handler it is, if not the object's own.
 */
function defineHandlers(prototype, types, holderOf = (object) => object ?? globalThis) {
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
const listenersOf = (target, type) => (tableOf(target)?.get(type) ?? []).map((listener) => listener.callback);

/** The event whose listener is running. */
const currentEvent = () => current;

module.exports = {
  EventTarget,
  isEventTarget,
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
