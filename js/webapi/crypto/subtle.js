// crypto.subtle: digests and HMAC.
const native = require('native:crypto');
const { DOM, post } = require('native:schedule');
const codec = require('../encoding/codec.js');
const { INTERNAL, defineInterface, refuseScripts } = require('../interface.js');
const { exception } = require('./global.js');

const BLOCK_SIZES = native.algorithms();
const NAMES = Object.keys(BLOCK_SIZES);

/** @param {any} algorithm A name, or `{name}`. */
function nameOf(algorithm) {
  const name = Object(algorithm) === algorithm ? algorithm.name : `${algorithm}`;
  if (name === undefined) throw new TypeError("The algorithm needs a 'name'");
  return `${name}`.toUpperCase();
}

/** @param {string} name */
const notSupported = (name) =>
  exception(`Unrecognized algorithm name: phased has no ${name} here`, 'NotSupportedError');

/** @param {unknown} algorithm */
function hashOf(algorithm) {
  const name = nameOf(algorithm);
  if (!/^SHA-(?:1|256|384|512)$/.test(name)) throw notSupported(name);
  const ours = name.replace('SHA-', 'sha');
  return { name, number: NAMES.indexOf(ours), blockSize: BLOCK_SIZES[ours] };
}

/** @param {unknown} algorithm */
function checkHmac(algorithm) {
  if (nameOf(algorithm) !== 'HMAC') throw notSupported(nameOf(algorithm));
}

/**
 * @param {any} data
 * @param {string} name
 * @returns {Uint8Array}
 */
function bytesOf(data, name) {
  const bytes = codec.viewBytes(data);
  if (bytes) return bytes;
  throw require('../../format/errors.js').invalidArgType(name, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], data);
}

/**
 * Does the work now, on the bytes as they are, and settles as if a pool thread had.
 * @template T
 * @param {() => T} work
 * @returns {Promise<T>}
 */
const later = (work) =>
  new Promise((resolve) => {
    const result = work();
    post(DOM, () => resolve(result));
  });

/** @typedef {{hash: ReturnType<typeof hashOf>, bytes: Uint8Array, extractable: boolean, usages: string[]}} Secret */

/** @type {(key: any) => Secret} */
let secretOf;

class CryptoKey {
  #secret;

  static {
    secretOf = (key) => {
      if (Object(key) === key && #secret in key) return key.#secret;
      throw require('../../format/errors.js').invalidArgType('key', 'CryptoKey', key);
    };
  }

  /**
   * @param {unknown} [key]
   * @param {any} [secret]
   */
  constructor(key = undefined, secret = undefined) {
    refuseScripts(key);
    this.#secret = /** @type {Secret} */ (secret);
  }

  get type() {
    return 'secret';
  }

  get extractable() {
    return this.#secret.extractable;
  }

  get algorithm() {
    return { name: 'HMAC', hash: { name: this.#secret.hash.name }, length: this.#secret.bytes.length * 8 };
  }

  get usages() {
    return [...this.#secret.usages];
  }
}

/**
 * @param {any} algorithm
 * @param {unknown} extractable
 * @param {Iterable<string>} wanted
 * @param {(blockSize: number) => Uint8Array} makeBytes
 */
function newKey(algorithm, extractable, wanted, makeBytes) {
  checkHmac(algorithm);
  if (algorithm.hash === undefined) throw new TypeError("An HMAC key's algorithm needs a 'hash'");
  const hash = hashOf(algorithm.hash);
  const usages = [...new Set([...wanted])].sort();
  if (!usages.length || usages.some((usage) => usage !== 'sign' && usage !== 'verify'))
    throw exception('An HMAC key is for sign or verify', 'SyntaxError');
  const bytes = makeBytes(hash.blockSize);
  if (!bytes.length) throw exception('Zero-length key is not supported', 'DataError');
  if ((algorithm.length ?? bytes.length * 8) !== bytes.length * 8) throw exception('Invalid key length', 'DataError');
  return new CryptoKey(INTERNAL, { hash, bytes, extractable: Boolean(extractable), usages });
}

/**
 * @param {unknown} format
 * @returns {boolean} Whether it is "jwk", and not "raw".
 */
function isJwk(format) {
  if (format === 'raw' || format === 'jwk') return format === 'jwk';
  throw exception(`An HMAC key has no ${format} format`, 'NotSupportedError');
}

/**
 * @param {number} algorithm
 * @param {Uint8Array | undefined} key
 * @param {unknown} data
 */
function digestOf(algorithm, key, data) {
  const hasher = native.hasher(algorithm, key);
  hasher.update(bytesOf(data, 'data'));
  return hasher.digest();
}

/**
 * @param {string} usage
 * @param {unknown} algorithm
 * @param {unknown} key
 * @param {unknown} data
 */
function hmacOf(usage, algorithm, key, data) {
  checkHmac(algorithm);
  const { hash, bytes, usages } = secretOf(key);
  if (!usages.includes(usage)) throw exception(`Unable to use this key to ${usage}`, 'InvalidAccessError');
  return digestOf(hash.number, bytes, data);
}

class SubtleCrypto {
  /** @param {unknown} [key] */
  constructor(key = undefined) {
    refuseScripts(key);
  }

  /** @param {unknown} algorithm @param {unknown} data */
  digest(algorithm, data) {
    return later(() => digestOf(hashOf(algorithm).number, undefined, data));
  }

  /** @param {unknown} algorithm @param {unknown} key @param {unknown} data */
  sign(algorithm, key, data) {
    return later(() => hmacOf('sign', algorithm, key, data));
  }

  /** @param {unknown} algorithm @param {unknown} key @param {unknown} signature @param {unknown} data */
  verify(algorithm, key, signature, data) {
    return later(() =>
      native.equal(new Uint8Array(hmacOf('verify', algorithm, key, data)), bytesOf(signature, 'signature')),
    );
  }

  /** @param {any} algorithm @param {unknown} extractable @param {string[]} usages */
  generateKey(algorithm, extractable, usages) {
    return later(() =>
      newKey(algorithm, extractable, usages, (blockSize) => {
        const bytes = new Uint8Array(algorithm.length === undefined ? blockSize : algorithm.length >>> 3);
        native.fillRandom(bytes);
        return bytes;
      }),
    );
  }

  /** @param {unknown} format @param {any} data @param {unknown} algorithm @param {unknown} extractable @param {string[]} usages */
  async importKey(format, data, algorithm, extractable, usages) {
    return newKey(algorithm, extractable, usages, () => {
      if (!isJwk(format)) return new Uint8Array(bytesOf(data, 'keyData'));
      if (data?.kty !== 'oct' || typeof data.k !== 'string') throw exception('Invalid keyData', 'DataError');
      return codec.encode(data.k, 'base64url');
    });
  }

  /** @param {unknown} format @param {unknown} key */
  async exportKey(format, key) {
    const { hash, bytes, extractable, usages } = secretOf(key);
    if (!extractable) throw exception('key is not extractable', 'InvalidAccessError');
    if (!isJwk(format)) return bytes.slice().buffer;
    const alg = hash.name.replace('SHA-', 'HS');
    return { key_ops: [...usages], ext: true, alg, kty: 'oct', k: codec.decode(bytes, 'base64url') };
  }
}

defineInterface(CryptoKey);
defineInterface(SubtleCrypto);
require('../events/show.js').showAs(CryptoKey, ['type', 'extractable', 'algorithm', 'usages']);

module.exports = { CryptoKey, SubtleCrypto, subtle: new SubtleCrypto(INTERNAL) };
