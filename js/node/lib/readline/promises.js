// Node's `readline/promises`.
const { Readline } = require('../../readline/cursor.js');
const base = require('../../readline/interface.js');

class Interface extends base.Interface {
  /** @param {string} query @param {{signal?: unknown}} [options] */
  question(query, options) {
    return base.promisedQuestion.call(this, query, options);
  }
}

module.exports = {
  Interface,
  Readline,
  /** @param {unknown} input @param {unknown} [output] */
  createInterface: (input, output) => new Interface(input, output),
};
