// The global console. Each platform adapts it through console/hooks.js.
const host = require('native:host');
const { hooks } = require('./hooks.js');
const { consoleMethods } = require('./methods.js');

/** @type {typeof import('../inspect/format.js').formatList | undefined} */
let formatList;

/** @param {1 | 2} fd @returns {import('./methods.js').Outlet} */
function outletFor(fd) {
  const isTerminal = () => host.isTerminal(fd);
  /** @type {boolean | undefined} */
  let colors;
  const options = () => {
    colors ??= require('native:print').wantsColor(isTerminal());
    return colors ? { colors } : undefined;
  };
  return {
    isTerminal,
    options,
    format: (values) =>
      hooks.format?.(values) ?? (formatList ??= require('../inspect/format.js').formatList)(values, options()),
    write(text) {
      const stream = hooks.streams[fd];
      if (stream) require('./stream.js').writeQuietly(stream, text);
      else {
        const errno = host.write(fd, text.toWellFormed());
        if (errno) hooks.failed?.(errno);
      }
    },
  };
}

/** @type {Record<string, any>} */
const console = {};
Object.assign(console, consoleMethods(console, outletFor(1), outletFor(2)), {
  // These speak only to an attached debugger, and none ever is.
  profile() {},
  profileEnd() {},
  timeStamp() {},
});
Object.defineProperty(console, Symbol.toStringTag, { value: 'console', configurable: true });

module.exports = { console, hooks };
