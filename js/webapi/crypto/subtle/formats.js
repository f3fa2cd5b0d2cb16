// Importing and exporting CryptoKeys.
const { encode } = require('../../encoding/codec.js');
const { newCryptoKey } = require('../crypto-key.js');
const { Key } = require('../keys.js');
const { checkJwk, dataError, invalidAccess, notSupported, readKeyData, syntaxError } = require('./common.js');

const jwks = () => require('../jwk.js');

/** @typedef {import('./common.js').Params} Params */
/** @typedef {import('./subtle.js').Algorithm} Algorithm */

/**
 * The type of key that a format holds; nothing if the algorithm lacks that format.
 * @param {Algorithm} algorithm
 * @param {string} format Not `jwk`.
 * @returns {Key['type'] | undefined}
 */
function typeIn({ usages, raw }, format) {
  if (usages.secret) return format === 'raw-secret' || (format === 'raw' && raw) ? 'secret' : undefined;
  if (format === 'spki' || (raw && (format === 'raw' || format === 'raw-public'))) return 'public';
  return format === 'pkcs8' ? 'private' : undefined;
}

/** @param {Algorithm} algorithm @param {string[]} allowed @param {string[]} usages */
function checkUsages({ name }, allowed, usages) {
  if (usages.some((usage) => !allowed.includes(usage)))
    throw syntaxError(`Unsupported key usage for ${/^(?:[AEHRX]|Ed)/.test(name) ? 'an' : 'a'} ${name} key`);
}

/**
 * @param {Algorithm} algorithm
 * @param {Params} params
 * @param {Key} key
 * @param {boolean} extractable
 * @param {string[]} usages
 */
function adoptKey(algorithm, params, key, extractable, usages) {
  const allowed = algorithm.usages[key.type];
  if (!allowed) throw notSupported('Unrecognized algorithm name');
  checkUsages(algorithm, allowed, usages);
  if (extractable && !algorithm.kty) throw syntaxError(`${algorithm.name} keys are not extractable`);
  const described = algorithm.describe(key, params);
  if (!usages.length && key.type !== 'public')
    throw syntaxError(`Usages cannot be empty when importing a ${key.type} key.`);
  return newCryptoKey({ key, algorithm: described, extractable, usages });
}

/**
 * @param {Algorithm} algorithm
 * @param {Params} params
 * @param {Record<string, any>} jwk
 * @param {Key['type']} type
 * @param {{extractable: boolean, usages: string[]}} wanted
 */
function readJwk({ kty = '', algs }, params, jwk, type, wanted) {
  if (type === 'secret') {
    const bytes = encode(jwk.k ?? '', 'base64url');
    checkJwk(jwk, kty, wanted, jwk.k === undefined ? [] : (algs?.({ ...params, length: bytes.length * 8 }) ?? []));
    if (jwk.k === undefined) throw dataError('Invalid keyData');
    return new Key(type, bytes);
  }
  if (jwk.kty === kty && kty !== 'RSA' && jwk.crv !== (params.namedCurve ?? params.name))
    throw dataError(
      kty === 'EC'
        ? 'JWK "crv" does not match the requested algorithm'
        : 'JWK "crv" Parameter and algorithm name mismatch',
    );
  checkJwk(jwk, kty, wanted, algs?.(params) ?? []);
  if (
    jwks()
      .membersOf(kty, type === 'private')
      .some((member) => jwk[member] === undefined)
  )
    throw dataError('Invalid keyData');
  return readKeyData(() => jwks().fromJwk(jwk, type === 'private'));
}

/**
 * @param {string} format
 * @param {any} data Bytes, or a converted JWK.
 * @param {Algorithm} algorithm
 * @param {Params} params
 * @param {boolean} extractable
 * @param {string[]} usages
 */
function importKey(format, data, algorithm, params, extractable, usages) {
  const jwkType = algorithm.usages.secret ? 'secret' : data.d === undefined ? 'public' : 'private';
  const type = format === 'jwk' ? algorithm.kty && jwkType : typeIn(algorithm, format);
  if (!type) throw notSupported(`Unable to import ${algorithm.name} using ${format} format`);
  checkUsages(algorithm, algorithm.usages[type] ?? [], usages);
  let key;
  if (format === 'jwk') key = readJwk(algorithm, params, data, type, { extractable, usages });
  else if (type === 'public' && format !== 'spki')
    key = readKeyData(() => jwks().fromCurve(params.namedCurve ?? params.name, data));
  else key = readKeyData(() => Key.fromBytes(type, data));
  return adoptKey(algorithm, params, key, extractable, usages);
}

/**
 * @param {string} format
 * @param {Algorithm} algorithm
 * @param {import('./common.js').Slots} slots
 * @returns {any} An ArrayBuffer or a JWK.
 */
function exportKey(format, algorithm, { key, algorithm: described, extractable, usages }) {
  if (!algorithm.kty) throw notSupported(`${algorithm.name} key export is not supported`);
  if (!extractable) throw invalidAccess('key is not extractable');
  if (format === 'jwk') {
    const alg = algorithm.kty === 'EC' ? undefined : algorithm.algs?.(described)[0];
    return { key_ops: [...usages], ext: true, ...(alg && { alg }), ...jwks().toJwk(key) };
  }
  if (typeIn(algorithm, format) !== key.type)
    throw notSupported(`Unable to export ${algorithm.name} ${key.type} key using ${format} format`);
  if (key.type !== 'public' || (format === 'spki' && key.kind !== 'ec')) return key.toBytes().buffer;
  const point = jwks().publicBytesOf(key);
  // An EC point leaves uncompressed, however it came.
  return (format === 'spki' ? jwks().fromCurve(described.namedCurve, point).toBytes() : point).buffer;
}

module.exports = { adoptKey, checkUsages, exportKey, importKey };
