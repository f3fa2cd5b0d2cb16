// One test or suite: calls its functions, and gives it the errors of whatever they started.
const host = require('native:host');
const schedule = require('native:schedule');
const timers = require('native:node_timers');
const { stillUnhandled } = require('../../host/rejections.js');
const report = require('./report.js');

/** Those with a function under way, the latest last. @type {Case[]} */
const waiting = [];
/** Whose code is running, where that is known. @type {Case | undefined} */
let owner;
/** Whose callback has just thrown. @type {Case | undefined} */
let thrower;
/** @type {WeakMap<Promise<unknown>, Case | undefined>} */
const rejecters = new WeakMap();
let watching = false;

class Case {
  /** Only the first counts. @type {unknown[]} */
  errors = [];
  ended = false;
  /** Stops waiting for the function that is under way. @type {(() => void) | undefined} */
  interrupt;

  /** @param {string} name @param {Case} [parent] */
  constructor(name, parent) {
    this.name = name;
    /** @type {string} */
    this.title = parent?.title ? `${parent.title} > ${name}` : name;
  }

  get label() {
    return this.title || 'outside any test';
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.ended) report.failed(`${this.label} (after it had ended)`, error);
    else this.errors.push(error);
    this.interrupt?.();
  }

  /**
   * Calls a test's or hook's function, and waits for its promise or its call of `done`. Never rejects.
   * @param {Function} fn
   * @param {unknown} self
   * @param {unknown[]} args One parameter more than these asks for `done`.
   * @param {number} timeout In milliseconds, or Infinity.
   * @returns {Promise<void>}
   */
  perform(fn, self, args, timeout) {
    return new Promise((resolve) => {
      const stop = () => {
        if (this.interrupt !== stop) return;
        this.interrupt = undefined;
        this.limit(Infinity);
        waiting.splice(waiting.indexOf(this), 1);
        resolve();
      };
      /** What a function does after it was given up on is no news. @param {unknown} error */
      const fail = (error) => this.interrupt === stop && this.fail(error);
      let calls = 0;
      /** @param {unknown} [error] */
      const done = (error) => {
        if (calls++) this.fail(new Error('done() was called more than once'));
        else if (error) fail(error);
        else Promise.resolve().then(stop);
      };
      this.interrupt = stop;
      waiting.push(this);
      this.limit(timeout);
      switchTo(this);
      try {
        const wantsDone = fn.length > args.length;
        const result = Reflect.apply(fn, self, wantsDone ? [...args, done] : args);
        if (!wantsDone) Promise.resolve(result).then(stop, fail);
        else if (typeof result?.then === 'function') {
          result.then(undefined, () => {});
          fail('it takes a done callback and also returns a promise');
        }
      } catch (error) {
        fail(error);
      }
    });
  }

  /** @type {Scheduled | undefined} */
  #timer;

  /** Gives the function that is under way this long from now. @param {number} timeout */
  limit(timeout) {
    this.#timer?.close();
    if (this.interrupt && timeout < 2 ** 31) {
      this.#timer = timers.setTimeout(() => this.fail(`timed out after ${timeout} ms`), timeout);
    }
  }
}

/** Rejections are reported only after a drain, by when the next test may have begun. @param {Case | undefined} next */
function switchTo(next) {
  if (next === owner) return;
  for (const promise of stillUnhandled()) if (!rejecters.has(promise)) rejecters.set(promise, owner);
  owner = next;
}

const returnToRunningTest = () => switchTo(waiting.at(-1));

/** @param {Function} callback */
function bindToOwner(callback) {
  const its = owner;
  if (!its || callback === returnToRunningTest) return callback;
  /** @this {unknown} @param {unknown[]} args */
  return function (...args) {
    switchTo(its);
    // The promise jobs that follow are its own too.
    if (its !== waiting.at(-1)) host.queueMicrotask(() => schedule.nextTick(returnToRunningTest));
    thrower = its;
    const result = Reflect.apply(callback, this, args);
    thrower = undefined;
    return result;
  };
}

/** What a suite's hook started serves the running test. @param {Case | undefined} suspect @param {unknown} error */
function blame(suspect, error) {
  const culprit = suspect?.ended || suspect?.interrupt ? suspect : (waiting.at(-1) ?? suspect);
  if (culprit) culprit.fail(error);
  else report.failed('outside any test', error);
}

function giveUpOnLatest() {
  if (!waiting.length) return;
  // From a callback, so that the loop comes here again if the next test is stuck too.
  schedule.post(schedule.TIMER, () => waiting.at(-1)?.fail('it never finished: nothing is left that could end it'));
}

/** Takes over the process's errors and its ending, once there is a test. */
function watchProcess(failsOnRejection = true) {
  if (watching) return;
  watching = true;
  require('../binders.js').addBinder(bindToOwner);
  require('../lib/process.js')
    .on('uncaughtException', (/** @type {unknown} */ error) => {
      const suspect = thrower;
      thrower = undefined;
      blame(suspect, error);
    })
    .on('unhandledRejection', (/** @type {unknown} */ reason, /** @type {Promise<unknown>} */ promise) =>
      failsOnRejection
        ? blame(rejecters.has(promise) ? rejecters.get(promise) : owner, reason)
        : report.note(`unhandled rejection: ${report.summarize(reason)}`),
    )
    .on('beforeExit', giveUpOnLatest)
    .on('exit', () => {
      for (const each of waiting) report.failed(each.label, 'the process exited before it finished');
      report.finish();
    });
}

const currentOwner = () => owner;

module.exports = { Case, currentOwner, switchTo, watchProcess };
