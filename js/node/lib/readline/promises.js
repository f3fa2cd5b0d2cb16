// Node's `readline/promises`.
const { Readline } = require('../../readline/cursor.js');
const base = require('../../readline/interface.js');

/** @type {new (...args: unknown[]) => object} */
const Base = /** @type {any} */ (base.Interface);

class Interface extends Base {
  /** @param {string} query @param {{signal?: unknown}} [options] */
  question(query, options) {
    return base.promisedQuestion.call(this, query, options);
  }
}

module.exports = {
  Interface,
  Readline,
  /** @param {unknown[]} args */
  createInterface: (...args) => new Interface(...args),
};
