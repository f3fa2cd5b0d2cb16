// Rendering opportunities, and requestAnimationFrame.
const { checkpoint, now } = require('native:host');
const { post, FRAME } = require('native:schedule');

/** In the order of their ids. @type {Map<number, Function>} */
const callbacks = new Map();
/** @type {(() => void)[]} */
const lastSteps = [];
let lastId = 0;
let requested = false;
let rendering = false;

function render() {
  requested = false;
  rendering = true;
  const [time, newest] = [now(), lastId];
  for (const [id, callback] of callbacks) {
    if (id > newest) break;
    callbacks.delete(id);
    try {
      callback.call(globalThis, time);
    } catch (error) {
      require('../scope/errors.js').reportException(error);
    }
    checkpoint();
  }
  rendering = false;
  for (const step of lastSteps.splice(0)) step();
}

function requestFrame() {
  if (!requested) post(FRAME, render);
  requested = true;
}

/** @param {unknown} callback */
function requestAnimationFrame(callback) {
  if (typeof callback !== 'function')
    throw new TypeError("requestAnimationFrame: the callback is not of type 'Function'.");
  callbacks.set(++lastId, callback);
  requestFrame();
  return lastId;
}

/** @param {any} id */
function cancelAnimationFrame(id) {
  callbacks.delete(id >>> 0);
}

/** Runs `step` after the callbacks of the frame that is running, or else of the next. @param {() => void} step */
function afterFrame(step) {
  lastSteps.push(step);
  if (!rendering) requestFrame();
}

module.exports = { requestAnimationFrame, cancelAnimationFrame, afterFrame };
