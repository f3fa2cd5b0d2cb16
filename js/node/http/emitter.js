// The start of a message as an emitter.
const EventEmitter = require('../lib/events.js');

const { create } = Object;

/** It inherits the rest of an emitter's fields, unless a domain has to know of it. @param {any} message */
function initEmitter(message) {
  if (EventEmitter.usingDomains) EventEmitter.call(message);
  else message._events = create(null);
}

module.exports = { initEmitter };
