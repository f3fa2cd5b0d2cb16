// What the algorithms of SubtleCrypto share.

const { later } = require('native:operations');
const { readMembers, text } = require('./arguments.js');

/**
 * @typedef {import('../crypto-key.js').Slots} Slots
 * @typedef {Record<string, any>} Params An algorithm's name and members, converted.
 */

/** The names that digests.js has for them. @type {Record<string, string>} */
const HASHES = Object.setPrototypeOf(
  {
    'SHA-1': 'sha1',
    'SHA-256': 'sha256',
    'SHA-384': 'sha384',
    'SHA-512': 'sha512',
    'SHA3-256': 'sha3-256',
    'SHA3-384': 'sha3-384',
    'SHA3-512': 'sha3-512',
  },
  null,
);

/** @param {string} name @returns {(message: string, cause?: unknown) => Error} */
const failure = (name) => (message, cause) => {
  const error = new (require('../../dom-exception.js').DOMException)(message, name);
  return cause ? Object.defineProperty(error, 'cause', { value: cause, writable: true, configurable: true }) : error;
};

const dataError = failure('DataError');
const notSupported = failure('NotSupportedError');
const operationError = failure('OperationError');

/** The message names those that Node has and we lack. @param {string} name In upper case. */
const unrecognized = (name) =>
  notSupported(
    /^(?:ML-|KMAC|ARGON2|CSHAKE|TURBOSHAKE|KT\d)/.test(name)
      ? `${name} is not supported by phased`
      : 'Unrecognized algorithm name',
  );

/** A name, or an object that has one. @param {any} algorithm @returns {[name: string, members: object]} */
function splitAlgorithm(algorithm) {
  if (Object(algorithm) !== algorithm) return [`${algorithm}`.toUpperCase(), {}];
  return [readMembers(algorithm, { name: text }, {}).name.toUpperCase(), algorithm];
}

/** Converts the member `hash`. @param {unknown} algorithm */
function hash(algorithm) {
  const [name] = splitAlgorithm(algorithm);
  if (!HASHES[name]) throw unrecognized(name);
  return { name };
}

/**
 * Runs an operation on the work pool.
 * @template {keyof CryptoOperations} Name
 * @param {Name} name
 * @param {Parameters<CryptoOperations[Name]>} given
 * @param {(result: any) => unknown} [finish] Makes the promise's value.
 * @returns {Promise<any>}
 */
const work = (name, given, finish = (bytes) => bytes.buffer) =>
  new Promise((resolve, reject) => {
    /** @type {Function} */ (later[name])(
      (/** @type {unknown} */ error, /** @type {unknown} */ result) => {
        if (error) reject(operationError('The operation failed for an operation-specific reason', error));
        else resolve(finish(result));
      },
      ...given,
    );
  });

/**
 * @template T
 * @param {() => T} read Something that OpenSSL may refuse.
 */
function readKeyData(read) {
  try {
    return read();
  } catch (error) {
    throw dataError('Invalid keyData', error);
  }
}

/**
 * Checks the members that limit what a JWK is for.
 * @param {Record<string, any>} jwk
 * @param {string} kty
 * @param {{extractable: boolean, usages: string[]}} wanted
 * @param {string[]} algs What its `alg` may be. Anything, if there are none.
 */
function checkJwk(jwk, kty, { extractable, usages }, algs) {
  if (!jwk.kty) throw dataError('Invalid keyData');
  if (jwk.kty !== kty) throw dataError('Invalid JWK "kty" Parameter');
  const use = usages.includes('sign') || usages.includes('verify') ? 'sig' : 'enc';
  if (usages.length && jwk.use !== undefined && jwk.use !== use) throw dataError('Invalid JWK "use" Parameter');
  if (jwk.key_ops && new Set(jwk.key_ops).size < jwk.key_ops.length) throw dataError('Duplicate key operation');
  if (jwk.key_ops && usages.some((usage) => !jwk.key_ops.includes(usage)))
    throw dataError('Key operations and usage mismatch');
  if (jwk.ext === false && extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');
  if (jwk.alg !== undefined && algs.length && !algs.includes(jwk.alg))
    throw dataError('JWK "alg" does not match the requested algorithm');
}

/**
 * The first `bits` of some bytes.
 * @param {Uint8Array} bytes
 * @param {number} bits
 */
function firstBits(bytes, bits) {
  const first = bytes.slice(0, Math.ceil(bits / 8));
  if (bits % 8) first[first.length - 1] &= 0xff00 >> (bits % 8);
  return first;
}

module.exports = {
  HASHES,
  checkJwk,
  dataError,
  firstBits,
  hash,
  invalidAccess: failure('InvalidAccessError'),
  notSupported,
  operationError,
  readKeyData,
  splitAlgorithm,
  syntaxError: failure('SyntaxError'),
  unrecognized,
  work,
};
