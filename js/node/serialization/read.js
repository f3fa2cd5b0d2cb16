// A value from bytes in the format of format.js, which another process wrote.
const { Buffer } = require('../lib/buffer.js');
const { ERROR_KINDS, ERROR_PART, HOST_VIEW, REGEXP_FLAGS, TAG, VIEWS } = require('./format.js');

const malformed = () => new Error('Unable to deserialize cloned data.');

/** @param {object} object @param {PropertyKey} key @param {unknown} value @param {boolean} enumerable */
const define = (object, key, value, enumerable) =>
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });

class Reader {
  at = 0;
  /** @type {unknown[]} */
  seen = [];

  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    /** @type {any} */
    this.bytes = Buffer.from(buffer);
  }

  /** Returns where they start. @param {number} count */
  skip(count) {
    if (!((this.at += count) <= this.bytes.length)) throw malformed();
    return this.at - count;
  }

  /** @returns {number} */
  byte() {
    return this.bytes[this.skip(1)];
  }

  /** Takes the tag if it comes next. @param {number} tag */
  takes(tag) {
    return this.bytes[this.at] === tag && ++this.at;
  }

  varint() {
    let number = 0;
    for (let weight = 1, byte = 0x80; byte & 0x80; weight *= 0x80) number += ((byte = this.byte()) & 0x7f) * weight;
    return number;
  }

  double() {
    return this.bytes.readDoubleLE(this.skip(8));
  }

  /** @param {number} size @returns {ArrayBuffer} */
  copy(size) {
    return this.bytes.buffer.slice(this.skip(size), this.at);
  }

  /** @param {string} encoding */
  text(encoding) {
    return this.bytes.toString(encoding, this.skip(this.varint()), this.at);
  }

  bigint() {
    const bits = this.varint();
    const number = BigInt(
      `0x0${Buffer.from(this.copy(bits >>> 1))
        .reverse()
        .toString('hex')}`,
    );
    return bits & 1 ? -number : number;
  }

  /** @template T @param {T} object */
  remember(object) {
    this.seen.push(object);
    return object;
  }

  /** @param {any} object @param {number} end */
  properties(object, end) {
    while (!this.takes(end)) {
      const key = this.value();
      if (key in object) define(object, key, this.value(), true);
      else object[key] = this.value();
    }
    this.varint();
    if (end !== TAG.OBJECT_END) object.length = this.varint();
    return object;
  }

  dense() {
    const array = this.remember(/** @type {unknown[]} */ ([]));
    for (let i = 0, length = this.varint(); i < length; i++) if (!this.takes(TAG.HOLE)) array[i] = this.value();
    return this.properties(array, TAG.DENSE_END);
  }

  /** @param {Map<unknown, unknown> | Set<unknown>} collection @param {number} end */
  collection(collection, end) {
    this.remember(collection);
    while (!this.takes(end)) {
      if (collection instanceof Map) collection.set(this.value(), this.value());
      else collection.add(this.value());
    }
    this.varint();
    return collection;
  }

  error() {
    const kind = ERROR_KINDS.get(this.bytes[this.at]);
    if (kind) this.at++;
    const error = this.remember(new (kind ?? Error)());
    define(error, 'stack', undefined, false);
    for (let part; (part = this.byte()) !== ERROR_PART.END;) {
      const name = part === ERROR_PART.MESSAGE ? 'message' : part === ERROR_PART.STACK ? 'stack' : 'cause';
      define(error, name, this.value(), false);
    }
    return error;
  }

  host() {
    const number = this.seen.push(undefined) - 1;
    if (this.varint() !== HOST_VIEW) return (this.seen[number] = this.value());
    const name = VIEWS[this.varint()];
    if (!name) throw malformed();
    const buffer = this.copy(this.varint());
    return (this.seen[number] = name === 'Buffer' ? Buffer.from(buffer) : new (Reflect.get(globalThis, name))(buffer));
  }

  resizable() {
    const [size, maxByteLength] = [this.varint(), this.varint()];
    const bytes = this.bytes.subarray(this.skip(size), this.at);
    const buffer = new ArrayBuffer(size, { maxByteLength });
    new Uint8Array(buffer).set(bytes);
    return this.remember(buffer);
  }

  /** @returns {any} */
  value() {
    while (this.takes(TAG.PADDING));
    switch (this.byte()) {
      case TAG.LATIN1:
        return this.text('latin1');
      case TAG.INT32: {
        const zigzag = this.varint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
      case TAG.OBJECT:
        return this.properties(this.remember({}), TAG.OBJECT_END);
      case TAG.DENSE:
        return this.dense();
      case TAG.DOUBLE:
        return this.double();
      case TAG.TRUE:
        return true;
      case TAG.FALSE:
        return false;
      case TAG.NULL:
        return null;
      case TAG.UNDEFINED:
        return undefined;
      case TAG.UTF16:
        return this.text('utf16le');
      case TAG.UTF8:
        return this.text('utf8');
      case TAG.UINT32:
        return this.varint();
      case TAG.BIGINT:
        return this.bigint();
      case TAG.SEEN:
        return this.seen[this.varint()];
      case TAG.SPARSE:
        this.varint();
        return this.properties(this.remember([]), TAG.SPARSE_END);
      case TAG.MAP:
        return this.collection(new Map(), TAG.MAP_END);
      case TAG.SET:
        return this.collection(new Set(), TAG.SET_END);
      case TAG.ERROR:
        return this.error();
      case TAG.HOST:
        return this.host();
      case TAG.DATE:
        return this.remember(new Date(this.double()));
      case TAG.REGEXP: {
        const [source, bits] = [this.value(), this.varint()];
        return this.remember(new RegExp(source, [...REGEXP_FLAGS].filter((_, bit) => bits & (1 << bit)).join('')));
      }
      case TAG.TRUE_OBJECT:
        return this.remember(Object(true));
      case TAG.FALSE_OBJECT:
        return this.remember(Object(false));
      case TAG.NUMBER_OBJECT:
        return this.remember(Object(this.double()));
      case TAG.BIGINT_OBJECT:
        return this.remember(Object(this.bigint()));
      case TAG.STRING_OBJECT:
        return this.remember(Object(this.value()));
      case TAG.BUFFER:
        return this.remember(this.copy(this.varint()));
      case TAG.RESIZABLE_BUFFER:
        return this.resizable();
    }
    throw malformed();
  }
}

/** @param {ArrayBuffer} buffer */
function deserialize(buffer) {
  const reader = new Reader(buffer);
  if (!reader.takes(TAG.VERSION)) throw malformed();
  reader.varint();
  return reader.value();
}

module.exports = { deserialize };
