// node:timers
const native = require('native:node_timers');
const { defineLazily } = require('../../host/lazy.js');

const { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval } = native;

module.exports = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
defineLazily(module.exports, { promises: () => require('./timers/promises.js') }, true);
