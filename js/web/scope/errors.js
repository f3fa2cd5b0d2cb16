// Uncaught exceptions: an `error` event at the global, then the console.
const host = require('native:host');
const { ErrorEvent } = require('../../webapi/events/kinds.js');
const { dispatch } = require('../../webapi/events/target.js');
const { headline, stackOf, withoutOurFrames } = require('../../format/stack.js');

/**
 * A worker's error stays on its thread, and `shown` is its text.
 * @typedef {{message: string, filename: string, lineno: number, colno: number, error: unknown, shown?: string}} Details
 */

const POLYFILLED = /^ReferenceError: '?(process|setImmediate|clearImmediate)'? is not defined/;

/** An error's stack without our own frames, or any other value as text. @param {unknown} value */
function describe(value) {
  try {
    if (value instanceof Error) return withoutOurFrames(stackOf(value));
    return Object(value) === value ? require('../../format/inspect/inspect.js').inspect(value) : String(value);
  } catch {
    return 'exception';
  }
}

/**
 * Prints what nobody handled, and makes the run a failure.
 * @param {string} prefix
 * @param {unknown} error
 */
function printUncaught(prefix, error) {
  const text = describe(error);
  const missing = POLYFILLED.exec(text)?.[1];
  const hint = missing ? `phased: a browser has no ${missing}; --polyfill adds the one that bundlers supply\n` : '';
  host.write(2, `${prefix} ${text}\n${hint}`);
  host.setExitCode(1);
}

/** @param {unknown} error @returns {Details} */
function detailsOf(error) {
  let summary = 'exception';
  try {
    summary = error instanceof Error ? headline(error) : String(error);
  } catch {
    // A value that cannot be turned into text keeps the general word.
  }
  const [, filename = '', line = 0, column = 0] =
    /^ {4}at (?:.*? \()?(.*):(\d+):(\d+)\)?$/m.exec(describe(error)) ?? [];
  return { message: `Uncaught ${summary}`, filename, lineno: +line, colno: +column, error };
}

/** Where an exception goes when no listener cancels it. A worker's scope sends it to its owner. */
const fallback = {
  take(/** @type {Details} */ { error, shown }) {
    host.noteUncaught(shown ?? error);
    printUncaught('Uncaught', shown ?? error);
  },
};

let reporting = false;

/** @param {Details} details */
function reportDetails(details) {
  if (reporting) return fallback.take(details);
  reporting = true;
  try {
    if (dispatch(globalThis, new ErrorEvent('error', { ...details, cancelable: true }))) fallback.take(details);
  } finally {
    reporting = false;
  }
}

/** @param {unknown} error */
const reportException = (error) => reportDetails(detailsOf(error));

module.exports = { describe, reportException, reportDetails, printUncaught, fallback };
