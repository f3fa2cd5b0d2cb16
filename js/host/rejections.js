// Which rejected promises have no handler, and which gained one after they were reported.
const host = require('native:host');

/** @typedef {Promise<unknown>} Rejected */

/** Not yet taken by `takeUnhandled`. @type {Set<Rejected>} */
const fresh = new Set();
/** Without a handler; true once reported. @type {WeakMap<Rejected, boolean>} */
const unhandled = new WeakMap();
/** @type {Rejected[]} */
const handledLate = [];
/** The async context in which each was rejected. @type {WeakMap<Rejected, AsyncContext>} */
const contexts = new WeakMap();

function catchUp() {
  const log = host.takeRejections();
  for (let i = 0; i < log.length; i += 2) {
    const promise = /** @type {Rejected} */ (log[i]);
    if (log[i + 1] === true) {
      if (unhandled.get(promise)) handledLate.push(promise);
      unhandled.delete(promise);
      fresh.delete(promise);
    } else {
      unhandled.set(promise, false);
      fresh.add(promise);
      if (log[i + 1]) contexts.set(promise, /** @type {AsyncContext} */ (log[i + 1]));
    }
  }
}

/** What `takeUnhandled` would give now. */
function stillUnhandled() {
  catchUp();
  return [...fresh];
}

/** The promises rejected since the last call that still have no handler, oldest first. */
function takeUnhandled() {
  const promises = stillUnhandled();
  fresh.clear();
  return promises;
}

/** The reported promises that have gained a handler since the last call. */
function takeHandledLate() {
  catchUp();
  return handledLate.splice(0);
}

/**
 * Notes that the promise is being reported. Returns false if it has a handler by now.
 * @param {Rejected} promise
 */
function markReported(promise) {
  catchUp();
  if (!unhandled.has(promise)) return false;
  unhandled.set(promise, true);
  return true;
}

module.exports = { contexts, stillUnhandled, takeUnhandled, takeHandledLate, markReported };
