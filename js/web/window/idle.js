// requestIdleCallback.
const { now } = require('native:host');
const { post, DOM, IDLE } = require('native:schedule');
const { choose, freeTime, postAfter, IDLE_PUT_OFF } = require('native:web_loop');
const { defineInterface, dictionary, INTERNAL, refuseScripts } = require('../../webapi/interface.js');

const MAX_PERIOD_MS = 50;

class IdleDeadline {
  #end;
  #late;

  /** @param {unknown} key @param {number} end @param {boolean} late */
  constructor(key, end, late) {
    refuseScripts(key);
    this.#end = end;
    this.#late = late;
  }
  get didTimeout() {
    return this.#late;
  }
  timeRemaining() {
    return Math.max(0, this.#end - now());
  }
}

defineInterface(IdleDeadline);

/** In the order of their ids. @type {Map<number, {callback: Function, timeout?: Scheduled}>} */
const requests = new Map();
let lastId = 0;
/** An idle period serves the requests made before it began, until its end. */
let period = { newest: 0, end: 0 };
/** The task that serves the next request. @type {Scheduled | undefined} */
let task;

/** @param {number} id */
function take(id) {
  const request = requests.get(id);
  requests.delete(id);
  request?.timeout?.close();
  if (!requests.size) task = void task?.close();
  return request?.callback;
}

function serve() {
  task = undefined;
  const [id] = requests.keys();
  if (id > period.newest || now() >= period.end) {
    period = { newest: lastId, end: now() + Math.min(MAX_PERIOD_MS, freeTime()) };
  }
  try {
    take(id)?.call(globalThis, new IdleDeadline(INTERNAL, period.end, false));
  } finally {
    schedule();
  }
}

/** A callback that asks again waits for the next period, so that it does not spin the loop. */
function schedule() {
  if (task || !requests.size) return;
  const [id] = requests.keys();
  const wait = id <= period.newest ? 0 : choose(IDLE_PUT_OFF) ? MAX_PERIOD_MS : period.end - now();
  task = wait > 0 ? postAfter(IDLE, wait, serve) : post(IDLE, serve);
}

/** @param {unknown} callback @param {unknown} [options] */
function requestIdleCallback(callback, options = undefined) {
  if (typeof callback !== 'function')
    throw new TypeError("requestIdleCallback: the callback is not of type 'Function'.");
  const id = ++lastId;
  const delay = dictionary(options, 'options').timeout >>> 0;
  const expire = () => take(id)?.call(globalThis, new IdleDeadline(INTERNAL, 0, true));
  requests.set(id, { callback, timeout: delay ? postAfter(DOM, delay, expire) : undefined });
  schedule();
  return id;
}

/** @param {any} id */
function cancelIdleCallback(id) {
  take(id >>> 0);
}

module.exports = { IdleDeadline, requestIdleCallback, cancelIdleCallback };
