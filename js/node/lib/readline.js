// Node's `readline`.
const { defineLazily } = require('../../host/lazy.js');
const { writers } = require('../readline/cursor.js');
const { Interface } = require('../readline/interface.js');

module.exports = {
  ...writers,
  Interface,
  /** @param {unknown} input @param {unknown} [output] */
  createInterface: (input, output) => Interface(input, output),
};
defineLazily(module.exports, { promises: () => require('./readline/promises.js') }, true);
