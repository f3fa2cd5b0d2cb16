// KeyObject.
const { validateObject, validateOneOf } = require('../../format/validate.js');
const { Key, now, toBigInt } = require('../../webapi/crypto/keys.js');
const { errors, toBuffer } = require('./common.js');

const output = () => require('./key-output.js');

/** The key inside a KeyObject; nothing for another value. @type {(value: any) => Key | undefined} */
let unwrap;

/** @param {unknown} self */
function own(self) {
  const key = unwrap(self);
  if (!key) throw errors().invalidThis('KeyObject');
  return key;
}

class KeyObject {
  #key;

  static {
    unwrap = (value) => (Object(value) === value && #key in value ? value.#key : undefined);
  }

  /** @param {string} type @param {Key} key */
  constructor(type, key) {
    if (!['secret', 'public', 'private'].includes(type)) throw errors().invalidArgValue('type', type);
    if (!(key instanceof Key)) throw errors().invalidArgType('handle', 'object', key);
    this.#key = key;
  }

  /** @param {unknown} key */
  static from(key) {
    const slots = require('../../webapi/crypto/crypto-key.js').slotsOf(key);
    if (!slots) throw errors().invalidArgType('key', 'CryptoKey', key);
    return wrap(slots.key);
  }

  get type() {
    return own(this).type;
  }

  /** @param {unknown} algorithm @param {unknown} extractable @param {unknown} keyUsages */
  toCryptoKey(algorithm, extractable, keyUsages) {
    return require('../../webapi/crypto/subtle/subtle.js').toCryptoKey(own(this), algorithm, extractable, keyUsages);
  }

  /** @param {unknown} otherKeyObject */
  equals(otherKeyObject) {
    const other = unwrap(otherKeyObject);
    if (!other) throw errors().invalidArgType('otherKeyObject', 'KeyObject', otherKeyObject);
    return own(this).equals(other);
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return own(this).material.length;
  }

  /** @param {any} [options] */
  export(options = {}) {
    validateObject(options, 'options');
    validateOneOf(options.format, 'options.format', [undefined, 'buffer', 'jwk']);
    return options.format === 'jwk' ? output().jwkOf(own(this)) : toBuffer(own(this).toBytes());
  }
}

/** What an RSA-PSS key is restricted to, if anything. @param {Key} key */
function restrictionsOf({ material }) {
  const saltLength = now.keyNumber(material, 'saltlen');
  if (saltLength < 0) return {};
  const [hashAlgorithm, mgf1HashAlgorithm] = ['digest', 'mgf1-digest'].map(
    (param) => require('../../webapi/crypto/digests.js').findDigest(now.keyText(material, param) ?? 'sha1')?.longName,
  );
  return { hashAlgorithm, mgf1HashAlgorithm, saltLength };
}

/** @param {Key} key */
function detailsOf(key) {
  const { kind } = key;
  if (kind === 'ec') return key.curve ? { namedCurve: key.curve } : {};
  if (kind === 'dsa') return { modulusLength: key.bits, divisorLength: toBigInt(key.integer('q')).toString(2).length };
  if (kind !== 'rsa' && kind !== 'rsa-pss') return {};
  return {
    modulusLength: key.bits,
    publicExponent: toBigInt(key.integer('e')),
    ...(kind !== 'rsa' && restrictionsOf(key)),
  };
}

class AsymmetricKeyObject extends KeyObject {
  /** @type {object | undefined} */
  #details;

  get asymmetricKeyType() {
    return own(this).kind;
  }

  get asymmetricKeyDetails() {
    return (this.#details ??= detailsOf(own(this)));
  }

  /** @param {any} options */
  export(options) {
    validateObject(options, 'options');
    const key = own(this);
    return output().writerFor(options, key.type, key.kind, 'options')(key);
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };

/** @param {Key} key @returns {KeyObject} */
const wrap = (key) => new CLASSES[key.type](key.type, key);

/** For deepStrictEqual(). @param {unknown} a @param {unknown} b */
function sameKeyObject(a, b) {
  const [first, second] = [unwrap(a), unwrap(b)];
  return first && second ? first.equals(second) : first === second;
}

module.exports = { KeyObject, sameKeyObject, unwrap, wrap };
