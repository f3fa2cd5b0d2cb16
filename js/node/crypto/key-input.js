// Reading a key from any of the forms in which Node's functions take one.
const { validateObject, validateOneOf, validateString } = require('../../format/validate.js');
const { Key, STRUCTURES, now } = require('../../webapi/crypto/keys.js');
const codec = require('../../webapi/encoding/codec.js');
const { BYTES, bytesOf, cryptoError, errors } = require('./common.js');
const { unwrap, wrap } = require('./key-object.js');

const KEY_TYPES = [...BYTES, 'string', 'KeyObject', 'CryptoKey'];
const SEQUENCE = 0x30;

/** The key inside a KeyObject or a CryptoKey. @param {any} value */
const keyInside = (value) =>
  unwrap(value) ??
  (value?.[Symbol.toStringTag] === 'CryptoKey'
    ? require('../../webapi/crypto/crypto-key.js').slotsOf(value)?.key
    : undefined);

/** @param {Key} key @param {string} expected */
const wrongType = (key, expected) =>
  cryptoError('INVALID_KEY_OBJECT_TYPE', `Invalid key object type ${key.type}, expected ${expected}.`, TypeError);

/** @param {unknown} value */
const isData = (value) => typeof value === 'string' || codec.viewBytes(value) !== undefined;

/**
 * @param {unknown} given
 * @param {unknown} [encoding]
 * @returns {Uint8Array}
 */
function secretOf(given, encoding) {
  if (encoding != null) validateString(encoding, 'options.encoding');
  const key = keyInside(given);
  if (key && key.type !== 'secret') throw wrongType(key, 'secret');
  if (!key && !isData(given)) throw errors().invalidArgType('key', KEY_TYPES, given);
  return key ? key.material : bytesOf(given, 'key', encoding);
}

/** @param {any} jwk @param {boolean} isPrivate */
function readJwk(jwk, isPrivate) {
  const { CURVES, OCTET_CURVES, fromJwk, membersOf } = require('../../webapi/crypto/jwk.js');
  validateObject(jwk, 'key.key');
  validateOneOf(jwk.kty, 'key.kty', ['RSA', 'EC', 'OKP']);
  for (const member of membersOf(jwk.kty, isPrivate)) {
    validateString(jwk[member], `key.${member}`);
    if (member === 'crv') validateOneOf(jwk.crv, 'key.crv', jwk.kty === 'EC' ? Object.keys(CURVES) : OCTET_CURVES);
  }
  try {
    return fromJwk(jwk, isPrivate);
  } catch {
    throw cryptoError('INVALID_JWK', `Invalid JWK ${jwk.kty} key`, TypeError);
  }
}

/** From the first member of a DER sequence on. @param {Uint8Array} der */
const firstMember = (der) => der.subarray(der[1] < 0x80 ? 2 : 2 + (der[1] & 0x7f));

/**
 * @param {Uint8Array} der
 * @param {number} structure
 * @param {Uint8Array | undefined} passphrase
 */
function readDer(der, structure, passphrase) {
  const [tag, length, version] = firstMember(der);
  // A private RSA key starts with its version, and a public one with its modulus.
  if (structure === STRUCTURES.pkcs1Public && length === 1 && version < 2) structure = STRUCTURES.pkcs1;
  const encrypted = structure === STRUCTURES.pkcs8 && der[0] === SEQUENCE && tag === SEQUENCE;
  if (encrypted && !passphrase)
    throw errors().codedError(TypeError, 'ERR_MISSING_PASSPHRASE', 'Passphrase required for encrypted key');
  return now.decode(structure, false, der, encrypted ? passphrase : undefined);
}

/**
 * Programs pass the same PEM text for every signature, and OpenSSL takes longer to read it than to sign.
 * @type {Map<string, KeyHandle>}
 */
const recent = new Map();
const MAX_RECENT = 16;
const MAX_RECENT_SIZE = 16 * 1024;

/**
 * @param {any} data
 * @param {unknown} encoding
 * @param {boolean} isPrivate
 * @param {Uint8Array | undefined} passphrase
 */
function readPem(data, encoding, isPrivate, passphrase) {
  const bytes = bytesOf(data, 'key', encoding);
  const read = () => now.decode(isPrivate ? STRUCTURES.pkcs8 : STRUCTURES.spki, true, bytes, passphrase);
  if (passphrase || bytes.length > MAX_RECENT_SIZE) return read();
  const name = `${isPrivate} ${codec.decode(bytes, 'latin1')}`;
  const handle = recent.get(name) ?? read();
  recent.delete(name);
  if (recent.set(name, handle).size > MAX_RECENT) recent.delete(/** @type {string} */ (recent.keys().next().value));
  return handle;
}

/**
 * @param {any} given A key, or options that hold one.
 * @param {boolean} isPrivate Otherwise a private key stands for its public one.
 * @returns {Key}
 */
function pairKeyOf(given, isPrivate) {
  const plain = isData(given) || keyInside(given);
  if (!plain && (typeof given !== 'object' || !given)) throw errors().invalidArgType('key', KEY_TYPES, given);
  const { key: data, format = 'pem', type, passphrase, encoding } = plain ? /** @type {any} */ ({ key: given }) : given;
  const inside = keyInside(data);
  if (inside && (isPrivate ? inside.type !== 'private' : inside.type === 'secret'))
    throw wrongType(inside, isPrivate ? 'private' : 'private or public');
  if (inside) return inside;
  if (format === 'jwk') return readJwk(data, isPrivate);
  if (!isData(data)) throw errors().invalidArgType('key.key', KEY_TYPES, data);
  if (format === 'raw-private' || (format === 'raw-public' && !isPrivate))
    return require('./raw-keys.js').readRaw(bytesOf(data, 'key', encoding), format === 'raw-private', given);
  if (format !== 'pem' && format !== 'der') throw errors().invalidArgValue('options.format', format);
  const structure =
    (format === 'der' || type !== undefined) &&
    require('./key-output.js').structureOf(type, isPrivate ? 'private' : undefined, undefined, 'options.type');
  if (passphrase !== undefined && !isData(passphrase)) throw errors().invalidArgValue('options.passphrase', passphrase);
  const secret = passphrase === undefined ? undefined : bytesOf(passphrase, 'key.passphrase', encoding);
  const handle =
    format === 'pem'
      ? readPem(data, encoding, isPrivate, secret)
      : readDer(bytesOf(data, 'key', encoding), Number(structure), secret);
  return new Key(isPrivate ? 'private' : 'public', handle);
}

/** @param {unknown} key @param {string} [encoding] */
function createSecretKey(key, encoding) {
  if (!isData(key)) throw errors().invalidArgType('key', BYTES, key);
  return wrap(Key.fromBytes('secret', bytesOf(key, 'key', encoding)));
}

/** @param {any} key */
function createPrivateKey(key) {
  if (keyInside(key)) throw errors().invalidArgType('key', [...BYTES, 'string'], key);
  return wrap(pairKeyOf(key, true));
}

/** @param {any} key */
function createPublicKey(key) {
  const inside = keyInside(key) ?? keyInside(key?.key);
  if (inside && inside.type !== 'private') throw wrongType(inside, 'private');
  return wrap(pairKeyOf(key, false).toPublic());
}

module.exports = { createPrivateKey, createPublicKey, createSecretKey, pairKeyOf, secretOf, wrongType };
