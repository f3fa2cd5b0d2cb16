// A value as bytes, in the format of format.js.
const { brandOf, typedArrayName } = require('../../format/inspect/brands.js');
const { Buffer } = require('../lib/buffer.js');
const { ERROR_KINDS, ERROR_PART, HOST_VIEW, REGEXP_FLAGS, TAG, VERSION, VIEWS } = require('./format.js');

const BEYOND_LATIN1 = /[^\0-\xff]/;

/** @param {unknown} value */
function uncloneable(value) {
  const shown = typeof value === 'object' ? `#<${value?.constructor?.name ?? 'Object'}>` : String(value);
  return new Error(`${shown} could not be cloned.`);
}

class Writer {
  /** @type {any} */
  bytes = Buffer.alloc(256);
  /** Objects are numbered as they are met. @type {Map<object, number>} */
  seen = new Map();

  /** @param {number} size */
  constructor(size) {
    this.size = size;
  }

  /** Returns where they start. @param {number} count */
  extend(count) {
    const at = this.size;
    if ((this.size += count) > this.bytes.length) {
      const larger = Buffer.alloc(Math.max(2 * this.bytes.length, this.size + 256));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    return at;
  }

  /** @param {number} byte */
  byte(byte) {
    const at = this.extend(1);
    this.bytes[at] = byte;
    return this;
  }

  /** @param {number} number */
  varint(number) {
    for (; number > 0x7f; number = Math.floor(number / 0x80)) this.byte(number | 0x80);
    return this.byte(number);
  }

  /** @param {number} number */
  double(number) {
    const at = this.extend(8);
    this.bytes.writeDoubleLE(number, at);
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    const at = this.extend(bytes.length);
    this.bytes.set(bytes, at);
  }

  /** @param {string} text */
  string(text) {
    const wide = BEYOND_LATIN1.test(text);
    const size = wide ? 2 * text.length : text.length;
    const at = this.byte(wide ? TAG.UTF16 : TAG.LATIN1)
      .varint(size)
      .extend(size);
    this.bytes.write(text, at, size, wide ? 'utf16le' : 'latin1');
  }

  /** @param {bigint} number */
  bigint(number) {
    const digits = number ? (number < 0 ? -number : number).toString(16) : '';
    const bytes = Buffer.from(digits.padStart(16 * Math.ceil(digits.length / 16), '0'), 'hex').reverse();
    this.varint(2 * bytes.length + (number < 0 ? 1 : 0)).raw(bytes);
  }

  /** @param {any} value @returns {unknown} */
  value(value) {
    switch (typeof value) {
      case 'string':
        return this.string(value);
      case 'number':
        if (!Object.is(value, value | 0)) return this.byte(TAG.DOUBLE).double(value);
        return this.byte(TAG.INT32).varint(((value << 1) ^ (value >> 31)) >>> 0);
      case 'boolean':
        return this.byte(value ? TAG.TRUE : TAG.FALSE);
      case 'undefined':
        return this.byte(TAG.UNDEFINED);
      case 'bigint':
        return this.byte(TAG.BIGINT).bigint(value);
      case 'object':
        return value ? this.object(value) : this.byte(TAG.NULL);
    }
    throw uncloneable(value);
  }

  /** @param {any} object @param {string[]} keys @param {number} end */
  properties(object, keys, end) {
    for (const key of keys) {
      this.string(key);
      this.value(object[key]);
    }
    return this.byte(end).varint(keys.length);
  }

  /** @param {unknown[]} array */
  array(array) {
    const { length } = array;
    const keys = Object.keys(array);
    if (length && keys[length - 1] !== `${length - 1}`)
      return this.byte(TAG.SPARSE).varint(length).properties(array, keys, TAG.SPARSE_END).varint(length);
    this.byte(TAG.DENSE).varint(length);
    for (let i = 0; i < length; i++) this.value(array[i]);
    return this.properties(array, keys.slice(length), TAG.DENSE_END).varint(length);
  }

  /** @param {number} start @param {unknown[]} items @param {number} end */
  collection(start, items, end) {
    this.byte(start);
    for (const item of items) this.value(item);
    return this.byte(end).varint(items.length);
  }

  /** @param {Error} error */
  error(error) {
    this.byte(TAG.ERROR);
    for (const [tag, kind] of ERROR_KINDS) if (error.name === kind.name) this.byte(tag);
    if (Object.hasOwn(error, 'message')) this.byte(ERROR_PART.MESSAGE).string(`${error.message}`);
    if (typeof error.stack === 'string') this.byte(ERROR_PART.STACK).string(error.stack);
    if (Object.hasOwn(error, 'cause')) this.byte(ERROR_PART.CAUSE).value(error.cause);
    return this.byte(ERROR_PART.END);
  }

  /** @param {any} value */
  object(value) {
    const number = this.seen.get(value);
    if (number !== undefined) return this.byte(TAG.SEEN).varint(number);
    this.seen.set(value, this.seen.size);
    switch (brandOf(value)) {
      case 'Object':
        return this.byte(TAG.OBJECT).properties(value, Object.keys(value), TAG.OBJECT_END);
      case 'Array':
        return this.array(value);
      case 'Map':
        return this.collection(TAG.MAP, [...Map.prototype.entries.call(value)].flat(), TAG.MAP_END);
      case 'Set':
        return this.collection(TAG.SET, [...Set.prototype.values.call(value)], TAG.SET_END);
      case 'Error':
        return this.error(value);
      case 'Date':
        return this.byte(TAG.DATE).double(Date.prototype.getTime.call(value));
      case 'RegExp':
        this.byte(TAG.REGEXP).string(value.source);
        return this.varint([...value.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
      case 'Boolean':
        return this.byte(Boolean.prototype.valueOf.call(value) ? TAG.TRUE_OBJECT : TAG.FALSE_OBJECT);
      case 'Number':
        return this.byte(TAG.NUMBER_OBJECT).double(Number.prototype.valueOf.call(value));
      case 'BigInt':
        return this.byte(TAG.BIGINT_OBJECT).bigint(BigInt.prototype.valueOf.call(value));
      case 'String':
        return this.byte(TAG.STRING_OBJECT).string(String.prototype.valueOf.call(value));
      case 'ArrayBuffer':
        this.byte(value.resizable ? TAG.RESIZABLE_BUFFER : TAG.BUFFER).varint(value.byteLength);
        return (value.resizable ? this.varint(value.maxByteLength) : this).raw(new Uint8Array(value));
      case 'DataView':
      case 'TypedArray': {
        const kind = VIEWS.indexOf(value instanceof Buffer ? 'Buffer' : (typedArrayName(value) ?? 'DataView'));
        this.byte(TAG.HOST).varint(HOST_VIEW).varint(kind).varint(value.byteLength);
        return this.raw(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
      }
    }
    throw uncloneable(value);
  }
}

/** @param {unknown} value @param {number} room How many bytes to leave free at the start. @returns {Uint8Array} */
function serialize(value, room) {
  const writer = new Writer(room);
  writer.byte(TAG.VERSION).varint(VERSION).value(value);
  return writer.bytes.subarray(0, writer.size);
}

module.exports = { serialize };
