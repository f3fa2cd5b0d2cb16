// The Buffer function: the ways to make one. There is no shared pool, so no Buffer exposes another's bytes.
const native = require('native:bytes');
const codec = require('native:codec');
const { ENCODINGS, encodingId, findEncoding, isArrayBuffer } = require('../../webapi/encoding/codec.js');
const {
  Bytes,
  MAX_LENGTH,
  bytesOfText,
  checkBytes,
  checkOffset,
  errors,
  isBytes,
  bufferErrors,
} = require('./class.js');
const { methods } = require('./methods.js');

/** @param {any} size */
function allocate(size) {
  if (!(typeof size === 'number' && size >= 0 && size < 2 ** 31)) {
    require('../../format/validate.js').validateNumber(size, 'size', 0, MAX_LENGTH);
    throw errors().codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', 'Cannot create a Buffer of 2 GiB or more');
  }
  return new Bytes(size);
}

/** @param {ArrayBufferLike} memory @param {any} offset @param {any} length */
function viewOf(memory, offset, length) {
  const start = +offset || 0;
  const room = memory.byteLength - start;
  if (room < 0) throw bufferErrors().outOfBounds('offset');
  if (length > room) throw bufferErrors().outOfBounds('length');
  return new Bytes(memory, start, length === undefined ? undefined : length > 0 ? +length : 0);
}

/** @param {ArrayLike<number>} items */
function copyOf(items) {
  const bytes = new Bytes(typeof items.length === 'number' && items.length > 0 ? items.length : 0);
  if (bytes.length) bytes.set(items);
  return bytes;
}

/** @param {any} value @param {any} [encodingOrOffset] @param {any} [length] @returns {Bytes} */
function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    return bytesOfText(
      value,
      typeof encodingOrOffset === 'string' && encodingOrOffset ? encodingId(encodingOrOffset) : 0,
    );
  }
  if (typeof value === 'object' && value !== null) {
    if (isArrayBuffer(value)) return viewOf(value, encodingOrOffset, length);
    const plain = value.valueOf?.();
    if (plain !== value && plain !== null && (typeof plain === 'string' || typeof plain === 'object')) {
      return from(plain, encodingOrOffset, length);
    }
    if (value.length !== undefined || isArrayBuffer(value.buffer)) return copyOf(value);
    if (value.type === 'Buffer' && Array.isArray(value.data)) return copyOf(value.data);
    const primitive = value[Symbol.toPrimitive]?.('string');
    if (typeof primitive === 'string') return from(primitive, encodingOrOffset);
  }
  const expected = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
  throw errors().invalidArgType('first argument', expected, value);
}

/** @type {any} */
const Buffer = /** @param {any} value @param {any} encodingOrOffset @param {any} length */ function Buffer(
  value,
  encodingOrOffset,
  length,
) {
  if (typeof value !== 'number') return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') throw errors().invalidArgType('string', 'string', value);
  return allocate(value);
};

Object.assign(Buffer, {
  poolSize: 65536,
  from,

  /** @param {any} view @param {number} [offset] @param {number} [length] */
  copyBytesFrom(view, offset = 0, length = MAX_LENGTH) {
    if (!ArrayBuffer.isView(view) || view instanceof DataView)
      throw errors().invalidArgType('view', 'TypedArray', view);
    const end = checkOffset(offset, 'offset') + checkOffset(length, 'length');
    const part = /** @type {Uint8Array} */ (view).subarray(offset, end);
    return copyOf(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  },

  of: (/** @type {number[]} */ ...items) => copyOf(items),

  /** @param {number} size @param {unknown} [fill] @param {string} [encoding] */
  alloc(size, fill, encoding) {
    const bytes = allocate(size);
    return fill === undefined || fill === 0 || size === 0
      ? bytes
      : methods.fill.call(bytes, fill, 0, bytes.length, encoding);
  },

  allocUnsafe: (/** @type {number} */ size) => allocate(size),
  allocUnsafeSlow: (/** @type {number} */ size) => allocate(size),
  isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,

  /** @param {Uint8Array} a @param {Uint8Array} b */
  compare(a, b) {
    checkBytes(a, 'buf1');
    checkBytes(b, 'buf2');
    return native.compare(a, b);
  },

  isEncoding: (/** @type {unknown} */ name) => typeof name === 'string' && findEncoding(name) !== undefined,

  /** @param {Uint8Array[]} list @param {number} [length] */
  concat(list, length) {
    if (!Array.isArray(list)) throw errors().invalidArgType('list', 'Array', list);
    if (list.length === 0) return new Bytes(0);
    let total = 0;
    for (let i = 0; i < list.length; i++) {
      if (!isBytes(list[i])) throw bufferErrors().notBytes(`list[${i}]`, list[i]);
      total += list[i].byteLength;
    }
    const whole = new Bytes(length === undefined ? total : checkOffset(length, 'length'));
    for (let i = 0, at = 0; i < list.length; i++) at += native.copy(list[i], whole, at, 0, total);
    return whole;
  },

  /** @param {any} value @param {unknown} [encoding] */
  byteLength(value, encoding) {
    if (typeof value !== 'string') {
      if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
      throw errors().invalidArgType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
    }
    switch (encoding && ENCODINGS[findEncoding(`${encoding}`) ?? 0]) {
      case 'utf16le':
        return value.length * 2;
      case 'latin1':
      case 'ascii':
        return value.length;
      case 'hex':
        return value.length >>> 1;
      case 'base64':
      case 'base64url':
        return ((value.length - (value.endsWith('==') ? 2 : value.endsWith('=') ? 1 : 0)) * 3) >>> 2;
      default:
        return codec.utf8Length(value);
    }
  },
});

Buffer.prototype = Bytes.prototype;
Buffer.prototype.constructor = Buffer;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });

module.exports = { Buffer };
