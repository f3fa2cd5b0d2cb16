// The key inside a CryptoKey or a KeyObject, which never changes.
const { now } = require('native:operations');
const { decode } = require('../encoding/codec.js');

/** The forms of DER. Their numbers are those of keys.c. */
const STRUCTURES = { spki: 0, pkcs1Public: 1, pkcs8: 2, pkcs1: 3, sec1: 4 };
const RSA_STEPS = { encrypt: 0, decrypt: 1, sign: 2, recover: 3 };
const PADDINGS = { pkcs1: 1, oaep: 4, pss: 6 };

/** Node's names for OpenSSL's. @type {Record<string, string>} */
const KINDS = {
  rsaEncryption: 'rsa',
  'RSASSA-PSS': 'rsa-pss',
  DSA: 'dsa',
  'id-ecPublicKey': 'ec',
  dhKeyAgreement: 'dh',
  ED25519: 'ed25519',
  ED448: 'ed448',
  X25519: 'x25519',
  X448: 'x448',
};

class Key {
  /** @type {string | undefined} */
  #kind;

  /**
   * @param {'secret' | 'public' | 'private'} type
   * @param {any} material The bytes of a secret, or a handle. That of a public key may hold the private one too.
   */
  constructor(type, material) {
    this.type = type;
    this.material = material;
  }

  /** Such as `rsa` or `ed25519`. */
  get kind() {
    return this.type === 'secret' ? undefined : (this.#kind ??= KINDS[now.keyType(this.material)]);
  }

  get bits() {
    return now.keyNumber(this.material, 'bits');
  }

  /** OpenSSL's name. */
  get curve() {
    return now.keyText(this.material, 'group');
  }

  /** @param {string} name */
  integer(name) {
    return now.keyInteger(this.material, name);
  }

  toPublic() {
    return new Key('public', this.material);
  }

  /** A secret's bytes, SPKI or PKCS #8. @returns {Uint8Array} */
  toBytes() {
    if (this.type === 'secret') return this.material.slice();
    return now.encode(this.material, this.type === 'public' ? STRUCTURES.spki : STRUCTURES.pkcs8, false);
  }

  /** @param {Key['type']} type @param {Uint8Array} bytes As toBytes() gives them. */
  static fromBytes(type, bytes) {
    if (type === 'secret') return new Key(type, new Uint8Array(bytes));
    return new Key(type, now.decode(type === 'public' ? STRUCTURES.spki : STRUCTURES.pkcs8, false, bytes));
  }

  /** @param {Key} other */
  equals(other) {
    if (this.type !== other.type) return false;
    if (this.type === 'secret') return require('native:crypto').equal(this.material, other.material);
    return Boolean(now.sameKey(this.material, other.material));
  }
}

/** @param {Uint8Array} bytes The highest first. */
const toBigInt = (bytes) => BigInt(`0x0${decode(bytes, 'hex')}`);

/**
 * An integer's bytes, with zeros in front.
 * @param {Uint8Array} bytes
 * @param {number} size
 */
function widen(bytes, size) {
  if (bytes.length >= size) return bytes;
  const wide = new Uint8Array(size);
  wide.set(bytes, size - bytes.length);
  return wide;
}

module.exports = { Key, PADDINGS, RSA_STEPS, STRUCTURES, now, toBigInt, widen };
