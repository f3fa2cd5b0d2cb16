// v8.deserialize(): a value from the bytes that Node writes.
const { invalidArgType } = require('../../format/errors.js');
const { Buffer } = require('../lib/buffer.js');
const { ERROR_TAGS, REGEXP_FLAGS, TAG, VERSION, VIEWS } = require('./tags.js');

const OLDEST_VERSION = 13;
/** Version 16 only lets the lengths of buffers be larger. */
const NEWEST_VERSION = VERSION + 1;

const damaged = () => new Error('Unable to deserialize cloned data.');

class Reader {
  #bytes;
  #at = 0;
  /** @type {unknown[]} */
  #objects = [];

  /** @param {any} bytes A Buffer. */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** @param {number} size */
  #raw(size) {
    if (this.#at + size > this.#bytes.length) throw damaged();
    return this.#bytes.subarray(this.#at, (this.#at += size));
  }

  /** @returns {number} */
  byte() {
    if (this.#at >= this.#bytes.length) throw damaged();
    return this.#bytes[this.#at++];
  }

  varint() {
    for (let number = 0, scale = 1; scale <= 2 ** 49; scale *= 128) {
      const byte = this.byte();
      number += (byte & 127) * scale;
      if (byte < 128) return number;
    }
    throw damaged();
  }

  /** Passes over the tag if it comes next. @param {number} tag */
  #skip(tag) {
    while (this.#bytes[this.#at] === TAG.padding) this.#at++;
    return this.#bytes[this.#at] === tag && ++this.#at > 0;
  }

  /** @param {number} count */
  #expect(count) {
    if (this.varint() !== count) throw damaged();
  }

  #double() {
    return this.#raw(8).readDoubleLE();
  }

  #bigint() {
    const bits = this.varint();
    const size = BigInt(
      `0x0${Buffer.from(this.#raw(bits >>> 1))
        .reverse()
        .toString('hex')}`,
    );
    return bits & 1 ? -size : size;
  }

  #string() {
    const text = this.value();
    if (typeof text !== 'string') throw damaged();
    return text;
  }

  /** Gives it the next number, by which later values may refer to it. @template T @param {T} object */
  #keep(object) {
    this.#objects.push(object);
    return object;
  }

  /** @param {object} object @param {number} end */
  #properties(object, end) {
    let count = 0;
    for (; !this.#skip(end); count++) {
      const key = this.value();
      if (typeof key !== 'string' && typeof key !== 'number') throw damaged();
      const descriptor = { value: this.value(), writable: true, enumerable: true, configurable: true };
      if (!Reflect.defineProperty(object, key, descriptor)) throw damaged();
    }
    this.#expect(count);
    return object;
  }

  /** @param {boolean} isDense */
  #array(isDense) {
    const length = this.varint();
    if (length > (isDense ? this.#bytes.length : 2 ** 32 - 1)) throw damaged();
    const array = this.#keep(/** @type {unknown[]} */ ([]));
    for (let i = 0; isDense && i < length; i++) if (!this.#skip(TAG.hole)) array[i] = this.value();
    array.length = length;
    this.#properties(array, isDense ? TAG.denseEnd : TAG.sparseEnd);
    this.#expect(length);
    return array;
  }

  /** @param {Map<unknown, unknown> | Set<unknown>} collection @param {number} end */
  #collection(collection, end) {
    let count = 0;
    for (this.#keep(collection); !this.#skip(end); count += collection instanceof Map ? 2 : 1) {
      if (collection instanceof Map) collection.set(this.value(), this.value());
      else collection.add(this.value());
    }
    this.#expect(count);
    return collection;
  }

  #error() {
    const name = Object.keys(ERROR_TAGS).find((key) => this.#skip(Number(ERROR_TAGS[key])));
    const error = this.#keep(new (Object(globalThis)[name ?? 'Error'])());
    error.stack = undefined;
    /** @param {string} key @param {unknown} value */
    const define = (key, value) => Object.defineProperty(error, key, { value, writable: true, configurable: true });
    while (!this.#skip(TAG.errorEnd)) {
      if (this.#skip(TAG.message)) define('message', this.#string());
      else if (this.#skip(TAG.stack)) error.stack = this.#string();
      else if (this.#skip(TAG.cause)) define('cause', this.value());
      else throw damaged();
    }
    return error;
  }

  /** @param {boolean} isResizable */
  #buffer(isResizable) {
    const size = this.varint();
    const options = isResizable ? { maxByteLength: this.varint() } : undefined;
    const bytes = this.#raw(size);
    const buffer = new ArrayBuffer(size, options);
    new Uint8Array(buffer).set(bytes);
    return buffer;
  }

  #view() {
    const kind = VIEWS[this.varint()];
    if (!kind) throw damaged();
    const buffer = this.#buffer(false);
    return kind === 'Buffer' ? Buffer.from(buffer) : new (Object(globalThis)[kind])(buffer);
  }

  #regexp() {
    const [source, bits] = [this.#string(), this.varint()];
    return new RegExp(source, REGEXP_FLAGS.filter((_, bit) => bits & (1 << bit)).join(''));
  }

  /** @returns {unknown} */
  value() {
    let tag;
    while ((tag = this.byte()) === TAG.padding);
    // prettier-ignore
    switch (tag) {
      case TAG.latin1: return this.#raw(this.varint()).toString('latin1');
      case TAG.int32: return ((zigzag) => (zigzag >>> 1) ^ -(zigzag & 1))(this.varint());
      case TAG.object: return this.#properties(this.#keep({}), TAG.objectEnd);
      case TAG.dense: case TAG.sparse: return this.#array(tag === TAG.dense);
      case TAG.true: case TAG.false: return tag === TAG.true;
      case TAG.null: return null;
      case TAG.undefined: return undefined;
      case TAG.uint32: return this.varint();
      case TAG.double: return this.#double();
      case TAG.bigint: return this.#bigint();
      case TAG.utf8: return this.#raw(this.varint()).toString();
      case TAG.utf16: return this.#raw(this.varint()).toString('utf16le');
      case TAG.map: return this.#collection(new Map(), TAG.mapEnd);
      case TAG.set: return this.#collection(new Set(), TAG.setEnd);
      case TAG.error: return this.#error();
      case TAG.date: return this.#keep(new Date(this.#double()));
      case TAG.regexp: return this.#keep(this.#regexp());
      case TAG.trueObject: case TAG.falseObject: return this.#keep(Object(tag === TAG.trueObject));
      case TAG.numberObject: return this.#keep(Object(this.#double()));
      case TAG.bigintObject: return this.#keep(Object(this.#bigint()));
      case TAG.stringObject: return this.#keep(Object(this.#string()));
      case TAG.buffer: case TAG.resizable: return this.#keep(this.#buffer(tag === TAG.resizable));
      case TAG.host: return this.#keep(this.#view());
    }
    const known = tag === TAG.reference && this.#objects[this.varint()];
    if (!known) throw damaged();
    return known;
  }
}

/** @param {unknown} view */
function deserialize(view) {
  if (!ArrayBuffer.isView(view)) throw invalidArgType('buffer', ['TypedArray', 'DataView'], view);
  const reader = new Reader(Buffer.from(view.buffer, view.byteOffset, view.byteLength));
  const version = view.byteLength > 1 && reader.byte() === TAG.version ? reader.varint() : 0;
  if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
    throw new Error('Unable to deserialize cloned data due to invalid or unsupported version.');
  }
  return reader.value();
}

module.exports = { deserialize };
