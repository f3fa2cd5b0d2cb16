// The formats `raw-public` and `raw-private`, which hold the bare bytes of a key on a curve.
const { validateOneOf, validateString } = require('../../format/validate.js');
const { CURVES, OCTET_CURVES, fromCurve, privateBytesOf, publicBytesOf } = require('../../webapi/crypto/jwk.js');
const { Key, now } = require('../../webapi/crypto/keys.js');
const { cryptoError, errors, toBuffer } = require('./common.js');

const COMPRESSED = 2;
const UNCOMPRESSED = 4;

/** The name of an OKP key's curve; nothing for an EC key. @param {string | undefined} kind */
function checkKind(kind) {
  const crv = OCTET_CURVES.find((name) => name.toLowerCase() === kind);
  if (crv || kind === 'ec') return crv;
  throw cryptoError('INCOMPATIBLE_KEY_OPTIONS', `The raw formats cannot hold a key of type ${kind}`);
}

/** @param {string | undefined} kind @param {unknown} type @param {string} name @returns {(key: Key) => unknown} */
function rawWriter(kind, type, name) {
  if (!checkKind(kind)) validateOneOf(type, `${name}.type`, [undefined, 'compressed', 'uncompressed']);
  return (key) => {
    if (key.type === 'private') return toBuffer(privateBytesOf(key));
    const bytes = publicBytesOf(key);
    return toBuffer(
      kind === 'ec' && type === 'compressed' ? now.multiply(`${key.curve}`, undefined, bytes, COMPRESSED) : bytes,
    );
  };
}

/** @param {Uint8Array} bytes @param {boolean} isPrivate @param {any} options */
function readRaw(bytes, isPrivate, { asymmetricKeyType, namedCurve }) {
  validateString(asymmetricKeyType, 'key.asymmetricKeyType');
  const crv = checkKind(asymmetricKeyType);
  if (!crv) validateString(namedCurve, 'key.namedCurve');
  try {
    if (crv) return fromCurve(crv, bytes, isPrivate ? bytes : undefined);
    const group = CURVES[namedCurve] ?? namedCurve;
    const pub = isPrivate ? now.multiply(group, bytes, undefined, UNCOMPRESSED) : bytes;
    return new Key(
      isPrivate ? 'private' : 'public',
      now.assemble('EC', isPrivate, { group, pub, priv: isPrivate ? [bytes] : undefined }),
    );
  } catch {
    throw errors().codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'Invalid key data');
  }
}

module.exports = { rawWriter, readRaw };
