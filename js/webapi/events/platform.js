// Where Node and a browser treat events differently. These are Node's; a browser's scope replaces them.

/** @typedef {import('./event.js').Event} Event */

/** @param {unknown} error */
function throwInTick(error) {
  require('native:schedule').nextTick(() => {
    throw error;
  });
}

const platform = {
  /** A listener threw. */
  threw: throwInTick,
  /** A listener returned something. @param {any} result */
  returned(result) {
    if (typeof result?.then === 'function') result.then(undefined, throwInTick);
  },
  /** A listener of an event fired from a task has ended. */
  emptied() {},
  /** Calls an `on…` handler. @param {Function} handler @param {object} target @param {Event} event */
  handle: (handler, target, event) => Reflect.apply(handler, target, [event]),
  /** The error for an event that is being dispatched already. @param {string} type @returns {Error} */
  busy: (type) =>
    require('../../format/errors.js').codedError(Error, 'ERR_EVENT_RECURSION', `The event "${type}" is already being dispatched`),
  /** Whether a listener that does not say is passive. @param {object} _target @param {string} _type */
  passive: (_target, _type) => false,
  /** Whether a value is a node, which is a target that no constructor has run on. @param {unknown} _value */
  isNode: (_value) => false,
  /** Whether `isTrusted` is each event's own property. */
  ownTrust: false,
  /** Whether an `AbortSignal.timeout()` that has listeners keeps the program alive. */
  awaitsTimeouts: false,
  /** Checks the argument of `AbortSignal.timeout()`. @param {any} delay @returns {number} */
  timeoutDelay(delay) {
    if (delay === delay >>> 0) return delay;
    const errors = require('../../format/errors.js');
    if (typeof delay !== 'number') throw errors.invalidArgType('delay', 'number', delay);
    throw errors.outOfRange('delay', Number.isInteger(delay) ? '>= 0 && <= 4294967295' : 'an integer', delay);
  },
  abortMessage: 'This operation was aborted',
  timeoutMessage: 'The operation was aborted due to timeout',
};

module.exports = { platform };
