// Every file call is written once, as a plan of steps. Here it gets its three forms.
const { bound, nextTick } = require('native:schedule');
const { perform, simulated, submit } = require('native:fs');

/** @typedef {import('./arguments.js').Plan} Plan */
/** @typedef {(...args: any[]) => Plan} Call Its `this` is 'promise' in that form. */

const errors = () => require('../../format/errors.js');

/** The names of the calls, after the file that has them, which loads when one is first made. @type {[() => any, string][]} */
const SOURCES = [
  [
    () => require('./contents.js'),
    'appendFile close copyFile fdatasync fsync ftruncate open read readFile readv truncate write writeFile writev',
  ],
  [
    () => require('./entries.js'),
    'access chmod chown fchmod fchown fstat futimes lchown link lstat lutimes nativeRealpath readlink realpath rename stat statfs symlink unlink utimes',
  ],
  [() => require('./folders.js').calls, 'mkdir mkdtemp opendir readdir rm rmdir'],
  [() => require('./copy.js'), 'cp'],
  [() => require('./glob.js').calls, 'glob'],
];

/** @type {Record<string, () => Call>} */
const loaders = {};
for (const [load, names] of SOURCES) for (const name of names.split(' ')) loaders[name] = () => load()[name];

/** These return a count and the caller's buffer: to a callback as two arguments, and from the Sync form the count alone. */
const COUNTING = ['read', 'readv', 'write', 'writev'];

/** @param {Plan} plan */
function runNow(plan) {
  let turn = plan.next();
  while (!turn.done) {
    if (!Array.isArray(turn.value)) throw require('../stream/errors.js').badReturn('boolean', 'filter', turn.value);
    turn = plan.next(perform(turn.value));
  }
  return turn.value;
}

/** No script is on the stack of a call that failed later, and as in Node it shows nothing. @param {any} error */
function withoutOurFrames(error) {
  if (error?.syscall && typeof error.stack === 'string') error.stack = error.stack.replace(/\n {4}at .*/g, '');
  return error;
}

let joinsSteps = simulated;

/** A watcher hears of a call's steps before its callback, so they stay apart for one. @param {boolean} apart */
function keepStepsApart(apart) {
  joinsSteps = simulated && !apart;
}

/** @typedef {(error: unknown, value?: any) => void} Done */

/**
 * No closure here refers to itself, so a call's result is freed as soon as it is dropped.
 * @param {Plan} plan @param {Done} done @param {any} step
 */
function follow(plan, done, step) {
  const next = (/** @type {unknown} */ result) => advance(plan, done, result);
  if (Array.isArray(step)) submit(/** @type {FileStep} */ (step), next);
  else step.then(next, done);
}

/** @param {Plan} plan @param {Done} done @param {unknown} result */
function advance(plan, done, result) {
  let turn;
  try {
    turn = plan.next(result);
    // Every request multiplies the schedules to explore, so there a whole call is one, unless the search splits it.
    while (joinsSteps && !turn.done && Array.isArray(turn.value) && !require('native:explorer').pause(turn.value[1]))
      turn = plan.next(perform(/** @type {FileStep} */ (turn.value)));
    if (!turn.done) return follow(plan, done, turn.value);
  } catch (error) {
    return done(withoutOurFrames(error));
  }
  done(null, turn.value);
}

/**
 * Throws what the plan throws before its first step. `done` is called from the loop, or from a tick if it takes no step.
 * @param {Plan} plan
 * @param {Done} done
 */
function runLater(plan, done) {
  const first = plan.next();
  if (first.done) nextTick(done, null, first.value);
  else follow(plan, done, first.value);
}

/** @param {Plan} plan @returns {Promise<any>} */
const later = (plan) =>
  new Promise((resolve, reject) => runLater(plan, (error, value) => (error ? reject(error) : resolve(value))));

/** @template {Function} F @param {F} fn @param {string} value */
const named = (fn, value) => Object.defineProperty(fn, 'name', { value });

/** @param {string} name */
function syncForm(name) {
  const counts = COUNTING.includes(name);
  /** @type {Call} */
  let call;
  return named((/** @type {unknown[]} */ ...args) => {
    try {
      const value = runNow((call ??= loaders[name]()).apply(undefined, args));
      return counts ? (value.bytesRead ?? value.bytesWritten) : value;
    } catch (error) {
      // A plan's own frames would crowd the script's out of the stack.
      if (/** @type {any} */ (error)?.errno < 0) /** @type {any} */ (Error).captureStackTrace(error);
      throw error;
    }
  }, `${name}Sync`);
}

/** @param {string} name @returns {(...args: unknown[]) => Promise<any>} */
function promiseForm(name) {
  /** @type {Call} */
  let call;
  /** @param {unknown[]} args */
  const form = (...args) =>
    new Promise((resolve, reject) => {
      runLater((call ??= loaders[name]()).apply('promise', args), (error, value) =>
        error ? reject(error) : resolve(value),
      );
    });
  return named(form, name);
}

/** @param {string} name */
function callbackForm(name) {
  const counts = COUNTING.includes(name);
  /** @type {Call} */
  let call;
  /** @param {any[]} args */
  function form(...args) {
    while (args.length > 1 && args[args.length - 1] === undefined) args.pop();
    if (name === 'close' && args.length < 2) args[1] = (/** @type {unknown} */ error) => error && raise(error);
    const given = args.pop();
    if (typeof given !== 'function') {
      // A fault in the other arguments is named first. No step is taken.
      loaders[name]()(...args, given).next();
      throw errors().invalidArgType('cb', 'function', args.length ? given : undefined);
    }
    const callback = bound(given);
    try {
      runLater((call ??= loaders[name]()).apply(undefined, args), (error, value) => {
        if (counts)
          callback(error, value?.bytesRead ?? value?.bytesWritten ?? 0, value?.buffer ?? value?.buffers ?? args[1]);
        else if (value === undefined) callback(error);
        else callback(error, value);
      });
    } catch (error) {
      if (/** @type {Error} */ (error)?.name !== 'AbortError') throw error;
      nextTick(given, error);
    }
  }
  if (counts) Reflect.set(form, Symbol.for('nodejs.util.promisify.custom'), promiseForm(name));
  return named(form, name);
}

/** @param {unknown} error */
function raise(error) {
  throw error;
}

module.exports = { callbackForm, keepStepsApart, later, named, names: Object.keys(loaders), promiseForm, syncForm };
