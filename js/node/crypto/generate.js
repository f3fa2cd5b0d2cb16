// Generating keys and primes.
const { fillRandom } = require('native:crypto');
const {
  validateBoolean,
  validateFunction,
  validateInt32,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} = require('../../format/validate.js');
const { Key, toBigInt } = require('../../webapi/crypto/keys.js');
const codec = require('../../webapi/encoding/codec.js');
const { BYTES, cryptoError, digestNamed, errors, perform } = require('./common.js');
const { wrap } = require('./key-object.js');

/** @typedef {Parameters<CryptoOperations['generate']>} Recipe */

/** @param {any} options @returns {CryptoParams} */
function rsaParams({ modulusLength, publicExponent }) {
  validateUint32(modulusLength, 'options.modulusLength');
  if (publicExponent != null) validateUint32(publicExponent, 'options.publicExponent');
  return { bits: modulusLength, e: [integerOf(BigInt(publicExponent ?? 0x10001), 'options.publicExponent')] };
}

/** @param {any} options @returns {CryptoParams} */
function pssParams({ hashAlgorithm, mgf1HashAlgorithm = hashAlgorithm, saltLength, hash, mgf1Hash }) {
  for (const [name, value] of Object.entries({ hash, mgf1Hash }))
    if (value !== undefined) throw errors().invalidArgValue(`options.${name}`, value, 'is no longer supported');
  if (saltLength !== undefined) validateInt32(saltLength, 'options.saltLength', 0);
  if (hashAlgorithm !== undefined) validateString(hashAlgorithm, 'options.hashAlgorithm');
  if (mgf1HashAlgorithm !== undefined) validateString(mgf1HashAlgorithm, 'options.mgf1HashAlgorithm');
  const digest = hashAlgorithm === undefined ? undefined : digestNamed(hashAlgorithm);
  const mask =
    mgf1HashAlgorithm === undefined
      ? undefined
      : digestNamed(mgf1HashAlgorithm, `Invalid MGF1 digest: ${mgf1HashAlgorithm}`);
  return { digest: digest?.name, 'mgf1-digest': mask?.name, saltlen: saltLength ?? digest?.size };
}

/** @param {any} options @returns {Recipe} */
function dsaRecipe({ modulusLength, divisorLength }) {
  validateUint32(modulusLength, 'options.modulusLength');
  if (divisorLength != null) validateInt32(divisorLength, 'options.divisorLength', 0);
  return ['DSA', undefined, { pbits: modulusLength, qbits: divisorLength ?? undefined }];
}

/** @param {any} options @returns {Recipe} */
function ecRecipe({ namedCurve, paramEncoding }) {
  validateString(namedCurve, 'options.namedCurve');
  if (paramEncoding != null && paramEncoding !== 'named' && paramEncoding !== 'explicit')
    throw errors().invalidArgValue('options.paramEncoding', paramEncoding);
  if (!/^[PBK]-\d{3}$/.test(namedCurve) && !require('./catalog.js').getCurves().includes(namedCurve))
    throw cryptoError('INVALID_CURVE', 'Invalid EC curve name', TypeError);
  return ['EC', { group: namedCurve, encoding: paramEncoding === 'explicit' ? 'explicit' : undefined }];
}

/** @param {any} options @returns {Recipe} */
function dhRecipe(options) {
  for (const [a, b] of [
    ['group', 'prime'],
    ['group', 'primeLength'],
    ['group', 'generator'],
    ['prime', 'primeLength'],
  ]) {
    if (options[a] != null && options[b] != null)
      throw errors().codedError(
        TypeError,
        'ERR_INCOMPATIBLE_OPTION_PAIR',
        `Option "${a}" cannot be used in combination with option "${b}"`,
      );
  }
  const { group, prime, primeLength } = options;
  const generator = options.generator ?? 2;
  if (group == null && prime == null && primeLength == null)
    throw errors().codedError(
      TypeError,
      'ERR_MISSING_OPTION',
      'At least one of the group, prime, or primeLength options is required',
    );
  if (group != null) validateString(group, 'options.group');
  else if (prime != null) require('../../format/validate.js').validateBuffer(prime, 'options.prime');
  else validateInt32(primeLength, 'options.primeLength', 0);
  validateInt32(generator, 'options.generator', 0);
  if (primeLength != null)
    return ['DH', undefined, { type: 'generator', pbits: primeLength, 'safeprime-generator': generator }];
  const modulus = group == null ? integerOf(prime, 'options.prime') : require('./exchange.js').groupPrime(group);
  return ['DH', undefined, { p: [modulus], g: [integerOf(BigInt(generator), 'options.generator')] }, true];
}

/** @type {Record<string, (options: any) => Recipe>} */
const RECIPES = {
  rsa: (options) => ['RSA', rsaParams(options)],
  'rsa-pss': (options) => ['RSA-PSS', { ...rsaParams(options), ...pssParams(options) }],
  dsa: dsaRecipe,
  ec: ecRecipe,
  dh: dhRecipe,
};

/**
 * @param {string} type
 * @param {any} options
 * @param {Function} [callback] It gets the pair as one object.
 */
function makePair(type, options, callback) {
  validateString(type, 'type');
  const [writePublic, writePrivate] = ['public', 'private'].map((keyType) => {
    const name = `options.${keyType}KeyEncoding`;
    const encoding = options?.[`${keyType}KeyEncoding`];
    if (encoding == null) return wrap;
    if (typeof encoding !== 'object') throw errors().invalidArgValue(name, encoding);
    return require('./key-output.js').writerFor(encoding, keyType, type, name);
  });
  const hasOptions = Object.hasOwn(RECIPES, type);
  if (hasOptions || options !== undefined) validateObject(options, 'options');
  if (!hasOptions && !/^(?:ed|x)(?:25519|448)$/.test(type))
    throw errors().invalidArgValue('type', type, 'must be a supported key type');
  /** @param {KeyHandle} handle */
  const finish = (handle) => ({
    publicKey: writePublic(new Key('public', handle)),
    privateKey: writePrivate(new Key('private', handle)),
  });
  return perform('generate', hasOptions ? RECIPES[type](options) : [type], finish, callback, null);
}

/** @param {string} type @param {unknown} [options] */
const generateKeyPairSync = (type, options) => makePair(type, options);

/** @param {string} type @param {any} options @param {any} [callback] */
function generateKeyPair(type, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  makePair(type, options, (/** @type {unknown} */ error, /** @type {any} */ pair) =>
    error ? callback(error) : callback(null, pair.publicKey, pair.privateKey),
  );
}

Object.defineProperty(generateKeyPair, Symbol.for('nodejs.util.promisify.custom'), {
  value: (/** @type {string} */ type, /** @type {unknown} */ options) =>
    new Promise((resolve, reject) => {
      makePair(type, options, (/** @type {unknown} */ error, /** @type {unknown} */ pair) =>
        error ? reject(error) : resolve(pair),
      );
    }),
});

/** @param {string} type @param {any} options */
function generateKeySync(type, options) {
  validateString(type, 'type');
  validateObject(options, 'options');
  if (type === 'hmac') validateInteger(options.length, 'options.length', 8, 2 ** 31 - 1);
  else if (type === 'aes') validateOneOf(options.length, 'options.length', [128, 192, 256]);
  else throw errors().invalidArgValue('type', type, 'must be a supported key type');
  const secret = new Uint8Array(options.length >> 3);
  fillRandom(secret);
  return wrap(new Key('secret', secret));
}

/** @param {string} type @param {any} options @param {any} callback */
function generateKey(type, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  const key = generateKeySync(type, options);
  require('native:schedule').asFromPool(() => callback(null, key));
}

/* ---- Primes ---- */

/** In bytes. Testing one of this size would take years. */
const MAX_CANDIDATE_SIZE = 2 ** 20;

/** @param {unknown} value @param {string} name */
function integerOf(value, name) {
  if (typeof value === 'bigint') {
    if (value < 0) throw errors().outOfRange(name, '>= 0', value);
    const digits = value.toString(16);
    return codec.encode(digits.length % 2 ? `0${digits}` : digits, 'hex');
  }
  const bytes = codec.viewBytes(value);
  if (!bytes) throw errors().invalidArgType(name, [...BYTES, 'bigint'], value);
  return bytes;
}

/** @param {number} size @param {any} options @param {Function} [callback] */
function makePrime(size, options = {}, callback) {
  validateInt32(size, 'size', 1);
  validateObject(options, 'options');
  const { safe = false, bigint = false } = options;
  validateBoolean(safe, 'options.safe');
  validateBoolean(bigint, 'options.bigint');
  const [add, rem] = ['add', 'rem'].map((name) =>
    options[name] === undefined ? undefined : integerOf(options[name], `options.${name}`),
  );
  // OpenSSL would search for ever.
  if (add && toBigInt(add) >> BigInt(size))
    throw errors().codedError(RangeError, 'ERR_OUT_OF_RANGE', 'invalid options.add');
  if (add && rem && toBigInt(add) <= toBigInt(rem))
    throw errors().codedError(RangeError, 'ERR_OUT_OF_RANGE', 'invalid options.rem');
  return perform(
    'prime',
    [size, safe, add, add && rem],
    (prime) => (bigint ? toBigInt(prime) : prime.buffer),
    callback,
  );
}

/** @param {unknown} candidate @param {any} options @param {Function} [callback] */
function testPrime(candidate, options = {}, callback) {
  const bytes = integerOf(candidate, 'candidate');
  if (bytes.length > MAX_CANDIDATE_SIZE)
    throw errors().codedError(Error, 'ERR_OSSL_BN_BIGNUM_TOO_LONG', 'bignum too long');
  validateObject(options, 'options');
  // OpenSSL 3 runs at least 64 rounds, which is more than any caller needs.
  validateInt32(options.checks ?? 0, 'options.checks', 0);
  return perform('isPrime', [bytes], Boolean, callback);
}

/** @param {typeof makePrime} run */
const withCallback = (run) => (/** @type {any} */ first, /** @type {any} */ options, /** @type {any} */ callback) => {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  run(first, options, callback);
};

module.exports = {
  checkPrime: withCallback(testPrime),
  checkPrimeSync: (/** @type {unknown} */ candidate, /** @type {unknown} */ options) => testPrime(candidate, options),
  generateKey,
  generateKeyPair,
  generateKeyPairSync,
  generateKeySync,
  generatePrime: withCallback(makePrime),
  generatePrimeSync: (/** @type {number} */ size, /** @type {unknown} */ options) => makePrime(size, options),
};
