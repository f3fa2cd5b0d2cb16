// Decodes a stream of bytes without splitting a character.
const codec = require('native:codec');
const {
  encodingId,
  joinBytes,
  normalizeEncoding,
  unfinishedUtf16,
  viewBytes,
} = require('../../webapi/encoding/codec.js');

const errors = () => require('../../format/errors.js');
const NOTHING = new Uint8Array(0);
const HELD = Symbol('held');

/** @param {Uint8Array} bytes */
const unfinishedTriple = (bytes) => bytes.length % 3;

/** How many bytes at the end must wait for more. @type {Record<string, ((bytes: Uint8Array) => number) | undefined>} */
const UNFINISHED = {
  utf8: codec.unfinished,
  utf16le: unfinishedUtf16,
  base64: unfinishedTriple,
  base64url: unfinishedTriple,
};

/**
 * A function and not a class, because old code calls it without `new`.
 * @type {any}
 */
const StringDecoder = /** @this {any} @param {unknown} encoding */ function StringDecoder(encoding) {
  const name = normalizeEncoding(encoding);
  if (!name) throw errors().unknownEncoding(encoding);
  Object.assign(this, { encoding: name });
  Object.defineProperty(this, HELD, { value: NOTHING, writable: true });
};

/** @type {Record<string, unknown> & ThisType<any>} */
const methods = {
  /** @param {unknown} chunk */
  write(chunk) {
    if (typeof chunk === 'string') return chunk;
    if (!ArrayBuffer.isView(chunk)) throw errors().invalidArgType('buf', ['Buffer', 'TypedArray', 'DataView'], chunk);
    const bytes = joinBytes(this[HELD], /** @type {Uint8Array} */ (viewBytes(chunk)));
    const end = bytes.length - (UNFINISHED[this.encoding]?.(bytes) ?? 0);
    this[HELD] = end < bytes.length ? new Uint8Array(bytes.subarray(end)) : NOTHING;
    return codec.decode(bytes, encodingId(this.encoding), 0, end);
  },

  /** @param {unknown} [chunk] */
  end(chunk) {
    const text = (chunk === undefined ? '' : this.write(chunk)) + codec.decode(this[HELD], encodingId(this.encoding));
    this[HELD] = NOTHING;
    return text;
  },

  /** @param {Uint8Array} chunk @param {number} offset */
  text(chunk, offset) {
    this[HELD] = NOTHING;
    return this.write(chunk.subarray(offset));
  },
};
Object.assign(StringDecoder.prototype, methods);

module.exports = { StringDecoder };
