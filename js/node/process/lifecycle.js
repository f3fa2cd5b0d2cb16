// A thread's life as Node leads it: exceptions, rejections, beforeExit and exit.
const host = require('native:host');

const EXIT_UNCAUGHT = 1;
const EXIT_HANDLER_THREW = 7;
const EXIT_UNSETTLED_AWAIT = 13;

const state = {
  /** `process`, once it can have listeners. @type {any} */
  emitter: undefined,
  /** @type {number | undefined} */
  exitCode: undefined,
  exiting: false,
  /** The main module's URL, while its top-level await is unsettled. @type {string | undefined} */
  awaiting: undefined,
  /** For when that has settled. @type {(() => void)[]} */
  loaded: [],
  /** Stands in for the `uncaughtException` listeners. @type {((error: unknown) => void) | null} */
  capture: null,
  /** Offers an error to `domain`, once that is loaded. @type {((error: unknown) => boolean) | undefined} */
  route: undefined,
  /** @type {(error: unknown) => void} */
  report: (error) => require('./report.js').report(error),
};

/**
 * Returns whether anything listened.
 * @param {string} event
 * @param {unknown[]} args
 * @returns {boolean}
 */
function emit(event, ...args) {
  return state.emitter !== undefined && state.emitter.emit(event, ...args);
}

/** @param {number | undefined} code */
function setExitCode(code) {
  state.exitCode = code;
  host.setExitCode(code ?? 0);
}

/** Calls back at once, or when the main module is past its top-level awaits. @param {() => void} callback */
function whenLoaded(callback) {
  if (state.awaiting === undefined) callback();
  else state.loaded.push(callback);
}

/** Tells the `exit` listeners, once. */
function announceExit() {
  if (state.exiting) return;
  state.exiting = true;
  emit('exit', state.exitCode ?? 0);
}

/**
 * Hands an error to the listeners, or ends the thread with it.
 * @param {unknown} error
 * @param {'uncaughtException' | 'unhandledRejection'} [origin]
 */
function uncaught(error, origin = 'uncaughtException') {
  try {
    emit('uncaughtExceptionMonitor', error, origin);
    const { capture, route } = state;
    capture?.(error);
    if (capture || route?.(error) || emit('uncaughtException', error, origin)) {
      // One more turn of the loop, for whatever the exception cut short.
      require('native:node_timers').setImmediate(() => {});
      return;
    }
  } catch (second) {
    state.report(second);
    host.exit(EXIT_HANDLER_THREW);
  }
  host.noteUncaught(error);
  try {
    if (!state.exiting) setExitCode(EXIT_UNCAUGHT);
    announceExit();
  } catch {
    // The first error is the one to report.
  }
  state.report(error);
  host.exit(state.exitCode ?? EXIT_UNCAUGHT);
}

/** A closed pipe ends the program quietly: its reader has all that it wanted. @param {number} errno */
function writeFailed(errno) {
  if (host.describeErrno(errno)[0] !== 'EPIPE') return;
  announceExit();
  host.exit(state.exitCode ?? 0);
}

function finish() {
  const unsettled = state.awaiting !== undefined && state.exitCode === undefined;
  if (unsettled) setExitCode(EXIT_UNSETTLED_AWAIT);
  announceExit();
  if (unsettled) host.write(2, `Warning: Detected unsettled top-level await at ${state.awaiting}\n`);
}

module.exports = { state, emit, whenLoaded, setExitCode, announceExit, uncaught, writeFailed, finish };
