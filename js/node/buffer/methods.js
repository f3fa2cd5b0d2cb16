// The methods of a Buffer.
const numbers = require('native:buffer_numbers');
const native = require('native:bytes');
const codec = require('native:codec');
const { ENCODINGS, encodingId, viewBytes } = require('../../webapi/encoding/codec.js');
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

const UTF8 = encodingId('utf8');
const UTF16 = encodingId('utf16le');
const { fill, indexOf, lastIndexOf, subarray, copyWithin } = Uint8Array.prototype;

const settings = { INSPECT_MAX_BYTES: 50 };

/** @param {any} value */
const truncated = (value) => Math.trunc(value) || 0;

/** @param {any} value @param {string} name */
function notNegative(value, name) {
  const number = Math.floor(value);
  if (!Number.isSafeInteger(number)) return 0;
  if (number < 0) throw errors().outOfRange(name, '>= 0', number);
  return number;
}

/** @param {Uint8Array} bytes @param {unknown} value @param {any} from @param {unknown} encoding @param {1 | -1} way */
function search(bytes, value, from, encoding, way) {
  if (typeof from === 'string') [from, encoding] = [undefined, from];
  const { length } = bytes;
  let start = Math.trunc(+from);
  if (Number.isNaN(start)) start = way > 0 ? 0 : length;
  if (typeof value === 'number') return (way > 0 ? indexOf : lastIndexOf).call(bytes, value & 255, start);

  const id = encoding === undefined ? UTF8 : encodingId(encoding);
  const needle = typeof value === 'string' ? bytesOfText(value, id) : value;
  if (!isBytes(needle)) throw errors().invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  start = Math.min(start < 0 ? start + length : start, length);
  if (needle.length === 0) return Math.max(start, 0);
  if (way > 0) start = Math.max(start, 0);
  if (start < 0 || (id === UTF16 && needle.length < 2)) return -1;
  return id === UTF16 ? native.search(bytes, needle, start & ~1, way * 2) : native.search(bytes, needle, start, way);
}

/** @param {Uint8Array} bytes @param {Uint8Array} pattern @param {number} start @param {number} end */
function repeat(bytes, pattern, start, end) {
  let done = native.copy(pattern, bytes, start, 0, end - start);
  for (; start + done < end; done *= 2) copyWithin.call(bytes, start + done, start, Math.min(start + done, end - done));
}

/** @type {Record<PropertyKey, any> & ThisType<Uint8Array & Record<string, any>>} */
const methods = {
  /** @param {unknown} [encoding] @param {any} [start] @param {any} [end] */
  toString(encoding, start, end) {
    const { length } = this;
    const from = start > 0 ? Math.trunc(start) : 0;
    const to = end === undefined || end > length ? length : truncated(end);
    return to <= from ? '' : codec.decode(this, encoding === undefined ? UTF8 : encodingId(encoding), from, to);
  },

  /** @param {unknown} text @param {any} [offset] @param {any} [length] @param {unknown} [encoding] */
  write(text, offset, length, encoding) {
    const size = this.length;
    if (offset === undefined) [offset, length, encoding] = [0, undefined, undefined];
    else if (length === undefined && typeof offset === 'string') [offset, encoding] = [0, offset];
    else if (typeof length === 'string') [length, encoding] = [undefined, length];
    checkOffset(offset, 'offset', size);
    const end = length === undefined ? size : offset + checkOffset(length, 'length', size);
    const id = encoding ? encodingId(encoding) : UTF8;
    if (typeof text !== 'string')
      throw errors().codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'argument must be a string');
    return codec.write(this, id, offset, end, text);
  },

  /** @param {any} value @param {any} [start] @param {any} [end] @param {any} [encoding] */
  fill(value, start, end, encoding) {
    let pattern = viewBytes(ArrayBuffer.isView(value) ? value : undefined);
    if (typeof value === 'string') {
      if (start === undefined || typeof start === 'string') [start, end, encoding] = [0, undefined, start];
      else if (typeof end === 'string') [end, encoding] = [undefined, end];
      if (encoding != null) require('../../format/validate.js').validateString(encoding, 'encoding');
      const id = encoding ? encodingId(encoding) : UTF8;
      if (value) pattern = bytesOfText(value, id);
    }
    const from = start === undefined ? 0 : checkOffset(start, 'offset');
    const to = start === undefined || end === undefined ? this.length : checkOffset(end, 'end', this.length);
    if (from >= to) return this;
    if (!pattern) return fill.call(this, value, from, to);
    if (pattern.length === 0) throw errors().invalidArgValue('value', value);
    repeat(this, pattern, from, to);
    return this;
  },

  /** @param {Uint8Array} target @param {unknown} [targetStart] @param {unknown} [sourceStart] @param {unknown} [sourceEnd] */
  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = MAX_LENGTH) {
    if (!ArrayBuffer.isView(target)) throw bufferErrors().notBytes('target', target);
    const to = notNegative(targetStart, 'targetStart');
    const start = Math.floor(/** @type {number} */ (sourceStart));
    const from = Number.isSafeInteger(start) ? checkOffset(start, 'sourceStart', this.length) : 0;
    return native.copy(
      this,
      /** @type {Uint8Array} */ (viewBytes(target)),
      to,
      from,
      notNegative(sourceEnd, 'sourceEnd'),
    );
  },

  /** @param {Uint8Array} other */
  equals(other) {
    checkBytes(other, 'otherBuffer');
    return this.length === other.length && native.compare(this, other) === 0;
  },

  /** @param {Uint8Array} target @param {number} [targetStart] @param {number} [targetEnd] @param {number} [sourceStart] @param {number} [sourceEnd] */
  compare(target, targetStart = 0, targetEnd = target?.length, sourceStart = 0, sourceEnd = undefined) {
    checkBytes(target, 'target');
    if (arguments.length === 1) return native.compare(this, target);
    checkOffset(targetStart, 'targetStart');
    checkOffset(targetEnd, 'targetEnd', target.length);
    checkOffset(sourceStart, 'sourceStart');
    if (sourceEnd !== undefined) checkOffset(sourceEnd, 'sourceEnd', this.length);
    return native.compare(subarray.call(this, sourceStart, sourceEnd), subarray.call(target, targetStart, targetEnd));
  },

  /** @param {unknown} value @param {unknown} [from] @param {unknown} [encoding] */
  indexOf(value, from, encoding) {
    return search(this, value, from, encoding, 1);
  },

  /** @param {unknown} value @param {unknown} [from] @param {unknown} [encoding] */
  lastIndexOf(value, from, encoding) {
    return search(this, value, from, encoding, -1);
  },

  /** @param {unknown} value @param {unknown} [from] @param {unknown} [encoding] */
  includes(value, from, encoding) {
    return search(this, value, from, encoding, 1) !== -1;
  },

  // `Buffer[Symbol.species]` makes the engine's own method give a Buffer.
  subarray,
  slice: subarray,

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  /** @param {number} [_depth] @param {any} [options] */
  inspect(_depth, options) {
    return require('./inspect.js').inspectBuffer(this, settings.INSPECT_MAX_BYTES, options);
  },
};
methods.toLocaleString = methods.toString;
methods[Symbol.for('nodejs.util.inspect.custom')] = methods.inspect;

for (const bits of [16, 32, 64]) {
  methods[`swap${bits}`] = /** @this {Uint8Array} */ function () {
    if (this.length % (bits / 8)) {
      throw errors().codedError(
        RangeError,
        'ERR_INVALID_BUFFER_SIZE',
        `Buffer size must be a multiple of ${bits}-bits`,
      );
    }
    native.swap(this, bits / 8);
    return this;
  };
}

// Undocumented, but old libraries call them: utf8Slice, hexWrite and so on.
ENCODINGS.forEach((encoding, id) => {
  const name = id === UTF16 ? 'ucs2' : encoding;
  methods[`${name}Slice`] = /** @this {Uint8Array} */ function (start = 0, end = MAX_LENGTH) {
    return codec.decode(this, id, start, end);
  };
  methods[`${name}Write`] = /** @this {Uint8Array} */ function (text = '', offset = 0, length = MAX_LENGTH) {
    return codec.write(this, id, offset, Math.min(offset + length, this.length), text);
  };
});

/** @param {string} type @param {number} format */
function addNumber(type, format) {
  methods[`read${type}`] = numbers.reader(`read${type}`, format);
  methods[`write${type}`] = numbers.writer(`write${type}`, format);
  if (!type.includes('UInt')) return;
  const alias = type.replace('UInt', 'Uint');
  methods[`read${alias}`] = methods[`read${type}`];
  methods[`write${alias}`] = methods[`write${type}`];
}

const { SIGNED, FLOAT, HIGH_FIRST } = numbers;
addNumber('UInt8', 1);
addNumber('Int8', SIGNED | 1);
for (const [type, format] of Object.entries({
  UInt: 0,
  UInt16: 2,
  UInt32: 4,
  BigUInt64: 8,
  Int: SIGNED,
  Int16: SIGNED | 2,
  Int32: SIGNED | 4,
  BigInt64: SIGNED | 8,
  Float: FLOAT | 4,
  Double: FLOAT | 8,
})) {
  addNumber(`${type}LE`, format);
  addNumber(`${type}BE`, format | HIGH_FIRST);
}

Object.assign(Bytes.prototype, methods);
for (const [name, meaning] of /** @type {const} */ ([
  ['parent', 'buffer'],
  ['offset', 'byteOffset'],
])) {
  Object.defineProperty(Bytes.prototype, name, {
    enumerable: true,
    get() {
      return this instanceof Bytes ? this[meaning] : undefined;
    },
  });
}

module.exports = { methods, settings };
