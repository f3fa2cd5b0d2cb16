// The tasks that fire `unhandledrejection` and `rejectionhandled`.
const { noteUnhandled, promiseResult } = require('native:host');
const { post, DOM } = require('native:schedule');
const { Event, defineEvent, field } = require('../../webapi/events/event.js');
const { fire } = require('../../webapi/events/target.js');
const { markReported, takeHandledLate, takeUnhandled } = require('../../host/rejections.js');

const PromiseRejectionEvent = defineEvent('PromiseRejectionEvent', Event, { promise: field.any, reason: field.any });

/** @param {string} type @param {Promise<unknown>} promise @param {boolean} cancelable */
const announce = (type, promise, cancelable) =>
  fire(globalThis, new PromiseRejectionEvent(type, { promise, reason: promiseResult(promise), cancelable }));

/** Reported promises that have a handler now, and wait for their task. @type {Set<Promise<unknown>>} */
const handledLate = new Set();

/** @param {Promise<unknown>} promise */
function takeIfHandledLate(promise) {
  for (const each of takeHandledLate()) handledLate.add(each);
  return handledLate.delete(promise);
}

/** @param {Promise<unknown>} promise */
function announceHandled(promise) {
  if (takeIfHandledLate(promise)) announce('rejectionhandled', promise, false);
}

/** @param {Promise<unknown>} promise */
function announceUnhandled(promise) {
  if (!markReported(promise)) return;
  if (announce('unhandledrejection', promise, true)) {
    noteUnhandled(promiseResult(promise));
    require('./errors.js').printUncaught('Uncaught (in promise)', promiseResult(promise));
  }
  // A handler that the listeners added is not late.
  takeIfHandledLate(promise);
  require('native:web_loop').watchHandlers();
}

/** At the end of a checkpoint. */
function queueReports() {
  const promises = takeUnhandled();
  if (promises.length) post(DOM, () => promises.forEach(announceUnhandled));
}

module.exports = { PromiseRejectionEvent, queueReports, announceHandled };
