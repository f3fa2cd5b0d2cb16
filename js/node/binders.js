// Lets several modules carry a context of their own into timers, ticks and file callbacks.
const { setBinder } = require('native:schedule');

/** @type {((callback: Function) => Function)[]} */
const binders = [];

/** @param {(callback: Function) => Function} binder Makes what is scheduled in place of a callback. */
function addBinder(binder) {
  binders.push(binder);
  setBinder((callback) => binders.reduce((inner, bind) => bind(inner), callback));
}

module.exports = { addBinder };
