const { now } = require('native:host');
const { defineInterface, dictionary, needArguments } = require('../interface.js');
const { platform } = require('./platform.js');
const { showAs } = require('./show.js');

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/**
 * @typedef {object} State
 * @property {string} type
 * @property {boolean} bubbles
 * @property {boolean} cancelable
 * @property {boolean} composed
 * @property {number} time
 * @property {boolean} initialized
 * @property {boolean} trusted
 * @property {boolean} cancelled
 * @property {boolean} stopped
 * @property {boolean} stoppedAtOnce
 * @property {boolean} passive Whether the running listener is.
 * @property {number} phase
 * @property {any} target
 * @property {any} currentTarget
 * @property {any[] | null} path From the target outward, while it is being dispatched.
 * @property {Record<string, any>} fields Those of its kind. Events may share them, so they are replaced and never changed.
 */

const NO_FIELDS = Object.freeze({});

/** @type {(event: Event) => State} */
let stateOf;
/** @type {(value: unknown) => value is Event} */
let isEvent;

/** @param {State} state */
function cancel(state) {
  if (state.cancelable && !state.passive) state.cancelled = true;
}

class Event {
  /** @type {State} */
  #state;

  static {
    stateOf = (event) => event.#state;
    isEvent = (value) => typeof value === 'object' && value !== null && #state in value;
  }

  /** @param {string} type @param {any} [init] */
  constructor(type, init = undefined) {
    if (type === undefined) needArguments(arguments.length, 1, 'Event');
    type = `${type}`;
    const { bubbles, cancelable, composed } = dictionary(init, 'options');
    this.#state = {
      type,
      bubbles: !!bubbles,
      cancelable: !!cancelable,
      composed: !!composed,
      time: now(),
      initialized: true,
      trusted: false,
      cancelled: false,
      stopped: false,
      stoppedAtOnce: false,
      passive: false,
      phase: 0,
      target: null,
      currentTarget: null,
      path: null,
      fields: NO_FIELDS,
    };
    if (platform.ownTrust) Object.defineProperty(this, 'isTrusted', ownTrust);
  }

  get type() {
    return this.#state.type;
  }
  get target() {
    return this.#state.target;
  }
  get srcElement() {
    return this.#state.target;
  }
  get currentTarget() {
    return this.#state.currentTarget;
  }
  get eventPhase() {
    return this.#state.phase;
  }
  get bubbles() {
    return this.#state.bubbles;
  }
  get cancelable() {
    return this.#state.cancelable;
  }
  get composed() {
    return this.#state.composed;
  }
  get isTrusted() {
    return this.#state.trusted;
  }
  get timeStamp() {
    return this.#state.time;
  }
  get defaultPrevented() {
    return this.#state.cancelled;
  }
  get returnValue() {
    return !this.#state.cancelled;
  }
  set returnValue(value) {
    if (!value) cancel(this.#state);
  }
  get cancelBubble() {
    return this.#state.stopped;
  }
  set cancelBubble(value) {
    if (value) this.#state.stopped = true;
  }

  composedPath() {
    return this.#state.path?.slice() ?? [];
  }
  preventDefault() {
    cancel(this.#state);
  }
  stopPropagation() {
    this.#state.stopped = true;
  }
  stopImmediatePropagation() {
    this.#state.stopped = this.#state.stoppedAtOnce = true;
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    needArguments(arguments.length, 1, 'initEvent');
    const state = this.#state;
    if (state.path) return;
    Object.assign(state, { type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable, target: null });
    state.initialized = true;
    state.trusted = state.cancelled = state.stopped = state.stoppedAtOnce = false;
  }
}

defineInterface(Event, PHASES);
showAs(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);
const ownTrust = { ...Object.getOwnPropertyDescriptor(Event.prototype, 'isTrusted'), configurable: false };

/**
 * A kind of event that adds read-only fields.
 * @param {string} name
 * @param {any} Base
 * @param {Record<string, (value: any) => unknown>} converters Each gets what the script gave, or undefined.
 * @param {string[]} [legacy] The fields that its `init…` method takes, if it has one.
 * @returns {new (type: string, init?: any) => Event & Record<string, any>}
 */
function defineEvent(name, Base, converters, legacy) {
  const keys = Object.keys(converters);
  /** Its base's too. @type {Record<string, any> | undefined} */
  let defaults;
  /** @type {object | undefined} */
  let baseDefaults;
  const Kind = {
    [name]: class extends Base {
      /** @param {string} type @param {any} [init] */
      constructor(type, init = undefined) {
        if (type === undefined) needArguments(arguments.length, 1, name);
        super(type, init);
        const state = stateOf(/** @type {any} */ (this));
        baseDefaults ??= stateOf(new Base('')).fields;
        defaults ??= { ...baseDefaults, ...Object.fromEntries(keys.map((key) => [key, converters[key](undefined)])) };
        let fields = state.fields === baseDefaults ? defaults : { ...defaults, ...state.fields };
        for (let i = 0; init && i < keys.length; i++) {
          const value = init[keys[i]];
          if (value === undefined) continue;
          if (fields === defaults) fields = { ...defaults };
          fields[keys[i]] = converters[keys[i]](value);
        }
        state.fields = fields;
      }
    },
  }[name];
  for (const key of keys) {
    Object.defineProperty(Kind.prototype, key, {
      get() {
        return stateOf(this).fields[key];
      },
      configurable: true,
    });
  }
  if (legacy) {
    /** @this {Event} @param {string} type @param {any[]} rest */
    Kind.prototype[`init${name}`] = function (type, ...rest) {
      needArguments(arguments.length, 1, `init${name}`);
      const state = stateOf(this);
      if (state.path) return;
      const fields = (state.fields = { ...state.fields });
      Event.prototype.initEvent.call(this, type, rest[0], rest[1]);
      legacy.forEach((key, i) => (fields[key] = converters[key] ? converters[key](rest[i + 2]) : rest[i + 2]));
    };
  }
  defineInterface(Kind);
  return /** @type {any} */ (Kind);
}

/**
 * Returns a maker of events that are all alike, which reads `init` only once.
 * @param {ReturnType<typeof defineEvent>} Kind @param {string} type @param {object} init
 */
function preset(Kind, type, init) {
  const { fields } = stateOf(new Kind(type, init));
  const values = [type, init];
  return () => {
    const event = Reflect.construct(Event, values, Kind);
    stateOf(event).fields = fields;
    return event;
  };
}

/** Converters for `defineEvent`. @satisfies {Record<string, (value: any) => unknown>} */
const field = {
  any: (value) => value,
  nullable: (value = null) => value,
  flag: (value) => !!value,
  text: (value = '') => `${value}`,
  number: (value = 0) => +value,
  integer: (value) => value | 0,
  count: (value) => value >>> 0,
};

const CustomEvent = defineEvent('CustomEvent', Event, { detail: field.nullable }, ['detail']);

module.exports = { Event, CustomEvent, defineEvent, preset, field, stateOf, isEvent, cancel, PHASES };
