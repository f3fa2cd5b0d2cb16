// The tasks that fire `unhandledrejection` and `rejectionhandled`.
const { promiseResult } = require('native:host');
const { post, DOM } = require('native:schedule');
const { Event, defineEvent, field } = require('../../shared/events/event.js');
const { fire } = require('../../shared/events/target.js');
const { markReported, takeHandledLate, takeUnhandled } = require('../../shared/rejections.js');

const PromiseRejectionEvent = defineEvent('PromiseRejectionEvent', Event, { promise: field.any, reason: field.any });

/** @param {string} type @param {Promise<unknown>} promise @param {boolean} cancelable */
const announce = (type, promise, cancelable) =>
  fire(globalThis, new PromiseRejectionEvent(type, { promise, reason: promiseResult(promise), cancelable }));

/** At the end of a checkpoint. */
function queueReports() {
  for (const promise of takeHandledLate()) post(DOM, () => announce('rejectionhandled', promise, false));
  const promises = takeUnhandled();
  if (!promises.length) return;
  post(DOM, () => {
    for (const promise of promises) {
      if (markReported(promise) && announce('unhandledrejection', promise, true)) {
        require('./errors.js').printUncaught('Uncaught (in promise)', promiseResult(promise));
      }
    }
  });
}

module.exports = { PromiseRejectionEvent, queueReports };
