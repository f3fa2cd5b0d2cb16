// Writing a key as PEM, DER or JWK, and the options that say which.
const { STRUCTURES, now } = require('../../webapi/crypto/keys.js');
const { bytesOf, cryptoError, errors, outputOf } = require('./common.js');

/** @typedef {import('../../webapi/crypto/keys.js').Key} Key */

/** @param {string} encoding @param {string} reason */
const incompatible = (encoding, reason) =>
  cryptoError('INCOMPATIBLE_KEY_OPTIONS', `The selected key encoding ${encoding} ${reason}.`);

/** @param {Key} key */
function jwkOf(key) {
  const jwk = require('../../webapi/crypto/jwk.js').toJwk(key);
  if (jwk) return jwk;
  if (key.kind === 'ec') throw cryptoError('JWK_UNSUPPORTED_CURVE', `Unsupported JWK EC curve: ${key.curve}.`);
  throw cryptoError('JWK_UNSUPPORTED_KEY_TYPE', 'Unsupported JWK Key Type.');
}

/**
 * The number of the structure that an option `type` names.
 * @param {unknown} type
 * @param {string | undefined} keyType `public` or `private`; nothing if both will do.
 * @param {string | undefined} kind The key's, if it is known.
 * @param {string} name
 */
function structureOf(type, keyType, kind, name) {
  if (type === 'pkcs1') {
    if (kind && kind !== 'rsa') throw incompatible(type, 'can only be used for RSA keys');
    return keyType === 'private' ? STRUCTURES.pkcs1 : STRUCTURES.pkcs1Public;
  }
  if (type === 'spki' ? keyType === 'private' : keyType === 'public' || (type !== 'pkcs8' && type !== 'sec1'))
    throw errors().invalidArgValue(name, type);
  if (type === 'sec1' && kind && kind !== 'ec') throw incompatible(type, 'can only be used for EC keys');
  return STRUCTURES[/** @type {'spki'} */ (type)];
}

/**
 * Checks the options now, since the key may not have been generated yet.
 * @param {any} options
 * @param {string} keyType
 * @param {string | undefined} kind
 * @param {string} name
 * @returns {(key: Key) => unknown}
 */
function writerFor({ format, type, cipher, passphrase, encoding }, keyType, kind, name) {
  if (format === 'jwk') {
    if (keyType === 'private' && passphrase !== undefined) throw incompatible(format, 'does not support encryption');
    return jwkOf;
  }
  if (format === `raw-${keyType}`) {
    if (passphrase !== undefined) throw incompatible(format, 'does not support encryption');
    return require('./raw-keys.js').rawWriter(kind, type, name);
  }
  if (format !== 'pem' && format !== 'der') throw errors().invalidArgValue(`${name}.format`, format);
  const structure = structureOf(type, keyType, kind, `${name}.type`);
  const encrypted = keyType === 'private' && (cipher != null || passphrase !== undefined);
  if (encrypted) {
    if (typeof cipher !== 'string') throw errors().invalidArgValue(`${name}.cipher`, cipher);
    if (format === 'der' && type !== 'pkcs8') throw incompatible(type, 'does not support encryption');
    if (typeof passphrase !== 'string' && !ArrayBuffer.isView(passphrase) && !(passphrase instanceof ArrayBuffer))
      throw errors().invalidArgValue(`${name}.passphrase`, passphrase);
    if (!require('./catalog.js').findCipher(cipher)) throw cryptoError('UNKNOWN_CIPHER', 'Unknown cipher');
  }
  const secret = encrypted ? new Uint8Array(bytesOf(passphrase, 'passphrase', encoding)) : undefined;
  return ({ material }) =>
    outputOf(now.encode(material, structure, format === 'pem', secret && cipher, secret), format === 'pem' && 'latin1');
}

module.exports = { jwkOf, structureOf, writerFor };
