// The escape sequences that move a terminal's cursor and clear its screen.
const { nextTick } = require('native:schedule');
const { codedError, invalidArgValue } = require('../../format/errors.js');
const { validateFunction } = require('../../format/validate.js');

const CSI = '\x1b[';

/** @param {number} distance @param {string} back @param {string} forth */
const move = (distance, back, forth) => (distance ? `${CSI}${Math.abs(distance)}${distance < 0 ? back : forth}` : '');

/** @type {Record<string, (...args: any[]) => string>} */
const sequences = {
  clearLine: (direction) => `${CSI}${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => `${CSI}0J`,
  cursorTo(x, y) {
    if (Number.isNaN(x) || Number.isNaN(y)) throw invalidArgValue(Number.isNaN(x) ? 'x' : 'y', NaN);
    if (typeof x === 'number') return typeof y === 'number' ? `${CSI}${y + 1};${x + 1}H` : `${CSI}${x + 1}G`;
    if (typeof y !== 'number') return '';
    throw codedError(TypeError, 'ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column');
  },
  moveCursor: (dx, dy) => move(dx, 'D', 'C') + move(dy, 'A', 'B'),
};

/** Each takes a stream, the sequence's arguments and a callback. @type {Record<string, (stream: any, ...args: any[]) => boolean>} */
const writers = {};

/** readline/promises' class, which gathers sequences until commit(). */
class Readline {
  #stream;
  #autoCommit;
  #gathered = '';

  /** @param {any} stream @param {{autoCommit?: boolean}} [options] */
  constructor(stream, options) {
    this.#stream = stream;
    this.#autoCommit = options?.autoCommit;
  }

  commit() {
    const text = this.#gathered;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#gathered = '';
    return this;
  }

  static {
    for (const [name, sequence] of Object.entries(sequences)) {
      /** @this {Readline} @param {unknown[]} args */
      const value = function (...args) {
        const text = sequence(...args);
        if (this.#autoCommit) nextTick(() => this.#stream.write(text));
        else this.#gathered += text;
        return this;
      };
      Object.defineProperty(this.prototype, name, { value, writable: true, configurable: true });
    }
  }
}

for (const [name, sequence] of Object.entries(sequences)) {
  writers[name] = (stream, ...args) => {
    const callback = typeof args.at(-1) === 'function' ? args.pop() : args[sequence.length];
    if (callback !== undefined) validateFunction(callback, 'callback');
    const text = stream ? sequence(...args) : '';
    if (text) return stream.write(text, callback);
    if (callback) nextTick(callback, null);
    return true;
  };
}

module.exports = { Readline, writers };
