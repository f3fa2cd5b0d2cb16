// Agreeing on a secret: diffieHellman(), and the classes that work on bare numbers and points.
const { fillRandom } = require('native:crypto');
const { validateFunction, validateInt32, validateObject, validateString } = require('../../format/validate.js');
const { now, toBigInt, widen } = require('../../webapi/crypto/keys.js');
const codec = require('../../webapi/encoding/codec.js');
const { BYTES, bytesOf, callable, cryptoError, errors, outputOf, perform, toBuffer } = require('./common.js');

/** @param {any} options @param {Function} [callback] */
function diffieHellman(options, callback) {
  validateObject(options, 'options');
  if (callback !== undefined) validateFunction(callback, 'callback');
  const [ours, theirs] = ['privateKey', 'publicKey'].map((name) => {
    if (options[name] === undefined) throw errors().invalidArgValue(`options.${name}`, undefined);
    return require('./key-input.js').pairKeyOf(options[name], name === 'privateKey');
  });
  if (ours.kind !== theirs.kind || !/^(?:dh|ec|x\d+)$/.test(`${ours.kind}`))
    throw cryptoError('INCOMPATIBLE_KEY', `Incompatible key types for Diffie-Hellman: ${ours.kind} and ${theirs.kind}`);
  return perform(
    'agree',
    [ours.material, theirs.material, ours.kind === 'dh' ? { pad: 1 } : undefined],
    toBuffer,
    callback,
    null,
  );
}

/** Without zeros in front. @param {Uint8Array} bytes */
function trimmed(bytes) {
  const start = bytes.findIndex(Boolean);
  return new Uint8Array(bytes.subarray(start < 0 ? bytes.length : start));
}

/** @param {Uint8Array} bytes @param {unknown} encoding */
const copyOut = (bytes, encoding) => outputOf(bytes.slice(), encoding);

/* ---- Finite fields ---- */

const MIN_BITS = 512;
const MAX_BITS = 10000;

/** @param {string} reason */
const dhError = (reason) =>
  errors().codedError(
    Error,
    `ERR_OSSL_DH_${reason.toUpperCase().replaceAll(' ', '_')}`,
    `Diffie-Hellman routines: ${reason}`,
  );

/** @param {string} name */
function groupPrime(name) {
  const [, number] = /^modp(1|2|5|1[4-8])$/i.exec(name) ?? [];
  if (!number) throw cryptoError('UNKNOWN_DH_GROUP', 'Unknown DH group');
  return now.groupPrime(Number(number));
}

/** A safe prime for which 2 or 5 generates the large subgroup. @param {number} bits @param {bigint} generator */
function newPrime(bits, generator) {
  if (bits < MIN_BITS || bits > MAX_BITS) throw dhError(`modulus too ${bits < MIN_BITS ? 'small' : 'large'}`);
  const step = generator === 2n ? 24 : generator === 5n ? 60 : 12;
  return now.prime(bits, true, Uint8Array.of(step), Uint8Array.of(step - 1));
}

/** @type {(group: Group, half: 'publicKey' | 'privateKey', bytes: Uint8Array) => void} */
let setKey;

/** The state of DiffieHellman and DiffieHellmanGroup. */
class Group {
  #prime;
  #generator;
  /** @type {{publicKey?: Uint8Array, privateKey?: Uint8Array}} */
  #keys = {};
  /** @type {number | undefined} */
  #flaws;

  static {
    setKey = (group, half, bytes) => void (group.#keys[half] = trimmed(bytes));
  }

  /** @param {Uint8Array} prime @param {Uint8Array} generator @param {number} [flaws] */
  constructor(prime, generator, flaws) {
    this.#prime = trimmed(prime);
    this.#generator = trimmed(generator);
    this.#flaws = flaws;
  }

  /** Testing a prime is slow, so it waits until it is asked for. */
  get verifyError() {
    return (this.#flaws ??= now.checkGroup(this.#prime, this.#generator));
  }

  /** @param {Uint8Array} base @param {Uint8Array} exponent */
  #power(base, exponent) {
    const bits = toBigInt(this.#prime).toString(2).length;
    if (bits < MIN_BITS || bits > MAX_BITS) throw dhError(`modulus too ${bits < MIN_BITS ? 'small' : 'large'}`);
    return widen(now.power(base, exponent, this.#prime), this.#prime.length);
  }

  /** @param {string} [encoding] */
  generateKeys(encoding) {
    const keys = this.#keys;
    if (!keys.privateKey) {
      // One byte shorter than the prime, it is always below it.
      fillRandom((keys.privateKey = new Uint8Array(Math.max(1, this.#prime.length - 1))));
      keys.privateKey[0] |= 0x80;
    }
    return copyOut((keys.publicKey = this.#power(this.#generator, keys.privateKey)), encoding);
  }

  /** @param {unknown} key @param {string} [inputEncoding] @param {string} [outputEncoding] */
  computeSecret(key, inputEncoding, outputEncoding) {
    const theirs = bytesOf(key, 'key', inputEncoding);
    const value = toBigInt(theirs);
    if (value <= 1n || value >= toBigInt(this.#prime) - 1n)
      throw cryptoError('INVALID_KEYLEN', `Supplied key is too ${value <= 1n ? 'small' : 'large'}`, RangeError);
    if (!this.#keys.privateKey)
      throw cryptoError('INVALID_STATE', 'Cannot compute shared secret without a private key');
    return outputOf(this.#power(theirs, this.#keys.privateKey), outputEncoding);
  }

  /** @param {string} [encoding] */
  getPrime(encoding) {
    return copyOut(this.#prime, encoding);
  }

  /** @param {string} [encoding] */
  getGenerator(encoding) {
    return copyOut(this.#generator, encoding);
  }

  /** @param {string} [encoding] */
  getPublicKey(encoding) {
    if (!this.#keys.publicKey) throw cryptoError('INVALID_STATE', 'No public key - did you forget to generate one?');
    return copyOut(this.#keys.publicKey, encoding);
  }

  /** @param {string} [encoding] */
  getPrivateKey(encoding) {
    if (!this.#keys.privateKey) throw cryptoError('INVALID_STATE', 'No private key - did you forget to generate one?');
    return copyOut(this.#keys.privateKey, encoding);
  }
}

class DiffieHellmanGroup extends Group {
  /** @param {string} name */
  constructor(name) {
    validateString(name, 'name');
    super(groupPrime(name), Uint8Array.of(2), 0);
  }
}

class DiffieHellman extends Group {
  /** @param {any} sizeOrKey @param {any} [keyEncoding] @param {any} [generator] @param {any} [generatorEncoding] */
  constructor(sizeOrKey, keyEncoding, generator, generatorEncoding) {
    const isData = (/** @type {unknown} */ value) => typeof value === 'string' || codec.viewBytes(value);
    if (typeof sizeOrKey === 'number') validateInt32(sizeOrKey, 'sizeOrKey');
    else if (!isData(sizeOrKey)) throw errors().invalidArgType('sizeOrKey', ['number', 'string', ...BYTES], sizeOrKey);
    if (
      keyEncoding &&
      keyEncoding !== 'buffer' &&
      !(typeof keyEncoding === 'string' && codec.normalizeEncoding(keyEncoding))
    )
      [keyEncoding, generator, generatorEncoding] = [undefined, keyEncoding, generator];
    generator ||= 2;
    if (typeof generator === 'number') {
      validateInt32(generator, 'generator');
      [generator, generatorEncoding] = [Math.max(generator, 0).toString(16).padStart(8, '0'), 'hex'];
    } else if (!isData(generator)) {
      throw errors().invalidArgType('generator', ['number', 'string', ...BYTES], generator);
    }
    const base = bytesOf(generator, 'generator', generatorEncoding);
    if (toBigInt(base) < 2n) throw dhError('bad generator');
    super(
      typeof sizeOrKey === 'number' ? newPrime(sizeOrKey, toBigInt(base)) : bytesOf(sizeOrKey, 'key', keyEncoding),
      base,
    );
  }

  /** @param {unknown} key @param {string} [encoding] */
  setPublicKey(key, encoding) {
    setKey(this, 'publicKey', bytesOf(key, 'key', encoding));
    return this;
  }

  /** @param {unknown} key @param {string} [encoding] */
  setPrivateKey(key, encoding) {
    setKey(this, 'privateKey', bytesOf(key, 'key', encoding));
    return this;
  }
}

/* ---- Curves ---- */

/** @type {Record<string, number>} */
const FORMS = { compressed: 2, uncompressed: 4, hybrid: 6 };

/** @param {string} [format] */
function formOf(format) {
  if (format && !Object.hasOwn(FORMS, format))
    throw cryptoError('ECDH_INVALID_FORMAT', `Invalid ECDH format: ${format}`, TypeError);
  return FORMS[format || 'uncompressed'];
}

/** @param {string} curve */
function checkCurve(curve) {
  validateString(curve, 'curve');
  if (!require('./catalog.js').getCurves().includes(curve))
    throw cryptoError('INVALID_CURVE', 'Invalid EC curve name', TypeError);
}

/** @param {Parameters<CryptoOperations['multiply']>} given @param {() => Error} failure */
function multiply(given, failure) {
  try {
    return now.multiply(...given);
  } catch {
    throw failure();
  }
}

const badPoint = () => cryptoError('OPERATION_FAILED', 'Failed to convert Buffer to EC_POINT');

class ECDH {
  #curve;
  /** @type {Uint8Array | undefined} */
  #privateKey;
  /** @type {Uint8Array | undefined} */
  #publicKey;
  /** Whether setPublicKey() gave it a point that is not the private key's. */
  #mismatched = false;

  /** @param {string} curve */
  constructor(curve) {
    checkCurve(curve);
    this.#curve = curve;
  }

  /** @param {unknown} key @param {string} curve @param {string} [inputEncoding] @param {string} [outputEncoding] @param {string} [format] */
  static convertKey(key, curve, inputEncoding, outputEncoding, format) {
    validateString(curve, 'curve');
    const point = bytesOf(key, 'key', inputEncoding);
    const form = formOf(format);
    checkCurve(curve);
    return outputOf(multiply([curve, undefined, point, form], badPoint), outputEncoding);
  }

  /** @param {string} [encoding] @param {string} [format] */
  generateKeys(encoding, format) {
    return this.setPrivateKey(now.keyInteger(now.generate('EC', { group: this.#curve }), 'priv')).getPublicKey(
      encoding,
      format,
    );
  }

  /** @param {unknown} key @param {string} [inputEncoding] @param {string} [outputEncoding] */
  computeSecret(key, inputEncoding, outputEncoding) {
    const theirs = bytesOf(key, 'key', inputEncoding);
    if (!this.#privateKey || this.#mismatched) throw cryptoError('INVALID_KEYPAIR', 'Invalid key pair', RangeError);
    const point = multiply([this.#curve, this.#privateKey, theirs, FORMS.compressed], () =>
      cryptoError('ECDH_INVALID_PUBLIC_KEY', 'Public key is not valid for specified curve'),
    );
    return outputOf(point.slice(1), outputEncoding);
  }

  /** @param {unknown} key @param {string} [encoding] */
  setPrivateKey(key, encoding) {
    const factor = trimmed(bytesOf(key, 'key', encoding));
    this.#publicKey = multiply([this.#curve, factor, undefined, FORMS.uncompressed], () =>
      cryptoError('INVALID_KEYTYPE', 'Private key is not valid for specified curve.', RangeError),
    );
    this.#privateKey = factor;
    this.#mismatched = false;
    return this;
  }

  /** @param {unknown} key @param {string} [encoding] */
  setPublicKey(key, encoding) {
    this.#publicKey = multiply([this.#curve, undefined, bytesOf(key, 'key', encoding), FORMS.uncompressed], badPoint);
    const ours = this.#privateKey && now.multiply(this.#curve, this.#privateKey, undefined, FORMS.uncompressed);
    this.#mismatched = !ours || toBigInt(ours) !== toBigInt(this.#publicKey);
    return this;
  }

  /** @param {string} [encoding] */
  getPrivateKey(encoding) {
    if (!this.#privateKey) throw cryptoError('OPERATION_FAILED', 'Failed to get ECDH private key');
    return copyOut(this.#privateKey, encoding);
  }

  /** @param {string} [encoding] @param {string} [format] */
  getPublicKey(encoding, format) {
    const form = formOf(format);
    if (!this.#publicKey) throw cryptoError('OPERATION_FAILED', 'Failed to get ECDH public key');
    return outputOf(now.multiply(this.#curve, undefined, this.#publicKey, form), encoding);
  }
}

/** @param {string} name */
function getDiffieHellman(name) {
  return new DiffieHellmanGroup(name);
}

/** @param {ConstructorParameters<typeof DiffieHellman>} given */
function createDiffieHellman(...given) {
  return new DiffieHellman(...given);
}

/** @param {string} curve */
function createECDH(curve) {
  return new ECDH(curve);
}

module.exports = {
  DiffieHellman: callable(DiffieHellman),
  DiffieHellmanGroup: callable(DiffieHellmanGroup),
  ECDH: callable(ECDH),
  createDiffieHellman,
  createDiffieHellmanGroup: getDiffieHellman,
  createECDH,
  diffieHellman,
  getDiffieHellman,
  groupPrime,
};
