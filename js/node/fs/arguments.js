// Reading the arguments of file calls, and the results of their steps.
const { flags: bits } = require('native:fs');
const { validateAbortSignal, validateInteger, validateUint32 } = require('../../format/validate.js');

/** @typedef {string | Uint8Array} Path */
/** @typedef {Generator<FileStep | PromiseLike<unknown>, any, any>} Plan */
/** Each call yields its steps, is sent their results, and returns its own. @typedef {Record<string, (...args: any[]) => Plan>} Calls */

const errors = () => require('../../format/errors.js');
/** @returns {any} */
const Buffer = () => require('../lib/buffer.js').Buffer;

/** Negative, as steps give them. These are the same on every Linux. */
const errno = { EPERM: -1, ENOENT: -2, EBADF: -9, EEXIST: -17, ENOTDIR: -20, EISDIR: -21, EINVAL: -22, EFBIG: -27 };

/** @param {unknown} result @returns {result is number} */
const failed = (result) => typeof result === 'number' && result < 0;

/**
 * Passes a step's result on, or throws its error.
 * @param {any} result
 * @param {string} syscall
 * @param {Path | number} [path]
 * @param {Path} [dest]
 */
function check(result, syscall, path, dest) {
  if (typeof result !== 'number' || result >= 0) return result;
  const shown = typeof path === 'number' ? undefined : path?.toString();
  throw errors().systemError(result, syscall, shown, dest?.toString());
}

/** @param {any} value @returns {Path} */
function pathOf(value, name = 'path') {
  let path = value;
  if (typeof path !== 'string') {
    const urls = require('../../webapi/url/file.js');
    if (value instanceof Uint8Array) path = Buffer().from(value);
    else if (urls.isURL(value)) path = urls.fileURLToPath(value);
    else throw errors().invalidArgType(name, ['string', 'Buffer', 'URL'], value);
  }
  if (path.includes('\0'))
    throw errors().invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  return path;
}

/** @param {any} value @returns {number} */
function descriptorOf(value) {
  if (typeof value !== 'number' || (value & 0x7fffffff) !== value) validateInteger(value, 'fd', 0, 2 ** 31 - 1);
  return value;
}

/** @param {unknown} value */
const pathOrDescriptor = (value) => (typeof value === 'number' ? descriptorOf(value) : pathOf(value));

/** @param {any} value @returns {number} */
function flagsOf(value) {
  if (value === 'r' || value == null) return bits.O_RDONLY;
  if (typeof value === 'number') return (validateInteger(value, 'flags', -(2 ** 31), 2 ** 31 - 1), value);
  if (typeof value !== 'string' || !/^(?:r|rs|sr|w|wx|xw|a|ax|xa|as|sa)\+?$/.test(value))
    throw errors().invalidArgValue('flags', value);
  const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = bits;
  /** @type {Record<string, number>} */
  const letters = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };
  const access = value.endsWith('+') ? O_RDWR : value.includes('r') ? O_RDONLY : O_WRONLY;
  return access | letters[value[0]] | letters[value[1]];
}

/** @param {any} value @param {number} [usual] @returns {number} */
function modeOf(value, usual, name = 'mode') {
  value ??= usual;
  if (typeof value === 'string') {
    if (!/^[0-7]+$/.test(value))
      throw errors().invalidArgValue(name, value, 'must be a 32-bit unsigned integer or an octal string');
    value = parseInt(value, 8);
  }
  validateUint32(value, name);
  return value;
}

/** In seconds. @param {any} value @returns {number} */
function timeOf(value, name = 'time') {
  if (typeof value === 'string' && !Number.isNaN(Number(value))) return Number(value);
  if (Number.isFinite(value)) return value < 0 ? Date.now() / 1000 : value;
  if (value instanceof Date) return value.getTime() / 1000;
  throw errors().invalidArgType(name, ['Date', 'Time in seconds'], value);
}

/** -1 for the descriptor's own position. @param {any} value */
function positionOf(value) {
  if (value == null) return -1;
  if (typeof value !== 'number' && typeof value !== 'bigint')
    throw errors().invalidArgType('position', ['integer', 'bigint'], value);
  validateInteger(Number(value), 'position', -1);
  return Number(value);
}

const NO_OPTIONS = Object.freeze({});

/** Options, for which the name of an encoding may stand. @param {any} value @returns {Record<string, any>} */
function optionsOf(value) {
  if (value == null || typeof value === 'function') return NO_OPTIONS;
  if (typeof value === 'string') value = { encoding: value };
  if (typeof value !== 'object') throw errors().invalidArgType('options', ['string', 'Object'], value);
  const { encoding, signal } = value;
  if (encoding && encoding !== 'utf8' && encoding !== 'buffer' && !Buffer().isEncoding(encoding))
    throw errors().invalidArgValue('encoding', encoding, 'is invalid encoding');
  if (signal !== undefined) validateAbortSignal(signal, 'options.signal');
  return value;
}

/** Text or any view, as a Uint8Array. @param {unknown} data @param {string | undefined} encoding @param {string} name */
function bytesOf(data, encoding, name) {
  if (data instanceof Uint8Array) return data;
  if (typeof data === 'string') return require('../../webapi/encoding/codec.js').encode(data, encoding);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  throw errors().invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

/** Whether a step should give names as bytes. @param {string | undefined} encoding */
const rawNames = (encoding) => (encoding && encoding !== 'utf8' ? 1 : 0);

/** @param {string | ArrayBuffer} name @param {string | undefined} encoding */
function nameIn(name, encoding) {
  if (typeof name === 'string') return name;
  return encoding === 'buffer' ? Buffer().from(name) : Buffer().from(name).toString(encoding);
}

/** The path of a folder's entry: bytes, if either part is. @param {Path} folder @param {Path | ArrayBuffer} name @returns {Path} */
function childOf(folder, name) {
  const slash = folder.toString().endsWith('/') ? '' : '/';
  if (typeof folder === 'string' && typeof name === 'string') return folder + slash + name;
  return Buffer().concat([folder, slash, name].map((part) => Buffer().from(part)));
}

module.exports = {
  bytesOf,
  check,
  childOf,
  descriptorOf,
  errno,
  failed,
  flagsOf,
  modeOf,
  nameIn,
  optionsOf,
  pathOf,
  pathOrDescriptor,
  positionOf,
  rawNames,
  timeOf,
};
