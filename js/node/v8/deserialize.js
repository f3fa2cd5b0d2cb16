// v8.deserialize(): a value from the bytes that Node writes. reader.c has the commonest kinds, and this the rest.
const native = require('native:v8_reader');
const { invalidArgType } = require('../../format/errors.js');
const { Buffer } = require('../lib/buffer.js');
const { ERROR_TAGS, HOST_VIEW, REGEXP_FLAGS, TAG, VERSION, VIEWS } = require('./tags.js');

const OLDEST_VERSION = 13;
/** Version 16 only lets the lengths of buffers be larger. */
const NEWEST_VERSION = VERSION + 1;

const damaged = () => new Error('Unable to deserialize cloned data.');

/** Gives it the next number, by which later values may refer to it. @template T @param {WireReader} reader @param {T} object */
function keep(reader, object) {
  reader.objects.push(object);
  return object;
}

/** @param {WireReader} reader */
function readBigInt(reader) {
  const bits = reader.varint();
  const bytes = Buffer.from(reader.raw(bits >>> 1));
  const size = BigInt(`0x0${bytes.reverse().toString('hex')}`);
  return bits & 1 ? -size : size;
}

/** @param {WireReader} reader */
function readString(reader) {
  const text = reader.value();
  if (typeof text !== 'string') throw damaged();
  return text;
}

/** @param {WireReader} reader @param {Map<unknown, unknown> | Set<unknown>} collection @param {number} end */
function readItems(reader, collection, end) {
  let count = 0;
  for (keep(reader, collection); !reader.skip(end); count += collection instanceof Map ? 2 : 1) {
    if (collection instanceof Map) collection.set(reader.value(), reader.value());
    else collection.add(reader.value());
  }
  if (reader.varint() !== count) throw damaged();
  return collection;
}

/** @param {WireReader} reader */
function readError(reader) {
  const name = Object.keys(ERROR_TAGS).find((key) => reader.skip(Number(ERROR_TAGS[key])));
  const error = keep(reader, new (Object(globalThis)[name ?? 'Error'])());
  error.stack = undefined;
  /** @param {string} key @param {unknown} value */
  const define = (key, value) => Object.defineProperty(error, key, { value, writable: true, configurable: true });
  while (!reader.skip(TAG.errorEnd)) {
    if (reader.skip(TAG.message)) define('message', readString(reader));
    else if (reader.skip(TAG.stack)) error.stack = readString(reader);
    else if (reader.skip(TAG.cause)) define('cause', reader.value());
    else throw damaged();
  }
  return error;
}

/** @param {WireReader} reader */
function readResizable(reader) {
  const [size, maxByteLength] = [reader.varint(), reader.varint()];
  const bytes = new Uint8Array(reader.raw(size));
  const buffer = new ArrayBuffer(size, { maxByteLength });
  new Uint8Array(buffer).set(bytes);
  return buffer;
}

/** @param {WireReader} reader */
function readHost(reader) {
  const number = reader.objects.push(undefined) - 1;
  if (reader.isMessage && reader.varint() !== HOST_VIEW) return (reader.objects[number] = reader.value());
  const kind = VIEWS[reader.varint()];
  if (!kind) throw damaged();
  const buffer = reader.raw(reader.varint());
  return (reader.objects[number] = kind === 'Buffer' ? Buffer.from(buffer) : new (Object(globalThis)[kind])(buffer));
}

/** @param {WireReader} reader */
function readRegExp(reader) {
  const [source, bits] = [readString(reader), reader.varint()];
  return new RegExp(source, REGEXP_FLAGS.filter((_, bit) => bits & (1 << bit)).join(''));
}

/** @this {WireReader} @param {number} tag */
function readOther(tag) {
  // prettier-ignore
  switch (tag) {
    case TAG.host: return readHost(this);
    case TAG.bigint: return readBigInt(this);
    case TAG.map: return readItems(this, new Map(), TAG.mapEnd);
    case TAG.set: return readItems(this, new Set(), TAG.setEnd);
    case TAG.error: return readError(this);
    case TAG.date: return keep(this, new Date(this.double()));
    case TAG.regexp: return keep(this, readRegExp(this));
    case TAG.trueObject: case TAG.falseObject: return keep(this, Object(tag === TAG.trueObject));
    case TAG.numberObject: return keep(this, Object(this.double()));
    case TAG.bigintObject: return keep(this, Object(readBigInt(this)));
    case TAG.stringObject: return keep(this, Object(readString(this)));
    case TAG.buffer: return keep(this, this.raw(this.varint()));
    case TAG.resizable: return keep(this, readResizable(this));
  }
  throw damaged();
}

/** @param {Uint8Array} bytes @param {boolean} isMessage */
function read(bytes, isMessage) {
  const reader = native.open(bytes);
  reader.objects = [];
  reader.other = readOther;
  reader.isMessage = isMessage;
  const version = bytes.length > 1 && reader.byte() === TAG.version ? reader.varint() : 0;
  if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
    throw new Error('Unable to deserialize cloned data due to invalid or unsupported version.');
  }
  return reader.value();
}

/** @param {unknown} view */
function deserialize(view) {
  if (!ArrayBuffer.isView(view)) throw invalidArgType('buffer', ['TypedArray', 'DataView'], view);
  return read(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), false);
}

module.exports = { deserialize, read };
