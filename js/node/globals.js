// The globals of the node and node10 modes, on the main thread and in workers.
const timers = require('native:node_timers');
const { defineLazily } = require('../host/lazy.js');

require('../webapi/globals.js');

const { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate } = timers;

/** @this {Scheduled} */
function dispose() {
  this.close();
}

for (const prototype of [timers.timeouts, timers.immediates]) {
  Object.defineProperty(prototype, /** @type {any} */ (Symbol).dispose, {
    value: dispose,
    writable: true,
    configurable: true,
  });
}

const promisified = Symbol.for('nodejs.util.promisify.custom');
defineLazily(setTimeout, { [promisified]: () => require('./lib/timers/promises.js').setTimeout }, true);
defineLazily(setImmediate, { [promisified]: () => require('./lib/timers/promises.js').setImmediate }, true);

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
  console: () => require('./lib/console.js'),
  performance: () => require('./lib/perf_hooks.js').performance,
  PerformanceObserver: () => require('./lib/perf_hooks.js').PerformanceObserver,
  navigator: () => require('./navigator.js').navigator,
  Navigator: () => require('./navigator.js').Navigator,
  Buffer: () => require('./lib/buffer.js').Buffer,
  BroadcastChannel: () => require('./worker/broadcast.js').BroadcastChannel,
  MessageChannel: () => require('./worker/port.js').MessageChannel,
  MessagePort: () => require('./worker/port.js').MessagePort,
});
