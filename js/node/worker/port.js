// Node's ports: they are also emitters, start with their first listener, and close in the close phase.
const { CLOSE, VALUE } = require('native:ports');
const { closing } = require('native:schedule');
const { ports } = require('../../webapi/clone/transfer.js');
const { platform: eventPlatform } = require('../../webapi/events/platform.js');
const { Event, CustomEvent } = require('../../webapi/events/event.js');
const { LISTENERS_CHANGED, dispatch, fire, listenersOf } = require('../../webapi/events/target.js');
const { fireMessage } = require('../../webapi/messaging/deliver.js');
const { MessageChannel, MessagePort, handleOf, platform, portFor } = require('../../webapi/messaging/port.js');

/**
 * An event listener that stands for one from `on`, which wants the event's value.
 * @typedef {((event: any) => unknown) & {listener: Function, take(value: unknown): unknown}} Adapter
 */

/**
 * @typedef {object} State
 * @property {Set<string>} types Those that have listeners.
 * @property {Adapter[] | undefined} direct The `message` listeners, if none of them needs an event.
 * @property {number} [limit]
 */

/** @type {WeakMap<object, State>} */
const states = new WeakMap();
/** @type {WeakSet<object>} */
const adapters = new WeakSet();

/** @param {object} port */
const stateOf = (port) => /** @type {State} */ (states.get(port));

/** @param {any} port */
function announceClose(port) {
  closing(() => {
    handleOf(port).close();
    fire(port, new Event('close'));
  });
}

/**
 * @param {State} state
 * @param {Adapter[]} listeners
 * @param {unknown} value
 */
function callDirectly(state, listeners, value) {
  for (let i = 0; i < listeners.length; i++) {
    if (state.direct !== listeners && state.direct && !state.direct.includes(listeners[i])) continue;
    try {
      const result = listeners[i].take(value);
      if (result !== undefined) eventPlatform.returned(result);
    } catch (error) {
      eventPlatform.threw(error);
    }
  }
}

platform.open = (port, handle) => {
  /** @type {State} */
  const state = { types: new Set(), direct: [] };
  states.set(port, state);
  handle.hold();
  handle.listen((kind, data, transferred) => {
    if (kind === VALUE && state.direct) callDirectly(state, state.direct, data);
    else if (kind === CLOSE) platform.close(port, handle);
    else fireMessage(port, kind, data ?? null, transferred);
  });
};

platform.close = (port, handle) => {
  if (!handle.isOpen()) return;
  handle.quit();
  announceClose(port);
};

ports.moved = announceClose;

/**
 * @param {any} port
 * @param {string} type
 * @param {unknown} listener
 * @returns {Adapter | undefined}
 */
const adapterFor = (port, type, listener) =>
  listenersOf(port, type).find((known) => adapters.has(known) && known.listener === listener);

/**
 * @param {any} port
 * @param {string} type
 * @param {Function} listener
 * @param {boolean} once
 */
function addListener(port, type, listener, once) {
  if (typeof listener !== 'function')
    throw require('../../format/errors.js').invalidArgType('listener', 'function', listener);
  if (adapterFor(port, type, listener)) return port;
  /** @type {Adapter} */
  const adapter = (event) =>
    adapter.take(event instanceof CustomEvent ? event.detail : 'data' in event ? event.data : event);
  adapter.listener = listener;
  adapter.take = (value) => {
    if (once) port.removeEventListener(type, adapter);
    return listener.call(port, value);
  };
  adapters.add(adapter);
  port.addEventListener(type, adapter);
  return port;
}

/** @type {Record<PropertyKey, Function> & ThisType<any>} */
const methods = {
  /** @param {string} type @param {number} count */
  [LISTENERS_CHANGED](type, count) {
    const state = stateOf(this);
    const had = state.types.has(type);
    state.types[count ? 'add' : 'delete'](type);
    if (type !== 'message') return;
    const listeners = listenersOf(this, type);
    state.direct = listeners.every((listener) => adapters.has(listener)) ? listeners : undefined;
    if (had && count) return;
    const handle = handleOf(this);
    handle[count ? 'ref' : 'unref']();
    handle[count ? 'start' : 'stop']();
  },
  /** @param {string} type @param {Function} listener */
  on(type, listener) {
    return addListener(this, type, listener, false);
  },
  /** @param {string} type @param {Function} listener */
  once(type, listener) {
    return addListener(this, type, listener, true);
  },
  /** @param {string} type @param {Function} listener */
  off(type, listener) {
    this.removeEventListener(type, adapterFor(this, type, listener) ?? listener);
    return this;
  },
  /** @param {string} [type] */
  removeAllListeners(type) {
    for (const each of type === undefined ? this.eventNames() : [type]) {
      if (`on${each}` in this) this[`on${each}`] = null;
      for (const listener of listenersOf(this, each))
        for (const capture of [false, true]) this.removeEventListener(each, listener, capture);
    }
    return this;
  },
  /** @param {string} type @param {unknown} value */
  emit(type, value) {
    const heard = this.listenerCount(type) > 0;
    const { MessageEvent } = require('../../webapi/events/kinds.js');
    const isMessage = type === 'message' || type === 'messageerror';
    dispatch(this, isMessage ? new MessageEvent(type, { data: value }) : new CustomEvent(type, { detail: value }));
    return heard;
  },
  /** @param {string} type */
  listenerCount(type) {
    return listenersOf(this, type).length;
  },
  eventNames() {
    return [...stateOf(this).types];
  },
  getMaxListeners() {
    return stateOf(this).limit ?? 10;
  },
  /** @param {number} limit */
  setMaxListeners(limit) {
    stateOf(this).limit = limit;
  },
  /** @param {Function} [callback] */
  close(callback) {
    if (typeof callback === 'function') this.once('close', callback);
    platform.close(this, handleOf(this));
  },
  ref() {
    handleOf(this).ref();
  },
  unref() {
    handleOf(this).unref();
  },
  hasRef() {
    return handleOf(this).hasRef();
  },
  /** @param {number} _depth @param {object} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const handle = ports.handleOf(this);
    return handle ? `MessagePort ${inspect({ active: handle.isOpen(), refed: handle.hasRef() }, options)}` : this;
  },
};

Object.assign(MessagePort.prototype, methods, { addListener: methods.on, removeListener: methods.off });

module.exports = { MessageChannel, MessagePort, portFor };
