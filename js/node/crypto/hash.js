// Hash and Hmac.
const { decode } = require('native:codec');
const native = require('native:crypto');
const codec = require('../../webapi/encoding/codec.js');

const errors = () => require('../../format/errors.js');
const buffer = () => require('../lib/buffer.js').Buffer;

const NAMES = Object.keys(native.algorithms());

/** @param {string} name */
const plain = (name) =>
  name
    .toLowerCase()
    .replace(/^rsa-|[-/]/g, '')
    .replace(/^rmd160$|^ripemd$/, 'ripemd160');

/** By the spellings that have been asked for. */
const numbers = new Map(NAMES.map((name, number) => [name, number]));

/**
 * @param {string} name
 * @param {string} argument
 */
function numberOf(name, argument) {
  if (typeof name !== 'string') throw errors().invalidArgType(argument, 'string', name);
  const number = numbers.get(name) ?? NAMES.findIndex((known) => plain(known) === plain(name));
  return number < 0 ? undefined : number;
}

/**
 * @param {any} data
 * @param {any} encoding
 * @param {string} name
 * @returns {string | Uint8Array}
 */
function inputOf(data, encoding, name) {
  if (typeof data === 'string')
    return encoding && codec.findEncoding(`${encoding}`) ? codec.encode(data, encoding) : data.toWellFormed();
  if (ArrayBuffer.isView(data)) return /** @type {Uint8Array} */ (codec.viewBytes(data));
  throw errors().invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

/**
 * @param {ArrayBuffer} bytes
 * @param {any} encoding
 */
function outputOf(bytes, encoding) {
  const id = encoding ? codec.findEncoding(`${encoding}`) : undefined;
  return id === undefined ? buffer().from(bytes) : decode(new Uint8Array(bytes), id);
}

const finalized = () => errors().codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');

/** Both are Transform streams, which few scripts use. So `stream` loads only when something looks for it. */
const streamStandIn = new Proxy(Object.create(null), {
  get: (_, key, self) => Reflect.get(becomeStreams(), key, self),
  getPrototypeOf: () => becomeStreams(),
});

function becomeStreams() {
  const { Transform } = /** @type {any} */ (require('../lib/stream.js'));
  const prototype = Object.create(Transform.prototype);
  for (const key of ['_readableState', '_writableState']) {
    /** @this {object} @param {unknown} value */
    function set(value) {
      Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
    }
    Object.defineProperty(prototype, key, {
      get() {
        for (const each of ['_readableState', '_writableState']) this[each] = undefined;
        Transform.call(this);
        return this[key];
      },
      set,
    });
  }
  Object.setPrototypeOf(Digester.prototype, prototype);
  return prototype;
}

/** @type {(digester: Digester) => Hasher} */
let hasherOf;

class Digester {
  #hasher;
  /** @type {ArrayBuffer | undefined} */
  #result;
  #finished = false;

  static {
    hasherOf = (digester) => {
      if (digester.#finished) throw finalized();
      return digester.#hasher;
    };
  }

  /** @param {Hasher} hasher */
  constructor(hasher) {
    this.#hasher = hasher;
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    hasherOf(this).update(inputOf(data, encoding, 'data'));
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    if (this.#finished && this instanceof Hmac) return outputOf(new ArrayBuffer(0), encoding);
    const result = this.#result ?? hasherOf(this).digest();
    this.#result = undefined;
    this.#finished = true;
    return outputOf(result, encoding);
  }

  /** @param {unknown} chunk @param {string} encoding @param {() => void} done */
  _transform(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  }

  /** @param {(error: null, digest: unknown) => void} done */
  _flush(done) {
    this.#result = this.#hasher.digest();
    done(null, outputOf(this.#result.slice(0), undefined));
  }
}
Object.setPrototypeOf(Digester.prototype, streamStandIn);

class Hash extends Digester {
  /** @param {string | Hash} algorithm */
  constructor(algorithm) {
    if (typeof algorithm === 'object' && algorithm instanceof Hash) {
      super(hasherOf(algorithm).copy());
      return;
    }
    const number = numberOf(algorithm, 'algorithm');
    if (number === undefined) throw new Error(`Digest method not supported: ${algorithm}`);
    super(native.hasher(number));
  }

  copy() {
    return new Hash(this);
  }
}

class Hmac extends Digester {
  /** @param {string} algorithm @param {any} key @param {any} [options] */
  constructor(algorithm, key, options) {
    const number = numberOf(algorithm, 'hmac');
    if (number === undefined)
      throw errors().codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${algorithm}`);
    super(
      native.hasher(number, inputOf(key instanceof ArrayBuffer ? new Uint8Array(key) : key, options?.encoding, 'key')),
    );
  }
}

/**
 * @param {string} algorithm
 * @param {unknown} data
 * @param {any} [output] An encoding, or `{outputEncoding}`.
 */
function hash(algorithm, data, output = 'hex') {
  const encoding = typeof output === 'object' ? (output?.outputEncoding ?? 'hex') : output;
  if (encoding !== 'buffer' && codec.findEncoding(`${encoding}`) === undefined)
    throw errors().invalidArgValue('outputEncoding', encoding);
  const number = numberOf(algorithm, 'algorithm');
  if (number === undefined)
    throw errors().codedError(Error, 'ERR_OSSL_EVP_UNSUPPORTED', `Digest method ${algorithm} is not supported`);
  const hasher = native.hasher(number);
  hasher.update(inputOf(data, undefined, 'input'));
  return outputOf(hasher.digest(), encoding);
}

/** @param {string} algorithm */
const createHash = (algorithm) => new Hash(algorithm);

/** @param {string} algorithm @param {unknown} key @param {unknown} [options] */
const createHmac = (algorithm, key, options) => new Hmac(algorithm, key, options);

module.exports = { Hash, Hmac, createHash, createHmac, hash, getHashes: () => [...NAMES] };
