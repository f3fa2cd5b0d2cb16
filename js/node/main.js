// The entry of the node and node10 modes.
const host = require('native:host');
const { nextTick } = require('native:schedule');
const {
  setTimeout,
  setInterval,
  setImmediate,
  clearTimeout,
  clearInterval,
  clearImmediate,
} = require('native:node_timers');

require('../shared/globals.js');
Object.assign(globalThis, { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate });
Object.assign(globalThis, { process: { nextTick } });

/** @type {Side} */
const side = {
  main() {
    const { file, source = host.readText(file) } = host.options;
    host.evaluate(`(function () {${source}\n})`, file)();
  },
  uncaught(error) {
    host.write(2, `${require('../shared/stack/capture.js').stackOf(Object(error))}\n`);
    host.exit(1);
  },
  rejections() {
    for (const promise of require('../shared/rejections.js').takeUnhandled())
      side.uncaught(host.promiseResult(promise));
  },
  idle() {},
  finish() {},
};

module.exports = side;
