// What every Buffer is an instance of, and the checks that its parts share.
const codec = require('native:codec');

const errors = () => require('../../format/errors.js');
const bufferErrors = () => require('./errors.js');

const MAX_LENGTH = Number.MAX_SAFE_INTEGER;

/** Its prototype is `Buffer.prototype`. Unlike `Buffer`, it takes its arguments on trust. */
class Bytes extends Uint8Array {
  /** @param {any} [source] @param {number} [offset] @param {number} [length] */
  constructor(source, offset, length) {
    super(source, offset, length);
  }
}

const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
const kindOf = /** @type {() => unknown} */ (Object.getOwnPropertyDescriptor(typedArray, Symbol.toStringTag)?.get);

/** @param {unknown} value @returns {value is Uint8Array} */
const isBytes = (value) => kindOf.call(value) === 'Uint8Array';

/** @param {unknown} value @param {string} name */
function checkBytes(value, name) {
  if (!isBytes(value)) throw bufferErrors().notBytes(name, value);
}

/** @param {any} value @param {string} name @param {number} [max] @returns {number} */
function checkOffset(value, name, max = MAX_LENGTH) {
  if (!(Number.isInteger(value) && value >= 0 && value <= max)) {
    require('../../format/validate.js').validateInteger(value, name, 0, max);
  }
  return value;
}

/** @param {string} text @param {number} encoding */
const bytesOfText = (text, encoding) => new Bytes(codec.encode(text, encoding));

module.exports = { Bytes, MAX_LENGTH, bytesOfText, checkBytes, checkOffset, errors, isBytes, bufferErrors };
