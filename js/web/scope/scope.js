// What the global scopes of a page and of a worker share.
const {
  setTimeout,
  setInterval,
  clearTimeout,
  clearInterval,
  setImmediate,
  clearImmediate,
} = require('native:web_timers');
const host = require('native:host');
const { defineLazily } = require('../../host/lazy.js');
const { Event, cancel, stateOf } = require('../../webapi/events/event.js');
const { platform } = require('../../webapi/events/platform.js');
const { defineHandlers } = require('../../webapi/events/target.js');
const { needArguments } = require('../../webapi/interface.js');

require('../../webapi/globals.js');

/** @param {unknown} error */
const report = (error) => require('./errors.js').reportException(error);

/** @type {typeof platform.handle} */
function handle(handler, target, event) {
  const state = stateOf(event);
  const { message, filename, lineno, colno, error } = state.fields;
  const spread = target === globalThis && state.type === 'error' && lineno !== undefined;
  const result = Reflect.apply(handler, target, spread ? [message, filename, lineno, colno, error] : [event]);
  if (result === spread) cancel(state);
}

Object.assign(platform, {
  threw: report,
  returned() {},
  emptied: host.checkpoint,
  handle,
  busy: () =>
    require('../exception.js').exception(
      'InvalidStateError',
      'The event is already being dispatched, or was never initialized.',
    ),
  ownTrust: true,
  awaitsTimeouts: true,
  timeoutDelay(/** @type {any} */ delay) {
    if (+delay > -1 && +delay <= Number.MAX_SAFE_INTEGER) return Math.trunc(delay);
    throw new TypeError(`The delay ${delay} is outside the range of an unsigned long long.`);
  },
  abortMessage: 'signal is aborted without reason',
  timeoutMessage: 'signal timed out',
});

Object.assign(require('../../webapi/fetch/platform.js').platform, {
  baseUrl: () => /** @type {any} */ (globalThis).location?.href,
  formEntries: (/** @type {unknown} */ form, /** @type {unknown} */ submitter) =>
    require('../form-entries.js').formEntries(form, submitter),
  blobOrigin: 'null/',
  beforeReading: () =>
    new Promise((resolve) => require('../../webapi/fetch/fetch.js').inTask(() => resolve(undefined))),
});

Object.assign(Event.prototype, {
  /** @this {Event} */
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return require('./show-event.js').showEvent(this);
  },
});

/** @param {unknown} error */
function reportError(error) {
  needArguments(arguments.length, 1, 'reportError');
  report(error);
}

/**
 * Makes the global object an instance of `Scope`, and returns the steps of a `Lifecycle` but for `main`.
 * @param {Function} Scope A class that inherits from EventTarget.
 * @returns {Omit<Lifecycle, 'main'>}
 */
function openScope(Scope) {
  Object.setPrototypeOf(globalThis, Scope.prototype);
  Object.assign(globalThis, { self: globalThis, setTimeout, setInterval, clearTimeout, clearInterval, reportError });
  defineHandlers(globalThis, ['error', 'message', 'messageerror', 'rejectionhandled', 'unhandledrejection']);
  defineLazily(globalThis, {
    [Scope.name]: () => Scope,
    navigator: () => ({ userAgent: `phased/${host.version}`, language: 'en-US', languages: ['en-US'], onLine: true }),
    BroadcastChannel: () => require('../../webapi/messaging/broadcast.js').BroadcastChannel,
    MessageChannel: () => require('../../webapi/messaging/port.js').MessageChannel,
    MessagePort: () => require('../../webapi/messaging/port.js').MessagePort,
    ProgressEvent: () => require('../../webapi/events/kinds.js').ProgressEvent,
    PromiseRejectionEvent: () => require('./rejections.js').PromiseRejectionEvent,
    scheduler: () => require('./scheduler.js').scheduler,
    Scheduler: () => require('./scheduler.js').Scheduler,
    TaskController: () => require('./task-signal.js').TaskController,
    TaskPriorityChangeEvent: () => require('./task-signal.js').TaskPriorityChangeEvent,
    TaskSignal: () => require('./task-signal.js').TaskSignal,
    Worker: () => require('../worker/worker.js').Worker,
    XMLHttpRequest: () => require('../xhr.js').XMLHttpRequest,
    XMLHttpRequestEventTarget: () => require('../xhr.js').XMLHttpRequestEventTarget,
    XMLHttpRequestUpload: () => require('../xhr.js').XMLHttpRequestUpload,
  });
  if (host.options.polyfill) {
    const process = { nextTick: require('native:schedule').nextTick, env: {}, browser: true };
    Object.assign(globalThis, { process, setImmediate, clearImmediate });
  }
  return { uncaught: report, rejections: () => require('./rejections.js').queueReports(), idle() {}, finish() {} };
}

module.exports = { openScope };
