// The `crypto` global.
const { INTERNAL, defineInterface, needArguments, refuseScripts } = require('../interface.js');
const { fillRandom, randomUUID } = require('./random.js');

const MAX_RANDOM_BYTES = 65536;

/**
 * @param {string} message
 * @param {string} name
 */
const exception = (message, name) => new (require('../dom-exception.js').DOMException)(message, name);

class Crypto {
  /** @param {unknown} [key] */
  constructor(key = undefined) {
    refuseScripts(key);
  }

  get subtle() {
    checkThis(this);
    return require('./subtle/subtle.js').subtle;
  }

  /** @param {any} array */
  getRandomValues(array) {
    checkThis(this);
    needArguments(arguments.length, 1, 'getRandomValues');
    if (!ArrayBuffer.isView(array) || !/int/i.test(Reflect.get(array, Symbol.toStringTag)))
      throw exception('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
    if (array.byteLength > MAX_RANDOM_BYTES)
      throw exception('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
    fillRandom(/** @type {Uint8Array} */ (array));
    return array;
  }

  randomUUID() {
    checkThis(this);
    return randomUUID();
  }
}

defineInterface(Crypto);

const crypto = new Crypto(INTERNAL);

/** @param {unknown} self */
function checkThis(self) {
  if (self !== crypto) throw require('../../format/errors.js').invalidThis('Crypto');
}

module.exports = { Crypto, crypto };
