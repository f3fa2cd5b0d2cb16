// The two ready-made queuing strategies.
const { showAs } = require('../events/show.js');
const { defineInterface } = require('../interface.js');
const { needObject } = require('./common.js');

/** @param {string} name @param {(chunk: any) => number} size */
function defineStrategy(name, size) {
  const Strategy = class {
    #mark;

    /** @param {any} init */
    constructor(init) {
      needObject(init, 'init');
      if (init.highWaterMark === undefined) {
        throw require('../../format/errors.js').codedError(TypeError, 'ERR_MISSING_OPTION', 'init.highWaterMark is required');
      }
      this.#mark = +init.highWaterMark;
    }

    get highWaterMark() {
      return this.#mark;
    }
    get size() {
      return size;
    }
  };
  Object.defineProperty(Strategy, 'name', { value: name });
  Object.defineProperty(size, 'name', { value: 'size' });
  defineInterface(Strategy);
  showAs(Strategy, ['highWaterMark']);
  return Strategy;
}

module.exports = {
  ByteLengthQueuingStrategy: defineStrategy('ByteLengthQueuingStrategy', (chunk) => chunk.byteLength),
  CountQueuingStrategy: defineStrategy('CountQueuingStrategy', () => 1),
};
