// scheduler.postTask and scheduler.yield.
const { checkpoint, now } = require('native:host');
const { post, BLOCKING, VISIBLE, BACKGROUND } = require('native:schedule');
const { postAfter } = require('native:web_loop');
const { isAbortSignal, onAbort } = require('../../webapi/events/abort.js');
const { defineInterface, dictionary, INTERNAL, refuseScripts } = require('../../webapi/interface.js');
const { priorities, toPriority } = require('./task-signal.js');

/** @typedef {{priority?: import('./task-signal.js').Priority, signal?: import('../../webapi/events/abort.js').AbortSignal}} Context */
/** @typedef {Set<() => void>} Lane */

/**
 * A continuation outranks the tasks of its priority, which makes more ranks than the loop has
 * sources. So the ranks above and below normal are lanes, and a task of the loop runs whatever is
 * first in its source's best lane.
 * @param {number} source
 * @param {number} count
 */
function lanesOf(source, count) {
  /** @type {Lane[]} */
  const lanes = Array.from({ length: count }, () => new Set());
  function runBest() {
    const lane = lanes.find((each) => each.size);
    const [run] = lane ?? [];
    if (lane?.delete(run)) run();
  }
  return lanes.map((lane) => (/** @type {() => void} */ run) => {
    lane.add(run);
    post(source, runBest);
    return { close: () => lane.delete(run) };
  });
}

const [blockingContinuation, blockingTask, visibleContinuation] = lanesOf(BLOCKING, 3);
const [backgroundContinuation, backgroundTask] = lanesOf(BACKGROUND, 2);
const TASKS = {
  'user-blocking': blockingTask,
  'user-visible': (/** @type {() => void} */ run) => post(VISIBLE, run),
  background: backgroundTask,
};
const CONTINUATIONS = {
  'user-blocking': blockingContinuation,
  'user-visible': visibleContinuation,
  background: backgroundContinuation,
};
const SOURCES = { 'user-blocking': BLOCKING, 'user-visible': VISIBLE, background: BACKGROUND };

/** What `yield` inherits: that of the running task and its microtasks. @type {Context} */
let running = {};

/**
 * @param {typeof TASKS | typeof CONTINUATIONS} queues
 * @param {Context} context
 * @param {number} delay
 * @param {() => unknown} callback
 * @param {(value: unknown) => void} resolve
 * @param {(reason: unknown) => void} reject
 */
function schedule(queues, context, delay, callback, resolve, reject) {
  const { signal } = context;
  if (signal?.aborted) return reject(signal.reason);
  const followed = signal && !context.priority ? priorities.get(signal) : undefined;
  const priority = () => context.priority ?? followed?.priority ?? 'user-visible';

  function run() {
    followed?.moves.delete(move);
    running = context;
    let [settle, outcome] = [resolve, /** @type {unknown} */ (undefined)];
    try {
      outcome = callback();
    } catch (error) {
      [settle, outcome] = [reject, error];
    }
    // The callback's own microtasks come before its promise settles.
    checkpoint();
    forget?.();
    settle(outcome);
    checkpoint();
    running = {};
  }
  function move() {
    queued.close();
    queued = enqueue();
  }
  function enqueue() {
    const left = due - now();
    return left > 0 ? postAfter(SOURCES[priority()], left, run) : queues[priority()](run);
  }

  const due = delay && now() + delay;
  let queued = delay ? postAfter(SOURCES[priority()], delay, run) : queues[priority()](run);
  followed?.moves.add(move);
  const forget =
    signal &&
    onAbort(signal, () => {
      queued.close();
      followed?.moves.delete(move);
      reject(signal.reason);
    });
}

class Scheduler {
  /** @param {unknown} [key] */
  constructor(key = undefined) {
    refuseScripts(key);
  }

  /** @param {() => unknown} callback @param {unknown} [options] */
  postTask(callback, options = undefined) {
    return new Promise((resolve, reject) => {
      const { delay = 0, priority, signal } = dictionary(options, 'options');
      if (typeof callback !== 'function') throw new TypeError('postTask: the callback is not a function.');
      if (!(delay > -1 && delay <= Number.MAX_SAFE_INTEGER))
        throw new TypeError('postTask: the delay is out of range.');
      if (signal !== undefined && !isAbortSignal(signal))
        throw new TypeError('postTask: signal is not an AbortSignal.');
      const context = { priority: priority === undefined ? priority : toPriority(priority), signal };
      schedule(TASKS, context, Math.trunc(delay), callback, resolve, reject);
    });
  }

  yield() {
    return new Promise((resolve, reject) => schedule(CONTINUATIONS, running, 0, () => {}, resolve, reject));
  }
}

defineInterface(Scheduler);

module.exports = { Scheduler, scheduler: new Scheduler(INTERNAL) };
