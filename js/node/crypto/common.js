// What the parts of Node's crypto module share: bytes in, bytes out, and errors.
const { decode } = require('native:codec');
const codec = require('../../webapi/encoding/codec.js');

const errors = () => require('../../format/errors.js');

const BYTES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

/** @type {any} */
let Bytes;

/** A Buffer over the same memory. @param {Uint8Array | ArrayBuffer} bytes */
function toBuffer(bytes) {
  if (!Bytes) {
    require('../lib/buffer.js');
    ({ Bytes } = require('../buffer/class.js'));
  }
  return bytes instanceof ArrayBuffer ? new Bytes(bytes) : new Bytes(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Its number, if it names one. @param {unknown} encoding */
const encodingOf = (encoding) => (encoding ? codec.findEncoding(`${encoding}`) : undefined);

/**
 * Text if `encoding` names one, and otherwise a Buffer.
 * @param {Uint8Array | ArrayBuffer} bytes
 * @param {unknown} [encoding]
 */
function outputOf(bytes, encoding) {
  const id = encodingOf(encoding);
  return id === undefined ? toBuffer(bytes) : decode(bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes, id);
}

/**
 * The bytes of a string, a buffer or a view.
 * @param {any} value
 * @param {string} name
 * @param {any} [encoding]
 * @returns {Uint8Array}
 */
function bytesOf(value, name, encoding) {
  if (value instanceof Uint8Array && value.length) return value;
  if (typeof value === 'string') return codec.encode(value, encoding === 'buffer' ? undefined : encoding);
  const bytes = codec.viewBytes(value);
  if (!bytes) throw errors().invalidArgType(name, ['string', ...BYTES], value);
  return bytes;
}

/**
 * What `update` takes: a string, whose unknown encoding is UTF-8, or a view.
 * @param {any} data
 * @param {any} encoding
 * @returns {Uint8Array}
 */
function dataOf(data, encoding, name = 'data') {
  if (data instanceof Uint8Array && data.length) return data;
  if (ArrayBuffer.isView(data)) return /** @type {Uint8Array} */ (codec.viewBytes(data));
  if (typeof data !== 'string') throw errors().invalidArgType(name, ['string', ...BYTES.slice(1)], data);
  if (encodingOf(encoding) === undefined) return codec.encode(data);
  if (data.length % 2 && codec.normalizeEncoding(encoding) === 'hex')
    throw errors().invalidArgValue('encoding', encoding, `is invalid for data of length ${data.length}`);
  return codec.encode(data, encoding);
}

/** Node shows only these codes in an error's text. */
const SHOWN_CODES = /^(?:ECDH_|HASH_|INCOMPATIBLE_|INVALID_KEY_OBJECT|SIGN_)/;

/**
 * @param {string} code What follows `ERR_CRYPTO_`.
 * @param {string} message
 * @param {ErrorConstructor} [Base]
 */
function cryptoError(code, message, Base = Error) {
  const full = `ERR_CRYPTO_${code}`;
  return SHOWN_CODES.test(code)
    ? errors().codedError(Base, full, message)
    : Object.assign(new Base(message), { code: full });
}

/** @param {string} name @param {string} [message] */
function digestNamed(name, message = `Invalid digest: ${name}`) {
  const digest = require('../../webapi/crypto/digests.js').findDigest(name);
  if (!digest) throw cryptoError('INVALID_DIGEST', message, TypeError);
  return digest;
}

/**
 * Runs an operation now and returns its result, or with a callback on the work pool.
 * @template {keyof CryptoOperations} Name
 * @param {Name} name
 * @param {Parameters<CryptoOperations[Name]>} given
 * @param {(result: ReturnType<CryptoOperations[Name]>) => any} finish
 * @param {Function} [callback]
 * @param {null} [noError] What the callback gets for its error. Node's functions differ.
 */
function perform(name, given, finish, callback, noError) {
  const { later, now } = /** @type {any} */ (require('native:operations'));
  if (!callback) return finish(now[name](...given));
  later[name](
    (/** @type {unknown} */ error, /** @type {any} */ result) => {
      let value;
      try {
        if (!error) value = finish(result);
      } catch (thrown) {
        error = thrown;
      }
      return error ? callback(error) : callback(noError, value);
    },
    ...given,
  );
}

/**
 * Node's classes are older than `class`, and may be called without `new`.
 * @template {new (...given: any[]) => unknown} T
 * @param {T} Class
 */
const callable = (Class) =>
  (Class.prototype.constructor = new Proxy(Class, { apply: (_, __, given) => new Class(...given) }));

module.exports = {
  BYTES,
  bytesOf,
  callable,
  cryptoError,
  dataOf,
  digestNamed,
  encodingOf,
  errors,
  outputOf,
  perform,
  toBuffer,
};
