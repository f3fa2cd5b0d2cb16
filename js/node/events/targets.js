// The functions of `events` that take either an EventEmitter or an EventTarget.
const { invalidArgType } = require('../../format/errors.js');
const { validateNumber } = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');

/** @typedef {string | symbol} Name */

/** An EventTarget never warns, so its limit is only remembered. @type {WeakMap<object, number>} */
const targetLimits = new WeakMap();

/** @param {any} target @param {string} [name] */
function checkTarget(target, name = 'emitter') {
  if (typeof target?.addEventListener !== 'function') {
    throw invalidArgType(name, ['EventEmitter', 'EventTarget'], target);
  }
}

/** @param {any} target @param {Name} name @returns {Function[]} */
function getEventListeners(target, name) {
  if (typeof target?.listeners === 'function') return target.listeners(name);
  checkTarget(target);
  return require('../../webapi/events/target.js').listenersOf(target, String(name));
}

/** @param {any} target @param {Name} name @returns {number} */
function listenerCount(target, name) {
  return typeof target?.listenerCount === 'function'
    ? target.listenerCount(name)
    : getEventListeners(target, name).length;
}

/** @param {any} target @returns {number} */
function getMaxListeners(target) {
  if (typeof target?.getMaxListeners === 'function') return target.getMaxListeners();
  checkTarget(target);
  return targetLimits.get(target) ?? ('aborted' in target ? 0 : EventEmitter.defaultMaxListeners);
}

/** @param {number} limit @param {any[]} targets */
function setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...targets) {
  validateNumber(limit, 'setMaxListeners', 0);
  if (targets.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const target of targets) {
    if (typeof target?.setMaxListeners === 'function') {
      target.setMaxListeners(limit);
    } else {
      checkTarget(target, 'eventTargets');
      targetLimits.set(target, limit);
    }
  }
}

module.exports = { getEventListeners, getMaxListeners, listenerCount, setMaxListeners };
