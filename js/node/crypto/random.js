// Node's random functions. A callback comes in the poll phase, as from the work pool.
const { asFromPool, nextTick } = require('native:schedule');
const { fillRandom, randomBelow, randomUUID: newUUID } = require('../../webapi/crypto/random.js');
const { validateBoolean, validateFunction, validateNumber, validateObject } = require('../../format/validate.js');

const errors = () => require('../../format/errors.js');

const MAX_BYTES = 2 ** 31 - 1;
const MAX_RANGE = 2 ** 48 - 1;

/**
 * @param {any} source
 * @param {string} name
 * @returns {Uint8Array}
 */
function bytesOf(source, name) {
  const bytes = require('../../webapi/encoding/codec.js').viewBytes(source);
  if (bytes) return bytes;
  throw errors().invalidArgType(name, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], source);
}

/**
 * @param {any} target
 * @param {number} [offset] Like `size`, in the target's elements.
 * @param {number} [size]
 */
function randomFillSync(target, offset = 0, size = undefined) {
  const bytes = bytesOf(target, 'buf');
  const unit = target.BYTES_PER_ELEMENT ?? 1;
  validateNumber(offset, 'offset', 0, bytes.length / unit);
  if (size !== undefined) validateNumber(size, 'size', 0, MAX_BYTES);
  const start = Math.trunc(offset) * unit;
  const end = size === undefined ? bytes.length : start + Math.trunc(size) * unit;
  if (end > bytes.length) throw errors().outOfRange('size + offset', `<= ${bytes.length}`, end);
  fillRandom(bytes.subarray(start, end));
  return target;
}

/**
 * @param {unknown} target
 * @param {any[]} rest An offset and a size, if wanted, then the callback.
 */
function randomFill(target, ...rest) {
  const callback = rest.pop();
  validateFunction(callback, 'callback');
  randomFillSync(target, ...rest);
  asFromPool(() => callback(null, target));
}

/**
 * @param {number} size
 * @param {Function} [callback]
 */
function randomBytes(size, callback) {
  validateNumber(size, 'size', 0, MAX_BYTES);
  const bytes = require('../lib/buffer.js').Buffer.alloc(Math.trunc(size));
  if (callback !== undefined) return randomFill(bytes, callback);
  fillRandom(bytes);
  return bytes;
}

/** @param {any[]} given A lowest value if wanted, the one above the highest, and perhaps a callback. */
function randomInt(...given) {
  const hasMin = given[1] !== undefined && typeof given[1] !== 'function';
  const [min, max, callback] = hasMin ? given : [0, ...given];
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw errors().invalidArgType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw errors().invalidArgType('max', 'a safe integer', max);
  if (max <= min) throw errors().outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (max - min > MAX_RANGE) throw errors().outOfRange(hasMin ? 'max - min' : 'max', `<= ${MAX_RANGE}`, max - min);
  const number = min + randomBelow(max - min);
  return callback ? nextTick(callback, undefined, number) : number;
}

/** @param {any} [options] */
function randomUUID(options) {
  if (options === undefined) return newUUID();
  validateObject(options, 'options');
  const { disableEntropyCache = false } = options;
  validateBoolean(disableEntropyCache, 'options.disableEntropyCache');
  return disableEntropyCache ? require('native:crypto').uuid(randomFillSync(new Uint8Array(16)), 0) : newUUID();
}

/** It starts with the time, so later ones sort after earlier ones. @param {any} [options] */
function randomUUIDv7(options) {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID(options).slice(15)}`;
}

/**
 * @param {unknown} first
 * @param {unknown} second
 */
function timingSafeEqual(first, second) {
  const [a, b] = [bytesOf(first, 'buf1'), bytesOf(second, 'buf2')];
  if (a.length === b.length) return require('native:crypto').equal(a, b);
  throw errors().codedError(
    RangeError,
    'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
    'Input buffers must have the same byte length',
  );
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7, timingSafeEqual };
