// v8.serialize(): a value as the bytes that Node reads.
const { className } = require('native:reflect');
const { Buffer } = require('../lib/buffer.js');
const { ERROR_TAGS, REGEXP_FLAGS, TAG, VERSION, VIEWS } = require('./tags.js');

/** @param {unknown} value */
function refusal(value) {
  const shown =
    typeof value === 'object' ? `#<${className(value) === 'Proxy' ? 'Object' : className(value)}>` : String(value);
  return new Error(`${shown} could not be cloned.`);
}

class Writer {
  bytes = Buffer.alloc(256);
  size = 0;
  /** @type {Map<object, number>} */
  #ids = new Map();

  /** Where the next `count` bytes go. Read `bytes` only after this. @param {number} count */
  #take(count) {
    if (this.size + count > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * (this.size + count));
    return (this.size += count) - count;
  }

  /** @param {number} byte */
  byte(byte) {
    const at = this.#take(1);
    this.bytes[at] = byte;
    return this;
  }

  /** @param {number} number */
  varint(number) {
    for (; number > 127; number = Math.floor(number / 128)) this.byte((number & 127) | 128);
    return this.byte(number);
  }

  /** @param {Uint8Array} bytes */
  #raw(bytes) {
    const at = this.#take(bytes.length);
    this.bytes.set(bytes, at);
  }

  /** @param {number} number */
  #double(number) {
    const at = this.#take(8);
    this.bytes.writeDoubleLE(number, at);
  }

  /** @param {bigint} number */
  #bigint(number) {
    const hex = number ? (number < 0 ? -number : number).toString(16) : '';
    const bytes = Buffer.from(hex.padStart(16 * Math.ceil(hex.length / 16), '0'), 'hex').reverse();
    this.varint(2 * bytes.length + Number(number < 0)).#raw(bytes);
  }

  /** @param {string} text */
  #string(text) {
    const isWide = /[^\0-\xff]/.test(text);
    const size = isWide ? 2 * text.length : text.length;
    // Two-byte characters begin at an even offset.
    if (isWide && (this.size + 1 + Math.ceil((32 - Math.clz32(size)) / 7)) % 2) this.byte(TAG.padding);
    const at = this.byte(isWide ? TAG.utf16 : TAG.latin1)
      .varint(size)
      .#take(size);
    this.bytes.write(text, at, isWide ? 'utf16le' : 'latin1');
  }

  /** @param {unknown} value */
  value(value) {
    if (typeof value === 'string') this.#string(value);
    else if (typeof value === 'number') {
      if (Object.is(value, value | 0)) this.byte(TAG.int32).varint(((value << 1) ^ (value >> 31)) >>> 0);
      else this.byte(TAG.double).#double(value);
    } else if (typeof value === 'bigint') this.byte(TAG.bigint).#bigint(value);
    else if (typeof value === 'boolean') this.byte(value ? TAG.true : TAG.false);
    else if (value == null) this.byte(value === null ? TAG.null : TAG.undefined);
    else if (typeof value !== 'object') throw refusal(value);
    else if (this.#ids.has(value)) this.byte(TAG.reference).varint(Number(this.#ids.get(value)));
    else {
      this.#ids.set(value, this.#ids.size);
      this.#object(value);
    }
  }

  /** @param {any} object @param {string[]} keys @param {number} end */
  #properties(object, keys, end) {
    let count = 0;
    for (const key of keys) {
      if (!Object.hasOwn(object, key)) continue;
      this.value(`${Number(key) >>> 0}` === key && key !== '4294967295' ? Number(key) : key);
      this.value(object[key]);
      count++;
    }
    return this.byte(end).varint(count);
  }

  /** @param {unknown[]} array */
  #array(array) {
    const [{ length }, keys] = [array, Object.keys(array)];
    const isDense = !length || keys[length - 1] === `${length - 1}`;
    this.byte(isDense ? TAG.dense : TAG.sparse).varint(length);
    for (let i = 0; isDense && i < length; i++) this.value(array[i]);
    this.#properties(array, isDense ? keys.slice(length) : keys, isDense ? TAG.denseEnd : TAG.sparseEnd).varint(length);
  }

  /** @param {unknown[]} items @param {number} start @param {number} end */
  #collection(items, start, end) {
    this.byte(start);
    for (const item of items) this.value(item);
    this.byte(end).varint(items.length);
  }

  /** @param {Error} error */
  #error(error) {
    const [message, cause] = ['message', 'cause'].map((key) => Object.getOwnPropertyDescriptor(error, key));
    const [kind, { stack }] = [ERROR_TAGS[error.name], error];
    this.byte(TAG.error);
    if (kind) this.byte(kind);
    if (message && 'value' in message) this.byte(TAG.message).#string(`${message.value}`);
    if (typeof stack === 'string') this.byte(TAG.stack).#string(stack);
    if (cause && 'value' in cause) this.byte(TAG.cause).value(cause.value);
    this.byte(TAG.errorEnd);
  }

  /** @param {any} object */
  #object(object) {
    const kind = className(object);
    switch (kind) {
      case 'Object':
        return this.byte(TAG.object).#properties(object, Object.keys(object), TAG.objectEnd);
      case 'Array':
        return this.#array(object);
      case 'Map':
        return this.#collection([...Map.prototype.entries.call(object)].flat(), TAG.map, TAG.mapEnd);
      case 'Set':
        return this.#collection([...Set.prototype.values.call(object)], TAG.set, TAG.setEnd);
      case 'Error':
        return this.#error(object);
      case 'Date':
        return this.byte(TAG.date).#double(Date.prototype.getTime.call(object));
      case 'Boolean':
        return this.byte(Boolean.prototype.valueOf.call(object) ? TAG.trueObject : TAG.falseObject);
      case 'Number':
        return this.byte(TAG.numberObject).#double(Number.prototype.valueOf.call(object));
      case 'BigInt':
        return this.byte(TAG.bigintObject).#bigint(BigInt.prototype.valueOf.call(object));
      case 'String':
        return this.byte(TAG.stringObject).#string(String.prototype.valueOf.call(object));
      case 'RegExp':
        this.byte(TAG.regexp).#string(object.source);
        return this.varint([...object.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
      case 'ArrayBuffer':
        this.byte(object.resizable ? TAG.resizable : TAG.buffer).varint(object.byteLength);
        if (object.resizable) this.varint(object.maxByteLength);
        return this.#raw(new Uint8Array(object));
    }
    if (!VIEWS.includes(kind)) throw refusal(object);
    this.byte(TAG.host).varint(VIEWS.indexOf(object.constructor === Buffer ? 'Buffer' : kind));
    return this.varint(object.byteLength).#raw(new Uint8Array(object.buffer, object.byteOffset, object.byteLength));
  }
}

/** @param {unknown} value */
function serialize(value) {
  const writer = new Writer();
  writer.byte(TAG.version).varint(VERSION).value(value);
  return Buffer.from(writer.bytes.subarray(0, writer.size));
}

module.exports = { serialize };
