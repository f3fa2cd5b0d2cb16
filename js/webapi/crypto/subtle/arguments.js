// The conversions that Web IDL gives SubtleCrypto's arguments. Each takes the value, then its name.
const { viewBytes } = require('../../encoding/codec.js');
const { slotsOf } = require('../crypto-key.js');

/** In the order in which a key lists them. */
const USAGES = 'encrypt decrypt sign verify deriveKey deriveBits wrapKey unwrapKey'.split(' ');
const FORMATS = ['raw', 'raw-public', 'raw-secret', 'pkcs8', 'spki', 'jwk'];

/** @param {string} code @param {string} message */
const typeError = (code, message) => Object.assign(new TypeError(message), { code: `ERR_${code}` });

/** @param {string} name @param {string} type */
const notA = (name, type) => typeError('INVALID_ARG_TYPE', `${name} is not of type ${type}.`);

/** @param {any} value @param {string} name */
function bytes(value, name) {
  const view = viewBytes(value);
  if (!view || view.buffer[Symbol.toStringTag] !== 'ArrayBuffer')
    throw notA(name, 'ArrayBuffer, Buffer, TypedArray, or DataView');
  return view;
}

/** @param {number} bits @returns {(value: any, name: string) => number} */
const unsigned = (bits) => (value, name) => {
  const number = Math.trunc(+value);
  if (!Number.isFinite(number)) throw typeError('INVALID_ARG_TYPE', `${name} is not a finite number.`);
  if (number >= 0 && number < 2 ** bits) return number + 0;
  throw typeError('OUT_OF_RANGE', `${name} is outside the expected range of 0 to ${2 ** bits - 1}.`);
};

/** @param {unknown} value @param {string} name */
function key(value, name) {
  const slots = slotsOf(value);
  if (!slots) throw notA(name, 'CryptoKey');
  return slots;
}

/** @param {string} type @param {string[]} words @returns {(value: unknown) => string} */
const oneOf = (type, words) => (value) => {
  const word = `${value}`;
  if (words.includes(word)) return word;
  throw typeError('INVALID_ARG_VALUE', `'${word}' is not a valid enum value of type ${type}.`);
};

/** @param {any} value @param {string} name @returns {unknown[]} */
function sequence(value, name) {
  if (Object(value) !== value || typeof value[Symbol.iterator] !== 'function') throw notA(name, 'sequence');
  return [...value];
}

/** @param {unknown} value */
function usages(value) {
  const given = sequence(value, 'keyUsages').map(oneOf('KeyUsage', USAGES));
  return USAGES.filter((usage) => given.includes(usage));
}

/** @param {any} value @param {string} name */
function jwk(value, name) {
  if (value != null && Object(value) !== value) throw notA(name, 'JsonWebKey');
  /** @type {Record<string, any>} */
  const copy = {};
  for (const member of 'kty use alg crv x y d n e p q dp dq qi k'.split(' '))
    if (value?.[member] !== undefined) copy[member] = `${value[member]}`;
  if (value?.ext !== undefined) copy.ext = Boolean(value.ext);
  if (value?.key_ops !== undefined) copy.key_ops = sequence(value.key_ops, 'key_ops').map(String);
  return copy;
}

/** The members of an algorithm. A name that ends in `?` may be left out. @typedef {Record<string, (value: any, name: string) => unknown>} Members */

/**
 * @param {any} given
 * @param {Members} members
 * @param {Record<string, any>} result
 */
function readMembers(given, members, result) {
  for (const member in members) {
    const optional = member.endsWith('?');
    const name = optional ? member.slice(0, -1) : member;
    const value = given[name];
    if (value !== undefined) result[name] = members[member](value, `algorithm.${name}`);
    else if (!optional) throw typeError('MISSING_OPTION', `algorithm.${name} is required.`);
  }
  return result;
}

module.exports = {
  bytes,
  format: oneOf('KeyFormat', FORMATS),
  jwk,
  key,
  octet: unsigned(8),
  readMembers,
  text: (/** @type {unknown} */ value) => `${value}`,
  uint16: unsigned(16),
  uint32: unsigned(32),
  usages,
};
