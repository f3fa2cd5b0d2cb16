// The standard streams where they are terminals.
const native = require('native:process');
const { Input, Output } = require('./stdio.js');

/** @param {string} what */
const unsupported = (what) => require('../../format/errors.js').unsupported(what);

class ReadStream extends Input {
  isTTY = true;
  isRaw = false;

  constructor(fd = 0) {
    if (fd !== 0) throw unsupported('A tty.ReadStream on another descriptor than 0');
    super();
  }

  /** @param {boolean} raw */
  setRawMode(raw) {
    const errno = native.setRawMode(Boolean(raw));
    if (errno) this.emit('error', require('../../format/errors.js').errnoError(errno, 'setRawMode'));
    else this.isRaw = Boolean(raw);
    return this;
  }
}

class WriteStream extends Output {
  isTTY = true;

  /** @param {number} fd */
  constructor(fd) {
    if (fd !== 1 && fd !== 2) throw unsupported('A tty.WriteStream on another descriptor than 1 or 2');
    super(fd);
  }

  get columns() {
    return this.getWindowSize()[0];
  }

  get rows() {
    return this.getWindowSize()[1];
  }

  getWindowSize() {
    return native.windowSize(this.fd);
  }

  /** In bits. @param {Record<string, string | undefined>} env */
  getColorDepth(env = require('./env.js').env) {
    const { FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, COLORTERM, TERM = '' } = env;
    if (FORCE_COLOR !== undefined) return { '': 4, true: 4, 1: 4, 2: 8, 3: 24 }[FORCE_COLOR] ?? 1;
    if (NO_COLOR || NODE_DISABLE_COLORS || TERM === 'dumb') return 1;
    if (COLORTERM === 'truecolor' || COLORTERM === '24bit') return 24;
    if (TERM.includes('256')) return 8;
    return TERM || COLORTERM ? 4 : 1;
  }

  /** @param {any} [count] @param {Record<string, string | undefined>} [env] */
  hasColors(count = 16, env) {
    if (typeof count === 'object') [count, env] = [16, count];
    return count <= 2 ** this.getColorDepth(env);
  }
}

for (const name of ['clearLine', 'clearScreenDown', 'cursorTo', 'moveCursor']) {
  /** @type {any} */ (WriteStream.prototype)[name] = function (/** @type {unknown[]} */ ...args) {
    return require('../readline/cursor.js').writers[name](this, ...args);
  };
}

module.exports = { ReadStream, WriteStream };
