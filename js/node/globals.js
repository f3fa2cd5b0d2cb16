// The globals of the node and node10 modes, on the main thread and in workers.
const {
  setTimeout,
  setInterval,
  setImmediate,
  clearTimeout,
  clearInterval,
  clearImmediate,
} = require('native:node_timers');
const { defineLazily } = require('../shared/lazy.js');

require('../shared/globals.js');

Object.assign(globalThis, {
  global: globalThis,
  clearImmediate,
  setImmediate,
  clearInterval,
  clearTimeout,
  setInterval,
  setTimeout,
});

defineLazily(globalThis, {
  process: () => require('./lib/process.js'),
  Buffer: () => require('./lib/buffer.js').Buffer,
});
