// Text to bytes and back, in the encodings that Node's Buffer knows.
const native = require('native:codec');

/** Each one's place is its number in codec.c. */
const ENCODINGS = ['utf8', 'utf16le', 'latin1', 'ascii', 'hex', 'base64', 'base64url'];

/** @type {Record<string, number | undefined>} */
const ids = Object.setPrototypeOf({ 'utf-8': 0, 'utf-16le': 1, ucs2: 1, 'ucs-2': 1, binary: 2 }, null);
ENCODINGS.forEach((name, id) => (ids[name] = id));

/** @param {string} name */
const findEncoding = (name) => ids[name] ?? ids[name.toLowerCase()];

/** Throws if there is no such encoding. @param {unknown} name @returns {number} */
function encodingId(name) {
  const id = findEncoding(`${name}`);
  if (id === undefined) throw require('../../format/errors.js').unknownEncoding(name);
  return id;
}

/**
 * An encoding's usual name, `utf8` if none is given, or nothing if it is unknown.
 * @param {unknown} name
 * @returns {string | undefined}
 */
const normalizeEncoding = (name) => (name == null || name === '' ? 'utf8' : ENCODINGS[findEncoding(`${name}`) ?? -1]);

/** @param {string} text @param {string} [encoding] */
const encode = (text, encoding) => new Uint8Array(native.encode(text, encoding ? encodingId(encoding) : 0));

/** A byte order mark is kept. @param {Uint8Array} bytes @param {string} [encoding] */
const decode = (bytes, encoding) => native.decode(bytes, encoding ? encodingId(encoding) : 0);

/** Shared or not, and of any realm. @param {unknown} value @returns {value is ArrayBuffer | SharedArrayBuffer} */
const isArrayBuffer = (value) => require('native:reflect').className(value).endsWith('ArrayBuffer');

/**
 * The bytes of any buffer or view, without a copy; nothing for another value.
 * @param {any} source
 * @returns {Uint8Array | undefined}
 */
function viewBytes(source) {
  if (ArrayBuffer.isView(source)) {
    if (source.buffer.byteLength === 0) return new Uint8Array(0);
    return source instanceof Uint8Array ? source : new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  }
  if (!isArrayBuffer(source)) return undefined;
  return source.byteLength ? new Uint8Array(source) : new Uint8Array(0);
}

/** @param {Uint8Array} head @param {Uint8Array} tail */
function joinBytes(head, tail) {
  if (head.length === 0) return tail;
  const whole = new Uint8Array(head.length + tail.length);
  whole.set(head);
  whole.set(tail, head.length);
  return whole;
}

/**
 * How many bytes at the end of some UTF-16LE are half a code unit or half a pair.
 * @param {Uint8Array} bytes
 */
function unfinishedUtf16(bytes) {
  const odd = bytes.length % 2;
  return odd + ((bytes[bytes.length - odd - 1] & 0xfc) === 0xd8 ? 2 : 0);
}

module.exports = {
  ENCODINGS,
  decode,
  encode,
  encodingId,
  findEncoding,
  isArrayBuffer,
  joinBytes,
  normalizeEncoding,
  unfinishedUtf16,
  viewBytes,
};
