// Node's `readline`.
const { defineLazily } = require('../../host/lazy.js');
const { writers } = require('../readline/cursor.js');
const { Interface } = require('../readline/interface.js');

module.exports = {
  ...writers,
  Interface,
  /** @param {unknown} input @param {unknown[]} rest */
  createInterface: (input, ...rest) => Interface(input, ...rest),
  /** @param {unknown} stream @param {unknown} [reader] */
  emitKeypressEvents: (stream, reader) => require('../readline/keys.js').emitKeypressEvents(stream, reader),
};
defineLazily(module.exports, { promises: () => require('./readline/promises.js') }, true);
