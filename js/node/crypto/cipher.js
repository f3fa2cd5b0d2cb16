// Cipheriv and Decipheriv.
const native = require('native:cipher');

const { normalizeEncoding } = require('../../webapi/encoding/codec.js');
const { findCipher, takesIv } = require('./catalog.js');
const { bytesOf, callable, cryptoError, dataOf, errors, toBuffer } = require('./common.js');
const { inheritLazily, streamOptions } = require('./lazy-stream.js');

const FULL_TAG = 16;
const NO_BYTES = new Uint8Array(0);

/** @param {string} operation */
const invalidState = (operation) =>
  errors().codedError(Error, 'ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${operation}`);

/** @param {number} size */
const invalidTag = (size) => cryptoError('INVALID_AUTH_TAG', `Invalid authentication tag length: ${size}`, TypeError);

const unauthentic = () => new Error('Unsupported state or unable to authenticate data');

/** @param {any} options @param {string} name @returns {number | undefined} */
function sizeOption(options, name) {
  const size = options?.[name] ?? undefined;
  if (size !== undefined && size >>> 0 !== size) throw errors().invalidArgValue(`options.${name}`, size);
  return size;
}

/** @param {string} mode @param {number} size */
function takesTag(mode, size) {
  if (size < 1 || size > FULL_TAG) return false;
  return mode === 'gcm' ? size >= 12 || size === 4 || size === 8 : mode !== 'ccm' || (size >= 4 && size % 2 === 0);
}

/** The state of either class. */
class Cipher {
  /** It is gone after final(). @type {CipherHandle | undefined} */
  #handle;
  #type;
  #encrypts;
  #tagSize = 0;
  /** The one that was made, or was given. @type {ArrayBuffer | Uint8Array | undefined} */
  #tag;
  /** CCM checks the tag in update(), and final() reports it. */
  #forged = false;
  #checked = false;
  #maxSize = 2 ** 31 - 1;
  /** @type {any} */
  #decoder;

  /** @param {boolean} encrypts @param {string} name @param {any} key @param {unknown} iv @param {any} options */
  constructor(encrypts, name, key, iv, options) {
    if (typeof name !== 'string') throw errors().invalidArgType('cipher', 'string', name);
    const secret = key instanceof Uint8Array ? key : require('./key-input.js').secretOf(key, options?.encoding);
    const start = iv === null ? NO_BYTES : bytesOf(iv, 'iv');
    const tagSize = options ? sizeOption(options, 'authTagLength') : undefined;
    const type = findCipher(name);
    if (!type) throw cryptoError('UNKNOWN_CIPHER', 'Unknown cipher');
    const foreign = options && ['ctsMode', 'xtsStandard'].find((option) => options[option] != null);
    if (foreign) throw cryptoError('UNSUPPORTED_OPERATION', `${name} does not support the ${foreign} option`);
    const { mode } = type;
    if (!takesIv(type, start.length)) throw cryptoError('INVALID_IV', 'Invalid initialization vector', TypeError);
    if (type.tagged) {
      if (tagSize === undefined && (mode === 'ccm' || mode === 'ocb'))
        throw cryptoError('INVALID_AUTH_TAG', `authTagLength required for ${name}`, TypeError);
      if (!takesTag(mode, (this.#tagSize = tagSize ?? FULL_TAG))) throw invalidTag(this.#tagSize);
      if (mode === 'ccm') this.#maxSize = Math.min(this.#maxSize, 2 ** (8 * (15 - start.length)) - 1);
    }
    if (secret.length !== type.keyLength) throw cryptoError('INVALID_KEYLEN', 'Invalid key length', RangeError);
    this.#type = type;
    this.#encrypts = encrypts;
    this.#handle = native.open(type.name, encrypts, secret, start, this.#tagSize);
    if (options) streamOptions.set(this, options);
  }

  /** @param {ArrayBuffer} bytes @param {any} encoding @param {'write' | 'end'} step */
  #output(bytes, encoding, step) {
    if (!encoding || encoding === 'buffer') return toBuffer(bytes);
    this.#decoder ??= new (require('../lib/string_decoder.js').StringDecoder)(encoding);
    if (this.#decoder.encoding === normalizeEncoding(encoding)) return this.#decoder[step](toBuffer(bytes));
    if (!normalizeEncoding(encoding)) throw errors().unknownEncoding(encoding);
    throw errors().invalidArgValue('outputEncoding', encoding, `cannot be changed from '${this.#decoder.encoding}'`);
  }

  /** @param {number} size */
  #checkSize(size) {
    if (size > this.#maxSize) throw cryptoError('INVALID_MESSAGELEN', 'Invalid message length', RangeError);
  }

  /** @param {unknown} data @param {string} [inputEncoding] @param {string} [outputEncoding] */
  update(data, inputEncoding, outputEncoding) {
    const bytes = dataOf(data, inputEncoding);
    if (!this.#handle) throw new Error('Trying to add data in unsupported state');
    this.#checkSize(bytes.length);
    let result;
    try {
      result = this.#handle.update(bytes);
    } catch (error) {
      if (this.#encrypts || this.#type.mode !== 'ccm') throw error;
      this.#forged = true;
      result = new ArrayBuffer(0);
    }
    if (this.#type.mode === 'ccm') this.#checked = true;
    return this.#output(result, outputEncoding, 'write');
  }

  /** @param {string} [outputEncoding] */
  final(outputEncoding) {
    const handle = this.#handle;
    if (!handle) throw cryptoError('INVALID_STATE', 'Invalid state');
    if (this.#type.mode === 'ccm' && !this.#checked) this.update(NO_BYTES);
    this.#handle = undefined;
    if (this.#tagSize && !this.#encrypts && (!this.#tag || this.#forged)) throw unauthentic();
    const last = this.#type.mode === 'ccm' && !this.#encrypts ? new ArrayBuffer(0) : handle.final();
    if (this.#tagSize && this.#encrypts) this.#tag = handle.getTag(this.#tagSize);
    return this.#output(last, outputEncoding, 'end');
  }

  /** @param {unknown} [wanted] */
  setAutoPadding(wanted) {
    if (!this.#handle?.setPadding(Boolean(wanted))) throw invalidState('setAutoPadding');
    return this;
  }

  /** @param {unknown} data @param {any} [options] */
  setAAD(data, options) {
    const size = sizeOption(options, 'plaintextLength');
    const bytes = bytesOf(data, 'aadbuf', options?.encoding);
    if (!this.#handle || !this.#tagSize) throw invalidState('setAAD');
    if (this.#type.mode === 'ccm') {
      if (size === undefined)
        throw errors().codedError(
          TypeError,
          'ERR_MISSING_ARGS',
          'options.plaintextLength required for CCM mode with AAD',
        );
      this.#checkSize(size);
      if (!this.#handle.setLength(size)) throw invalidState('setAAD');
    }
    if (!this.#handle.addAdditional(bytes)) throw invalidState('setAAD');
    return this;
  }

  /** @param {unknown} chunk @param {string} encoding @param {(error: null, bytes: unknown) => void} done */
  _transform(chunk, encoding, done) {
    done(null, this.update(chunk, encoding));
  }

  /** @param {(error: unknown, bytes?: unknown) => void} done */
  _flush(done) {
    let last;
    try {
      last = this.final();
    } catch (error) {
      return done(error);
    }
    done(null, last);
  }

  /** @param {Cipher} cipher */
  static getTag(cipher) {
    if (!cipher.#tag) throw invalidState('getAuthTag');
    return toBuffer(cipher.#tag.slice(0));
  }

  /** @param {Cipher} cipher @param {Uint8Array} tag */
  static setTag(cipher, tag) {
    if (!cipher.#handle || !cipher.#tagSize || cipher.#tag) throw invalidState('setAuthTag');
    if (tag.length !== cipher.#tagSize) throw invalidTag(tag.length);
    if (!cipher.#handle.setTag(tag)) throw invalidState('setAuthTag');
    cipher.#tag = tag;
  }
}

inheritLazily(Cipher, 'Transform');

class Cipheriv extends Cipher {
  /** @param {string} cipher @param {unknown} key @param {unknown} iv @param {unknown} [options] */
  constructor(cipher, key, iv, options) {
    super(true, cipher, key, iv, options);
  }

  getAuthTag() {
    return Cipher.getTag(this);
  }
}

class Decipheriv extends Cipher {
  /** @param {string} cipher @param {unknown} key @param {unknown} iv @param {unknown} [options] */
  constructor(cipher, key, iv, options) {
    super(false, cipher, key, iv, options);
  }

  /** @param {unknown} tag @param {string} [encoding] */
  setAuthTag(tag, encoding) {
    Cipher.setTag(this, bytesOf(tag, 'buffer', encoding));
    return this;
  }
}

/** @param {string} cipher @param {unknown} key @param {unknown} iv @param {unknown} [options] */
function createCipheriv(cipher, key, iv, options) {
  return new Cipheriv(cipher, key, iv, options);
}

/** @param {string} cipher @param {unknown} key @param {unknown} iv @param {unknown} [options] */
function createDecipheriv(cipher, key, iv, options) {
  return new Decipheriv(cipher, key, iv, options);
}

module.exports = { Cipheriv: callable(Cipheriv), Decipheriv: callable(Decipheriv), createCipheriv, createDecipheriv };
