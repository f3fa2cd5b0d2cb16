// PBKDF2, scrypt and HKDF.
const {
  validateFunction,
  validateInt32,
  validateInteger,
  validateString,
  validateUint32,
} = require('../../format/validate.js');
const { pbkdf2Operation } = require('../../webapi/crypto/digests.js');
const { bytesOf, cryptoError, digestNamed, errors, perform, toBuffer } = require('./common.js');

/** @typedef {['pbkdf2' | 'kdf', any]} Recipe An operation and its arguments. */

const MAX_INFO = 1024;

/** @param {unknown} password @param {unknown} salt @param {number} iterations @param {number} keylen @param {string} digest @returns {Recipe} */
function pbkdf2Recipe(password, salt, iterations, keylen, digest) {
  validateString(digest, 'digest');
  const [pass, saltBytes] = [bytesOf(password, 'password'), bytesOf(salt, 'salt')];
  validateInt32(iterations, 'iterations', 1);
  validateInt32(keylen, 'keylen', 0);
  return pbkdf2Operation(digestNamed(digest), pass, saltBytes, iterations, keylen);
}

/** An option that has two names. @param {any} options @param {string} short @param {string} long @param {number} usual */
function costOf(options, short, long, usual) {
  if (options[short] !== undefined && options[long] !== undefined) {
    const message = `Option "${short}" cannot be used in combination with option "${long}"`;
    throw errors().codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  const name = options[long] === undefined ? short : long;
  const { [name]: cost = usual } = options;
  validateUint32(cost, name);
  return cost || usual;
}

/** @param {unknown} password @param {unknown} salt @param {number} keylen @param {any} [options] @returns {Recipe} */
function scryptRecipe(password, salt, keylen, options) {
  const params = { pass: bytesOf(password, 'password'), salt: bytesOf(salt, 'salt') };
  validateInt32(keylen, 'keylen', 0);
  options ??= {};
  const [n, r, p] = [
    costOf(options, 'N', 'cost', 16384),
    costOf(options, 'r', 'blockSize', 8),
    costOf(options, 'p', 'parallelization', 1),
  ];
  if (options.maxmem !== undefined) validateInteger(options.maxmem, 'maxmem', 0);
  const memory = options.maxmem || 32 * 2 ** 20;
  // RFC 7914's bounds. A call with a callback throws for these too.
  if (n < 2 || n & (n - 1)) throw cryptoError('INVALID_SCRYPT_PARAMS', 'Invalid scrypt params', RangeError);
  if (n >= 2 ** (16 * r) || p * r >= 2 ** 24 || 128 * r * (n + 2 + p) > memory)
    throw cryptoError('INVALID_SCRYPT_PARAMS', 'Invalid scrypt params: memory limit exceeded', RangeError);
  return ['kdf', ['scrypt', keylen, { ...params, n, r, p, maxmem_bytes: memory }]];
}

/** @param {string} digest @param {any} ikm @param {unknown} salt @param {unknown} info @param {number} length @returns {Recipe} */
function hkdfRecipe(digest, ikm, salt, info, length) {
  validateString(digest, 'digest');
  const key = ikm?.[Symbol.toStringTag] === 'KeyObject' ? require('./key-input.js').secretOf(ikm) : bytesOf(ikm, 'ikm');
  const params = { key, salt: bytesOf(salt, 'salt'), info: bytesOf(info, 'info') };
  validateInteger(length, 'length', 0);
  if (params.info.length > MAX_INFO)
    throw errors().outOfRange('info', `must not contain more than ${MAX_INFO} bytes`, params.info.length);
  const { name, size } = digestNamed(digest);
  if (length > 255 * size) throw cryptoError('INVALID_KEYLEN', 'Invalid key length', RangeError);
  return ['kdf', ['hkdf', length, { digest: name, ...params }]];
}

/** @param {Uint8Array} bytes */
const toArrayBuffer = (bytes) => bytes.buffer;

/** @param {Recipe} recipe @param {(bytes: Uint8Array) => unknown} finish @param {any} callback */
function deriveLater(recipe, finish, callback) {
  validateFunction(callback, 'callback');
  perform(...recipe, finish, callback, null);
}

/** @param {unknown} password @param {unknown} salt @param {number} iterations @param {number} keylen @param {any} digest @param {unknown} callback */
function pbkdf2(password, salt, iterations, keylen, digest, callback) {
  deriveLater(
    pbkdf2Recipe(password, salt, iterations, keylen, typeof digest === 'function' ? undefined : digest),
    toBuffer,
    callback,
  );
}

/** @param {unknown} password @param {unknown} salt @param {number} keylen @param {unknown} options @param {unknown} [callback] */
function scrypt(password, salt, keylen, options, callback) {
  if (callback === undefined) [options, callback] = [undefined, options];
  deriveLater(scryptRecipe(password, salt, keylen, options), toBuffer, callback);
}

/** @param {string} digest @param {unknown} ikm @param {unknown} salt @param {unknown} info @param {number} length @param {unknown} callback */
function hkdf(digest, ikm, salt, info, length, callback) {
  deriveLater(hkdfRecipe(digest, ikm, salt, info, length), toArrayBuffer, callback);
}

/** @param {Parameters<typeof pbkdf2Recipe>} given */
const pbkdf2Sync = (...given) => perform(...pbkdf2Recipe(...given), toBuffer);
/** @param {Parameters<typeof scryptRecipe>} given */
const scryptSync = (...given) => perform(...scryptRecipe(...given), toBuffer);
/** @param {Parameters<typeof hkdfRecipe>} given */
const hkdfSync = (...given) => perform(...hkdfRecipe(...given), toArrayBuffer);

module.exports = { hkdf, hkdfSync, pbkdf2, pbkdf2Sync, scrypt, scryptSync };
