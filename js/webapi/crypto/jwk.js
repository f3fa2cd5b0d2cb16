// Keys as JSON Web Keys (RFC 7518 and RFC 8037).
const codec = require('../encoding/codec.js');
const { Key, now, widen } = require('./keys.js');

/** OpenSSL's names. @type {Record<string, string>} */
const CURVES = Object.setPrototypeOf(
  { 'P-256': 'prime256v1', 'P-384': 'secp384r1', 'P-521': 'secp521r1', secp256k1: 'secp256k1' },
  null,
);
const OCTET_CURVES = ['Ed25519', 'Ed448', 'X25519', 'X448'];

const RSA_PUBLIC = { n: 'n', e: 'e' };
const RSA_PRIVATE = {
  ...RSA_PUBLIC,
  d: 'd',
  p: 'rsa-factor1',
  q: 'rsa-factor2',
  dp: 'rsa-exponent1',
  dq: 'rsa-exponent2',
  qi: 'rsa-coefficient1',
};

/** @param {Uint8Array} bytes */
const toText = (bytes) => codec.decode(bytes, 'base64url');
/** @param {string} text */
const toBytes = (text) => codec.encode(text, 'base64url');

/** The `crv` of an EC or OKP key, if it has one. @param {Key} key */
function curveOf(key) {
  if (key.kind !== 'ec') return OCTET_CURVES.find((name) => name.toLowerCase() === key.kind);
  const { curve } = key;
  return Object.keys(CURVES).find((name) => CURVES[name] === curve);
}

/** The uncompressed point of an EC key, or the public bytes of an OKP key. @param {Key} key */
function publicBytesOf(key) {
  if (key.kind !== 'ec') return now.keyBytes(key.material, 'pub');
  const size = Math.ceil(key.bits / 8);
  return Uint8Array.of(4, ...widen(key.integer('qx'), size), ...widen(key.integer('qy'), size));
}

/** @param {Key} key */
const privateBytesOf = (key) =>
  key.kind === 'ec' ? widen(key.integer('priv'), Math.ceil(key.bits / 8)) : now.keyBytes(key.material, 'priv');

/**
 * @param {Key} key
 * @returns {Record<string, string> | undefined} Nothing if JWK has no form for it.
 */
function toJwk(key) {
  if (key.type === 'secret') return { kty: 'oct', k: toText(key.material) };
  const isPrivate = key.type === 'private';
  if (key.kind === 'rsa') {
    const members = Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC);
    return { kty: 'RSA', ...Object.fromEntries(members.map(([name, param]) => [name, toText(key.integer(param))])) };
  }
  const crv = curveOf(key);
  if (!crv) return undefined;
  const point = publicBytesOf(key);
  if (key.kind !== 'ec')
    return { kty: 'OKP', crv, x: toText(point), ...(isPrivate && { d: toText(privateBytesOf(key)) }) };
  const size = point.length >> 1;
  const [x, y] = [point.subarray(1, 1 + size), point.subarray(1 + size)].map(toText);
  return { kty: 'EC', x, y, crv, ...(isPrivate && { d: toText(privateBytesOf(key)) }) };
}

/**
 * The members that a key needs, all of which are strings.
 * @param {string} kty `RSA`, `EC` or `OKP`.
 * @param {boolean} isPrivate
 */
function membersOf(kty, isPrivate) {
  if (kty === 'RSA') return Object.keys(isPrivate ? RSA_PRIVATE : RSA_PUBLIC);
  return ['crv', 'x', ...(kty === 'EC' ? ['y'] : []), ...(isPrivate ? ['d'] : [])];
}

/**
 * @param {string} crv
 * @param {Uint8Array} pub As publicBytesOf() gives it.
 * @param {Uint8Array} [priv]
 */
function fromCurve(crv, pub, priv) {
  const type = priv ? 'private' : 'public';
  if (!CURVES[crv]) return new Key(type, now.assemble(crv, Boolean(priv), priv ? { priv } : { pub }));
  return new Key(type, now.assemble('EC', Boolean(priv), { group: CURVES[crv], pub, priv: priv && [priv] }));
}

/**
 * Throws if OpenSSL refuses it, or if its two halves do not belong together.
 * @param {Record<string, string>} jwk It has its members, and a known curve.
 * @param {boolean} isPrivate
 */
function fromJwk(jwk, isPrivate) {
  if (jwk.kty === 'RSA') {
    const members = Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC);
    const params = Object.fromEntries(members.map(([name, param]) => [param, [toBytes(jwk[name])]]));
    return new Key(isPrivate ? 'private' : 'public', now.assemble('RSA', isPrivate, /** @type {any} */ (params)));
  }
  const priv = isPrivate ? toBytes(jwk.d) : undefined;
  if (jwk.kty === 'OKP') {
    const key = fromCurve(jwk.crv, toBytes(jwk.x), priv);
    if (priv && toText(publicBytesOf(key)) !== toText(toBytes(jwk.x))) throw new Error('The key pair does not match');
    return key;
  }
  const size = Math.ceil(Number(/\d+/.exec(jwk.crv)) / 8);
  const point = Uint8Array.of(4, ...widen(toBytes(jwk.x), size), ...widen(toBytes(jwk.y), size));
  if (priv && toText(now.multiply(CURVES[jwk.crv], priv, undefined, 4)) !== toText(point))
    throw new Error('The key pair does not match');
  return fromCurve(jwk.crv, point, priv);
}

module.exports = { CURVES, OCTET_CURVES, curveOf, fromCurve, fromJwk, membersOf, privateBytesOf, publicBytesOf, toJwk };
