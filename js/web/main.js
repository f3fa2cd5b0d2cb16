// The entry of browser mode.
const host = require('native:host');
const { setTimeout, setInterval, clearTimeout, clearInterval } = require('native:web_timers');

require('../shared/globals.js');
Object.assign(globalThis, { setTimeout, setInterval, clearTimeout, clearInterval });

/** @type {Side} */
const side = {
  main() {
    const { file, source = host.readText(file) } = host.options;
    host.evaluate(source, file);
  },
  uncaught(error) {
    host.write(2, `Uncaught ${require('../shared/stack/capture.js').stackOf(Object(error))}\n`);
    host.setExitCode(1);
  },
  rejections() {
    for (const promise of require('../shared/rejections.js').takeUnhandled())
      side.uncaught(host.promiseResult(promise));
  },
  idle() {},
  finish() {},
};

module.exports = side;
