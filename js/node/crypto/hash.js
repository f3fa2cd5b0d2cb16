// Hash and Hmac.
const native = require('native:crypto');
const { findDigest } = require('../../webapi/crypto/digests.js');
const { callable, cryptoError, dataOf, digestNamed, encodingOf, errors, outputOf } = require('./common.js');
const { inheritLazily, streamOptions } = require('./lazy-stream.js');

const validate = () => require('../../format/validate.js');

/** UTF-8 needs no copy. @param {any} data @param {unknown} [encoding] @param {string} [name] */
const inputOf = (data, encoding, name) =>
  typeof data === 'string' && (encoding === undefined || encoding === 'utf8')
    ? data.toWellFormed()
    : dataOf(data, encoding, name);

/** @param {ArrayBuffer | string} result @param {unknown} encoding */
const digestOf = (result, encoding) => (typeof result === 'string' ? result : outputOf(result, encoding));

const finalized = () => cryptoError('HASH_FINALIZED', 'Digest already called');

/**
 * @param {import('../../webapi/crypto/digests.js').Digest} digest
 * @param {any} options
 * @param {string} name
 */
function sizeOf(digest, options, name = 'options.outputLength') {
  const size = options?.outputLength;
  if (size === undefined) return digest.extendable ? (digest.longName === 'shake128' ? 16 : 32) : undefined;
  validate().validateUint32(size, name);
  if (size >= 2 ** 31) throw errors().outOfRange(name, `<= ${2 ** 31 - 1}`, size);
  if (digest.extendable || size === digest.size) return size | 0;
  const message = `Output length ${size} is invalid for ${digest.longName}, which does not support XOF`;
  throw errors().codedError(Error, 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH', message);
}

class Hash {
  /** It is gone once digest() has been called. @type {Hasher | undefined} */
  #hasher;
  /** @type {import('../../webapi/crypto/digests.js').Digest | undefined} */
  #digest;
  /** What the stream gave, which digest() gives once more. @type {ArrayBuffer | undefined} */
  #flushed;

  /** @param {string | Hash} algorithm @param {unknown} [options] */
  constructor(algorithm, options) {
    if (typeof algorithm === 'string') {
      const digest = (this.#digest = findDigest(algorithm));
      if (!digest) throw new Error('Digest method not supported');
      this.#hasher = native.hasher(
        digest.name,
        undefined,
        options || digest.extendable ? sizeOf(digest, options) : undefined,
      );
    } else {
      if (Object(algorithm) !== algorithm || !(#hasher in algorithm))
        throw errors().invalidArgType('algorithm', 'string', algorithm);
      if (!algorithm.#hasher || !algorithm.#digest || algorithm.#flushed) throw finalized();
      this.#digest = algorithm.#digest;
      this.#hasher = algorithm.#hasher.copy(sizeOf(algorithm.#digest, options));
    }
    if (options) streamOptions.set(this, options);
  }

  /** @param {unknown} [options] */
  copy(options) {
    return new Hash(this, options);
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    if (!this.#hasher || this.#flushed) throw finalized();
    this.#hasher.update(inputOf(data, encoding));
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    if (!this.#hasher) throw finalized();
    const result = this.#flushed ?? this.#hasher.digest(encodingOf(encoding));
    this.#hasher = undefined;
    return digestOf(result, encoding);
  }

  /** @param {unknown} chunk @param {string} encoding @param {() => void} done */
  _transform(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  }

  /** @param {(error: null, digest?: unknown) => void} done */
  _flush(done) {
    this.#flushed = /** @type {ArrayBuffer | undefined} */ (this.#hasher?.digest());
    done(null, this.#flushed && outputOf(this.#flushed.slice(0)));
  }
}

class Hmac {
  /** @type {Hasher | undefined} */
  #hasher;

  /** @param {string} algorithm @param {any} key @param {any} [options] */
  constructor(algorithm, key, options) {
    if (typeof algorithm !== 'string') throw errors().invalidArgType('hmac', 'string', algorithm);
    let secret;
    if (key instanceof Uint8Array) secret = dataOf(key, undefined);
    else if (typeof key === 'string' && !options) secret = key.toWellFormed();
    else secret = require('./key-input.js').secretOf(key, options?.encoding);
    this.#hasher = native.hasher((findDigest(algorithm) ?? digestNamed(algorithm)).name, secret);
    if (options) streamOptions.set(this, options);
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    if (!this.#hasher) throw finalized();
    this.#hasher.update(inputOf(data, encoding));
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    const result = this.#hasher?.digest(encodingOf(encoding)) ?? new ArrayBuffer(0);
    this.#hasher = undefined;
    return digestOf(result, encoding);
  }

  /** @param {unknown} chunk @param {string} encoding @param {() => void} done */
  _transform(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  }

  /** @param {(error: null, digest: unknown) => void} done */
  _flush(done) {
    done(null, this.digest());
  }
}

inheritLazily(Hash, 'Transform');
inheritLazily(Hmac, 'Transform');

/**
 * @param {string} algorithm
 * @param {unknown} data
 * @param {any} [output] An encoding, or `{outputEncoding, outputLength}`.
 */
function hash(algorithm, data, output = 'hex') {
  if (typeof algorithm !== 'string') throw errors().invalidArgType('algorithm', 'string', algorithm);
  const input = inputOf(data, undefined, 'input');
  const options = typeof output === 'string' ? undefined : output;
  if (options !== undefined) validate().validateObject(options, 'options');
  const encoding = options ? (options.outputEncoding ?? 'hex') : output;
  if (options) validate().validateString(encoding, 'outputEncoding');
  const id = encodingOf(encoding);
  if (id === undefined && encoding.toLowerCase() !== 'buffer')
    throw errors().invalidArgValue('outputEncoding', encoding);
  const digest = findDigest(algorithm);
  if (!digest) throw new Error(`Digest method ${algorithm} is not supported`);
  const size = options || digest.extendable ? sizeOf(digest, options, 'outputLength') : undefined;
  return digestOf(native.hash(digest.name, input, id, size), encoding);
}

/** @param {string} algorithm @param {unknown} [options] */
function createHash(algorithm, options) {
  return new Hash(algorithm, options);
}

/** @param {string} algorithm @param {unknown} key @param {unknown} [options] */
function createHmac(algorithm, key, options) {
  return new Hmac(algorithm, key, options);
}

module.exports = { Hash: callable(Hash), Hmac: callable(Hmac), createHash, createHmac, hash, inputOf };
