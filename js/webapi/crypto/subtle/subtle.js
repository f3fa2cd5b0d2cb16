// SubtleCrypto: its methods check the arguments, and find the algorithm that does the work.
const codec = require('../../encoding/codec.js');
const { INTERNAL, defineInterface, needArguments, refuseScripts } = require('../../interface.js');
const { newCryptoKey } = require('../crypto-key.js');
const convert = require('./arguments.js');
const {
  HASHES,
  dataError,
  hash,
  invalidAccess,
  notSupported,
  splitAlgorithm,
  syntaxError,
  unrecognized,
  work,
} = require('./common.js');

const formats = () => require('./formats.js');

/** @typedef {import('./common.js').Params} Params */
/** @typedef {import('./common.js').Slots} Slots */

/**
 * @typedef {object} Algorithm
 * @property {string} name
 * @property {{secret?: string[], public?: string[], private?: string[]}} usages What each type of key may do.
 * @property {string} [kty] Without one, its keys cannot be exported.
 * @property {boolean} [raw] Whether it has the format `raw`.
 * @property {(params: Params) => string[]} [algs] What a JWK's `alg` may be. An exported one has the first.
 * @property {(key: import('../keys.js').Key, params: Params) => Params} describe Checks a key, and gives its `algorithm`.
 * @property {Record<string, [import('./arguments.js').Members, Function?]>} operations The members that each reads, and its function.
 */

/** By their names in upper case. @type {Map<string, Algorithm>} */
const algorithms = new Map();

/** @param {string} name In upper case. */
function findAlgorithm(name) {
  if (!algorithms.has(name)) {
    const family = /^(?:RSA|EC|ED|X)/.test(name) ? require('./pairs.js') : require('./secret.js');
    for (const algorithm of family.algorithms) algorithms.set(algorithm.name.toUpperCase(), algorithm);
  }
  return algorithms.get(name);
}

/**
 * @param {unknown} given
 * @param {string} operation
 * @param {string} [otherwise] The operation to use if it lacks that one.
 */
function normalize(given, operation, otherwise = operation) {
  const [name, object] = splitAlgorithm(given);
  const algorithm = findAlgorithm(name);
  const found = algorithm?.operations[operation] ?? algorithm?.operations[otherwise];
  if (!algorithm || !found) throw unrecognized(name);
  const params = convert.readMembers(object, found[0], { name: algorithm.name });
  return { algorithm, params, run: /** @type {Function} */ (found[1]) };
}

/**
 * What an algorithm does with a key, once the key is known to allow it.
 * @param {unknown} given
 * @param {Slots} slots
 * @param {string} usage
 * @param {string} [otherwise]
 * @returns {(...rest: unknown[]) => Promise<any>}
 */
function permitted(given, slots, usage, otherwise) {
  const { params, run } = normalize(given, usage, otherwise);
  const sameAlgorithm = params.name === slots.algorithm.name;
  if (sameAlgorithm && slots.usages.includes(usage)) return run.bind(null, params, slots);
  if (usage === 'sign' || usage === 'verify') throw invalidAccess(`Unable to use this key to ${usage}`);
  if (!usage.startsWith('derive')) throw invalidAccess('The requested operation is not valid for the provided key');
  throw invalidAccess(slots.usages.includes(usage) ? 'Key algorithm mismatch' : `baseKey does not have ${usage} usage`);
}

/** @param {unknown} self @param {number} given @param {number} needed @param {string} name */
function checkCall(self, given, needed, name) {
  if (self !== subtle) throw require('../../../format/errors.js').invalidThis('SubtleCrypto');
  needArguments(given, needed, name);
}

/** @param {string} format @param {Slots} slots */
const exportSlots = (format, slots) =>
  formats().exportKey(format, /** @type {Algorithm} */ (findAlgorithm(slots.algorithm.name.toUpperCase())), slots);

/** @param {ArrayBuffer} bytes */
function parseJwk(bytes) {
  try {
    return convert.jwk(JSON.parse(codec.decode(new Uint8Array(bytes))), 'keyData');
  } catch (error) {
    throw dataError('Invalid wrapped JWK key', error);
  }
}

class SubtleCrypto {
  /** @param {unknown} [token] */
  constructor(token = undefined) {
    refuseScripts(token);
  }

  /** @param {unknown} algorithm @param {unknown} key @param {unknown} data */
  async encrypt(algorithm, key, data) {
    checkCall(this, arguments.length, 3, 'encrypt');
    const [slots, bytes] = [convert.key(key, 'key'), convert.bytes(data, 'data')];
    return await permitted(algorithm, slots, 'encrypt')(bytes);
  }

  /** @param {unknown} algorithm @param {unknown} key @param {unknown} data */
  async decrypt(algorithm, key, data) {
    checkCall(this, arguments.length, 3, 'decrypt');
    const [slots, bytes] = [convert.key(key, 'key'), convert.bytes(data, 'data')];
    return await permitted(algorithm, slots, 'decrypt')(bytes);
  }

  /** @param {unknown} algorithm @param {unknown} key @param {unknown} data */
  async sign(algorithm, key, data) {
    checkCall(this, arguments.length, 3, 'sign');
    const [slots, bytes] = [convert.key(key, 'key'), convert.bytes(data, 'data')];
    return await permitted(algorithm, slots, 'sign')(bytes);
  }

  /** @param {unknown} algorithm @param {unknown} key @param {unknown} signature @param {unknown} data */
  async verify(algorithm, key, signature, data) {
    checkCall(this, arguments.length, 4, 'verify');
    const [slots, theirs, bytes] = [
      convert.key(key, 'key'),
      convert.bytes(signature, 'signature'),
      convert.bytes(data, 'data'),
    ];
    return await permitted(algorithm, slots, 'verify')(bytes, theirs);
  }

  /** @param {unknown} algorithm @param {unknown} data */
  async digest(algorithm, data) {
    checkCall(this, arguments.length, 2, 'digest');
    const bytes = convert.bytes(data, 'data');
    return await work('digest', [HASHES[hash(algorithm).name], undefined, bytes, -1]);
  }

  /** @param {unknown} given @param {unknown} extractable @param {unknown} keyUsages */
  async generateKey(given, extractable, keyUsages) {
    checkCall(this, arguments.length, 3, 'generateKey');
    const usages = convert.usages(keyUsages);
    const { algorithm, params, run } = normalize(given, 'generateKey');
    formats().checkUsages(algorithm, Object.values(algorithm.usages).flat(), usages);
    const key = await run(params);
    /** @param {import('../keys.js').Key} half */
    const wrap = (half) => {
      const its = usages.filter((usage) => algorithm.usages[half.type]?.includes(usage));
      if (!its.length && half === key) throw syntaxError('Usages cannot be empty when creating a key.');
      return formats().adoptKey(algorithm, params, half, half !== key || Boolean(extractable), its);
    };
    return key.type === 'secret' ? wrap(key) : { publicKey: wrap(key.toPublic()), privateKey: wrap(key) };
  }

  /** @param {unknown} algorithm @param {unknown} baseKey @param {unknown} derived @param {unknown} extractable @param {unknown} keyUsages */
  async deriveKey(algorithm, baseKey, derived, extractable, keyUsages) {
    checkCall(this, arguments.length, 5, 'deriveKey');
    const [slots, usages] = [convert.key(baseKey, 'baseKey'), convert.usages(keyUsages)];
    const [target, length] = [normalize(derived, 'importKey'), normalize(derived, 'keyLength')];
    const bits = await permitted(algorithm, slots, 'deriveKey', 'deriveBits')(length.run(length.params));
    return formats().importKey(
      'raw-secret',
      new Uint8Array(bits),
      target.algorithm,
      target.params,
      Boolean(extractable),
      usages,
    );
  }

  /** @param {unknown} algorithm @param {unknown} baseKey @param {unknown} [length] */
  async deriveBits(algorithm, baseKey, length = null) {
    checkCall(this, arguments.length, 2, 'deriveBits');
    const [slots, bits] = [convert.key(baseKey, 'baseKey'), length === null ? null : convert.uint32(length, 'length')];
    return await permitted(algorithm, slots, 'deriveBits')(bits);
  }

  /** @param {unknown} keyFormat @param {unknown} keyData @param {unknown} given @param {unknown} extractable @param {unknown} keyUsages */
  async importKey(keyFormat, keyData, given, extractable, keyUsages) {
    checkCall(this, arguments.length, 5, 'importKey');
    const format = convert.format(keyFormat);
    const data = (format === 'jwk' ? convert.jwk : convert.bytes)(keyData, 'keyData');
    const usages = convert.usages(keyUsages);
    const { algorithm, params } = normalize(given, 'importKey');
    return formats().importKey(format, data, algorithm, params, Boolean(extractable), usages);
  }

  /** @param {unknown} format @param {unknown} key */
  async exportKey(format, key) {
    checkCall(this, arguments.length, 2, 'exportKey');
    return exportSlots(convert.format(format), convert.key(key, 'key'));
  }

  /** @param {unknown} keyFormat @param {unknown} key @param {unknown} wrappingKey @param {unknown} algorithm */
  async wrapKey(keyFormat, key, wrappingKey, algorithm) {
    checkCall(this, arguments.length, 4, 'wrapKey');
    const [format, slots, wrapping] = [
      convert.format(keyFormat),
      convert.key(key, 'key'),
      convert.key(wrappingKey, 'wrappingKey'),
    ];
    const wrap = permitted(algorithm, wrapping, 'wrapKey', 'encrypt');
    const exported = exportSlots(format, slots);
    if (format !== 'jwk') return await wrap(new Uint8Array(exported));
    // AES-KW takes only whole blocks of eight bytes.
    const json = JSON.stringify(exported);
    return await wrap(codec.encode(wrapping.algorithm.name === 'AES-KW' ? json.padEnd((json.length + 7) & ~7) : json));
  }

  /**
   * @param {unknown} keyFormat @param {unknown} wrappedKey @param {unknown} unwrappingKey @param {unknown} unwrapping
   * @param {unknown} given @param {unknown} extractable @param {unknown} keyUsages
   */
  async unwrapKey(keyFormat, wrappedKey, unwrappingKey, unwrapping, given, extractable, keyUsages) {
    checkCall(this, arguments.length, 7, 'unwrapKey');
    const [format, wrapped] = [convert.format(keyFormat), convert.bytes(wrappedKey, 'wrappedKey')];
    const [slots, usages] = [convert.key(unwrappingKey, 'unwrappingKey'), convert.usages(keyUsages)];
    const { algorithm, params } = normalize(given, 'importKey');
    const bytes = await permitted(unwrapping, slots, 'unwrapKey', 'decrypt')(wrapped);
    const data = format === 'jwk' ? parseJwk(bytes) : new Uint8Array(bytes);
    return formats().importKey(format, data, algorithm, params, Boolean(extractable), usages);
  }

  /** @param {unknown} privateKey @param {unknown} keyUsages */
  async getPublicKey(privateKey, keyUsages) {
    checkCall(this, arguments.length, 2, 'getPublicKey');
    const [{ key, algorithm: described }, usages] = [convert.key(privateKey, 'key'), convert.usages(keyUsages)];
    if (key.type !== 'private')
      throw (key.type === 'secret' ? notSupported : invalidAccess)('key must be a private key');
    const algorithm = /** @type {Algorithm} */ (findAlgorithm(described.name.toUpperCase()));
    formats().checkUsages(algorithm, algorithm.usages.public ?? [], usages);
    return newCryptoKey({ key: key.toPublic(), algorithm: described, extractable: true, usages });
  }
}

defineInterface(SubtleCrypto);

const subtle = new SubtleCrypto(INTERNAL);

/**
 * For a KeyObject.
 * @param {import('../keys.js').Key} key
 * @param {unknown} given
 * @param {unknown} extractable
 * @param {unknown} keyUsages
 */
function toCryptoKey(key, given, extractable, keyUsages) {
  const { algorithm, params } = normalize(given, 'importKey');
  return formats().adoptKey(algorithm, params, key, Boolean(extractable), convert.usages(keyUsages));
}

module.exports = { SubtleCrypto, subtle, toCryptoKey };
