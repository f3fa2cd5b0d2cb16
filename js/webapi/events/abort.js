const { defineInterface, INTERNAL, refuseScripts } = require('../interface.js');
const { WeakList } = require('../weak-list.js');
const { Event } = require('./event.js');
const { platform } = require('./platform.js');
const { showAs } = require('./show.js');
const { EventTarget, defineHandlers, run, LISTENERS_CHANGED } = require('./target.js');

/** @typedef {{whenAborted(reason: unknown): void, signal?: AbortSignal}} Dependent */
/**
 * @typedef {object} State
 * @property {boolean} aborted
 * @property {unknown} reason
 * @property {Set<() => void>} [steps] Ours, which come before any listener.
 * @property {InstanceType<typeof WeakList<Dependent>>} [dependents] As do these.
 * @property {InstanceType<typeof WeakList<AbortSignal>>} [followers] The signals that `any` made of it.
 * @property {Set<AbortSignal>} [awaited] Those of them with a listener or a step, which it keeps alive.
 * @property {Set<AbortSignal>} [sources] If `any` made it.
 * @property {Scheduled & {kept?: AbortSignal}} [timer] If `timeout` made it.
 * @property {boolean} heard Whether it has a listener.
 */

/** @type {(signal: AbortSignal) => State} */
let stateOf;
/** @type {(value: unknown) => value is AbortSignal} */
let isAbortSignal;

/** @param {string} message @param {string} name */
const exception = (message, name) => new (require('../dom-exception.js').DOMException)(message, name);
const aborted = () => exception(platform.abortMessage, 'AbortError');

/** @param {AbortSignal} signal @param {unknown} reason @param {boolean} [fromTask] */
function abort(signal, reason, fromTask = false) {
  if (stateOf(signal).aborted) return;
  const signals = [signal, ...(stateOf(signal).followers?.members() ?? [])].filter((each) => !stateOf(each).aborted);
  for (const each of signals) {
    Object.assign(stateOf(each), { aborted: true, reason });
    updateSources(each);
  }
  for (const each of signals) {
    const state = stateOf(each);
    for (const dependent of state.dependents?.members() ?? []) dependent.whenAborted(reason);
    for (const step of state.steps ?? []) step();
    state.steps = state.dependents = state.followers = state.timer = undefined;
    run(each, new Event('abort'), true, fromTask);
  }
}

/** Most timeouts outlast their signal, and then have nothing to do. @param {WeakRef<AbortSignal>} weak */
const expiryOf = (weak) => () => {
  const signal = weak.deref();
  if (signal) abort(signal, exception(platform.timeoutMessage, 'TimeoutError'), true);
};

/**
 * A timeout keeps its signal alive only while something waits for it, and a page only while someone would hear of it.
 * @param {AbortSignal} signal
 */
function holdTimer(signal) {
  const { timer, heard, steps, awaited } = stateOf(signal);
  if (!timer) return;
  timer.kept = heard || steps?.size || awaited?.size ? signal : undefined;
  if (platform.awaitsTimeouts && (heard || [...(awaited ?? [])].some((follower) => stateOf(follower).heard)))
    timer.ref();
  else timer.unref();
}

/** Tells what would abort a signal whether anything waits for it. @param {AbortSignal} signal */
function updateSources(signal) {
  holdTimer(signal);
  const { sources, aborted, heard, steps } = stateOf(signal);
  for (const source of sources ?? []) {
    const state = stateOf(source);
    if (!aborted && (heard || steps?.size)) (state.awaited ??= new Set()).add(signal);
    else state.awaited?.delete(signal);
    holdTimer(source);
  }
}

class AbortSignal extends EventTarget {
  /** @type {State} */
  #state = { aborted: false, reason: undefined, heard: false };

  static {
    stateOf = (signal) => signal.#state;
    isAbortSignal = (value) => typeof value === 'object' && value !== null && #state in value;
  }

  /** @param {unknown} [key] */
  constructor(key = undefined) {
    refuseScripts(key);
    super();
  }

  get aborted() {
    return this.#state.aborted;
  }
  /** @returns {any} */
  get reason() {
    return this.#state.reason;
  }
  throwIfAborted() {
    if (this.#state.aborted) throw this.#state.reason;
  }

  /** @param {string} type @param {number} count */
  [LISTENERS_CHANGED](type, count) {
    if (type !== 'abort') return;
    this.#state.heard = count > 0;
    updateSources(this);
  }

  /** @param {unknown} [reason] */
  static abort(reason = aborted()) {
    const signal = new AbortSignal(INTERNAL);
    Object.assign(signal.#state, { aborted: true, reason });
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    const signal = new AbortSignal(INTERNAL);
    const expire = expiryOf(new WeakRef(signal));
    signal.#state.timer = require('native:schedule').after(platform.timeoutDelay(delay), expire).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    const given = Object(signals) === signals && Symbol.iterator in signals ? [...signals] : undefined;
    if (!given?.every(isAbortSignal)) throw require('../../format/errors.js').invalidArgType('signals', 'AbortSignal[]', signals);
    const signal = new AbortSignal(INTERNAL);
    const first = given.find((each) => each.#state.aborted);
    if (first) {
      Object.assign(signal.#state, { aborted: true, reason: first.#state.reason });
      return signal;
    }
    signal.#state.sources = new Set(given.flatMap((each) => [...(each.#state.sources ?? [each])]));
    for (const source of signal.#state.sources) (source.#state.followers ??= new WeakList()).add(signal);
    return signal;
  }
}

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} [reason] */
  abort(reason = aborted()) {
    abort(this.#signal, reason);
  }
}

defineHandlers(AbortSignal.prototype, ['abort']);
defineInterface(AbortSignal);
defineInterface(AbortController);
showAs(AbortSignal, ['aborted']);
showAs(AbortController, ['signal']);

/**
 * Runs `step` when the signal aborts, before its listeners. Returns a function that cancels this.
 * @param {AbortSignal} signal
 * @param {() => void} step
 */
function onAbort(signal, step) {
  const steps = (stateOf(signal).steps ??= new Set());
  steps.add(step);
  updateSources(signal);
  return () => {
    steps.delete(step);
    updateSources(signal);
  };
}

/**
 * For what has no moment at which to cancel a step: it is told of the abort if it is still alive then.
 * @param {AbortSignal} signal
 * @param {Dependent} dependent
 */
function dependOn(signal, dependent) {
  dependent.signal = signal; // which its sources may hold only weakly
  (stateOf(signal).dependents ??= new WeakList()).add(dependent);
}

module.exports = { AbortController, AbortSignal, dependOn, isAbortSignal, onAbort };
