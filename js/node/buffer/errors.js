// The errors of Buffer's methods. numbers.c calls the `bad` ones.
const { codedError, invalidArgType, outOfRange } = require('../../format/errors.js');

/** @param {string} [name] */
function outOfBounds(name) {
  const message = name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds';
  return codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
}

/** @param {string} name @param {unknown} value @param {number} first @param {number} last */
function notBetween(name, value, first, last) {
  if (typeof value !== 'number') return invalidArgType(name, 'number', value);
  if (Math.floor(value) !== value) return outOfRange(name, 'an integer', value);
  return last < 0 ? outOfBounds() : outOfRange(name, `>= ${first} and <= ${last}`, value);
}

/** @param {unknown} offset @param {number} last */
const badOffset = (offset, last) => notBetween('offset', offset, 0, last);

/** @param {unknown} width */
const badWidth = (width) => notBetween('byteLength', width, 1, 6);

/** @param {unknown} value @param {number} width @param {0 | 1} signed */
function badValue(value, width, signed) {
  const bits = width * 8 - signed;
  if (width <= 4) return outOfRange('value', `>= ${signed ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`, value);
  const n = width === 8 ? 'n' : '';
  const span = `2${n} ** ${bits}${n}`;
  return outOfRange('value', `>= ${signed ? `-(${span})` : `0${n}`} and < ${span}`, value);
}

/** @param {string} name @param {unknown} value */
const notBytes = (name, value) => invalidArgType(name, ['Buffer', 'Uint8Array'], value);

module.exports = { badOffset, badValue, badWidth, notBytes, outOfBounds };
