// Signatures, and encryption with RSA.
const { hasher } = require('native:crypto');
const { validateFunction, validateString } = require('../../format/validate.js');
const { PADDINGS, RSA_STEPS, now } = require('../../webapi/crypto/keys.js');
const { fromP1363, toP1363 } = require('../../webapi/crypto/signatures.js');
const { bytesOf, callable, cryptoError, digestNamed, errors, outputOf, perform, toBuffer } = require('./common.js');
const { inputOf } = require('./hash.js');
const { pairKeyOf } = require('./key-input.js');
const { inheritLazily, streamOptions } = require('./lazy-stream.js');

/** The longest salt when signing, and any when verifying. */
const ANY_SALT = -2;

/** @param {any} options @param {string} name @returns {number | undefined} */
function integerOption(options, name) {
  const value = options[name];
  if (value !== undefined && value >> 0 !== value) throw errors().invalidArgValue(`options.${name}`, value);
  return value;
}

/**
 * Reads a key and the options beside it.
 * @param {any} given
 * @param {boolean} signing
 */
function settingsOf(given, signing) {
  if (signing && !given) throw cryptoError('SIGN_KEY_REQUIRED', 'No key provided to sign');
  const key = pairKeyOf(given, signing);
  const { kind } = key;
  const padding = integerOption(given, 'padding') ?? (kind === 'rsa-pss' ? PADDINGS.pss : undefined);
  const saltLength = integerOption(given, 'saltLength');
  const { dsaEncoding = 'der', context } = given;
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363')
    throw errors().invalidArgValue('options.dsaEncoding', dsaEncoding);
  if (context !== undefined && bytesOf(context, 'options.context').length)
    throw cryptoError('OPERATION_FAILED', 'Context parameter is unsupported');
  /** @type {CryptoParams} */
  const params = kind === 'rsa' || kind === 'rsa-pss' ? { 'pad-mode': padding } : {};
  // A key that is restricted to a salt length uses that.
  if (params['pad-mode'] === PADDINGS.pss) params.saltlen = saltLength ?? (kind === 'rsa' ? ANY_SALT : undefined);
  return { key, params, p1363: dsaEncoding !== 'der' && (kind === 'ec' || kind === 'dsa') };
}

/** The state of Sign and Verify. */
class Message {
  #digest;
  /** @type {Hasher | undefined} */
  #hasher;

  /** @param {string} algorithm @param {unknown} [options] */
  constructor(algorithm, options) {
    validateString(algorithm, 'algorithm');
    this.#digest = digestNamed(/^dss1$/i.test(algorithm) ? 'sha1' : algorithm, 'Invalid digest').name;
    this.#hasher = hasher(this.#digest);
    if (options) streamOptions.set(this, options);
  }

  #running() {
    if (!this.#hasher) throw cryptoError('INVALID_STATE', 'Not initialised');
    return this.#hasher;
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    this.#running().update(inputOf(data, encoding));
    return this;
  }

  /** @param {unknown} chunk @param {string} encoding @param {() => void} done */
  _write(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  }

  /**
   * @param {Message} message
   * @param {ReturnType<typeof settingsOf>} settings
   * @returns {Parameters<CryptoOperations['sign']>}
   */
  static finish(message, { key, params }) {
    if (key.kind?.startsWith('ed')) throw cryptoError('UNSUPPORTED_OPERATION', 'Unsupported crypto operation');
    const digest = new Uint8Array(/** @type {ArrayBuffer} */ (message.#running().digest()));
    message.#hasher = undefined;
    return [key.material, undefined, { ...params, digest: message.#digest }, digest, true];
  }
}

inheritLazily(Message, 'Writable');

class Sign extends Message {
  /** @param {unknown} key @param {string} [encoding] */
  sign(key, encoding) {
    const settings = settingsOf(key, true);
    const signature = now.sign(...Message.finish(this, settings));
    return outputOf(settings.p1363 ? toP1363(settings.key, signature) : signature, encoding);
  }
}

class Verify extends Message {
  /** @param {unknown} key @param {unknown} signature @param {string} [encoding] */
  verify(key, signature, encoding) {
    const settings = settingsOf(key, false);
    const given = bytesOf(signature, 'signature', encoding);
    const theirs = settings.p1363 ? fromP1363(settings.key, given) : given;
    if (settings.p1363 && !theirs.length) throw cryptoError('OPERATION_FAILED', 'Malformed signature');
    return Boolean(now.verify(...Message.finish(this, settings), theirs));
  }
}

/** @param {any} algorithm @param {unknown} callback */
function checkOneShot(algorithm, callback) {
  if (algorithm != null) validateString(algorithm, 'algorithm');
  if (callback !== undefined) validateFunction(callback, 'callback');
}

/** @param {string | null | undefined} algorithm */
const nameOf = (algorithm) => (algorithm == null ? undefined : digestNamed(algorithm).name);

/** @param {string | null} algorithm @param {unknown} data @param {unknown} given @param {Function} [callback] */
function sign(algorithm, data, given, callback) {
  checkOneShot(algorithm, callback);
  const bytes = bytesOf(data, 'data');
  const { key, params, p1363 } = settingsOf(given, true);
  const finish = (/** @type {Uint8Array} */ signature) => toBuffer(p1363 ? toP1363(key, signature) : signature);
  return perform('sign', [key.material, nameOf(algorithm), params, bytes, false], finish, callback, null);
}

/** @param {string | null} algorithm @param {unknown} data @param {unknown} given @param {unknown} signature @param {Function} [callback] */
function verify(algorithm, data, given, signature, callback) {
  checkOneShot(algorithm, callback);
  const bytes = bytesOf(data, 'data');
  if (!ArrayBuffer.isView(signature) && !(signature instanceof ArrayBuffer))
    throw errors().invalidArgType('signature', ['Buffer', 'TypedArray', 'DataView'], signature);
  const { key, params, p1363 } = settingsOf(given, false);
  const theirs = bytesOf(signature, 'signature');
  return perform(
    'verify',
    [key.material, nameOf(algorithm), params, bytes, false, p1363 ? fromP1363(key, theirs) : theirs],
    Boolean,
    callback,
    null,
  );
}

/**
 * @param {number} step
 * @param {number} usualPadding
 * @param {boolean} isPrivate
 */
const rsa = (step, usualPadding, isPrivate) => (/** @type {any} */ given, /** @type {unknown} */ buffer) => {
  const { oaepHash, oaepLabel, encoding } = given ?? {};
  if (oaepHash !== undefined) validateString(oaepHash, 'key.oaepHash');
  const label = oaepLabel === undefined ? undefined : bytesOf(oaepLabel, 'key.oaepLabel', encoding);
  const data = bytesOf(buffer, 'buffer', encoding);
  const digest = oaepHash === undefined ? undefined : require('../../webapi/crypto/digests.js').findDigest(oaepHash);
  if (oaepHash !== undefined && !digest)
    throw errors().codedError(Error, 'ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used');
  const key = pairKeyOf(given, isPrivate);
  const padding = integerOption(given, 'padding') || usualPadding;
  // Before 3.2, OpenSSL's time and errors here let a caller who can submit ciphertexts decrypt others.
  if (step === RSA_STEPS.decrypt && padding === PADDINGS.pkcs1 && require('native:catalog').version()[0] < 0x30200000)
    throw errors().codedError(
      TypeError,
      'ERR_INVALID_ARG_VALUE',
      'RSA_PKCS1_PADDING is no longer supported for private decryption with OpenSSL before 3.2',
    );
  const oaep = padding === PADDINGS.oaep && { digest: digest?.name, 'oaep-label': label?.length ? label : undefined };
  return toBuffer(now.rsa(key.material, step, { 'pad-mode': padding, ...oaep }, data));
};

/** @param {string} algorithm @param {unknown} [options] */
function createSign(algorithm, options) {
  return new Sign(algorithm, options);
}

/** @param {string} algorithm @param {unknown} [options] */
function createVerify(algorithm, options) {
  return new Verify(algorithm, options);
}

module.exports = {
  Sign: callable(Sign),
  Verify: callable(Verify),
  createSign,
  createVerify,
  privateDecrypt: rsa(RSA_STEPS.decrypt, PADDINGS.oaep, true),
  privateEncrypt: rsa(RSA_STEPS.sign, PADDINGS.pkcs1, true),
  publicDecrypt: rsa(RSA_STEPS.recover, PADDINGS.pkcs1, false),
  publicEncrypt: rsa(RSA_STEPS.encrypt, PADDINGS.oaep, false),
  sign,
  verify,
};
