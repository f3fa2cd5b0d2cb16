// The algorithms whose keys are secrets: ciphers, HMAC and the derivation of keys.
const { equal, fillRandom } = require('native:crypto');
const { joinBytes } = require('../../encoding/codec.js');
const { findDigest, pbkdf2Operation } = require('../digests.js');
const { Key, toBigInt } = require('../keys.js');
const { bytes, octet, uint16, uint32 } = require('./arguments.js');
const { HASHES, dataError, firstBits, hash, notSupported, operationError, work } = require('./common.js');

/** @typedef {import('../digests.js').Digest} Digest */
/** @typedef {import('./common.js').Params} Params */
/** @typedef {import('./common.js').Slots} Slots */
/** @typedef {import('./subtle.js').Algorithm} Algorithm */

const BLOCK = 16;
/** @type {Record<string, number[]>} */
const TAG_BITS = { 'AES-GCM': [32, 64, 96, 104, 112, 120, 128], 'AES-OCB': [64, 96, 128] };
/** @type {Record<string, number>} */
const HASH_BLOCK_BITS = { 'SHA-1': 512, 'SHA-256': 512, 'SHA-384': 1024, 'SHA-512': 1024 };
const CIPHER_USAGES = ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];

/** @param {number} bits */
function randomSecret(bits) {
  const secret = new Uint8Array(Math.ceil(bits / 8));
  fillRandom(secret);
  return new Key('secret', firstBits(secret, bits));
}

/* ---- Ciphers ---- */

/**
 * @param {string} cipher
 * @param {boolean} encrypt
 * @param {Params} params
 * @param {Slots} slots
 * @param {Uint8Array} data
 */
function runWithTag(cipher, encrypt, { name, iv, additionalData, tagLength = 128 }, { key }, data) {
  const allowed = TAG_BITS[name] ?? [128];
  if (!allowed.includes(tagLength)) throw operationError(`${tagLength} is not a valid ${name} tag length`);
  if (name === 'ChaCha20-Poly1305' && iv.length !== 12)
    throw operationError('algorithm.iv must contain exactly 12 bytes');
  if (!encrypt && data.length < tagLength / 8) throw operationError('The provided data is too small.');
  return work('cipher', [cipher, encrypt, key.material, iv, additionalData, tagLength / 8, data]);
}

/** @type {typeof runWithTag} */
function runCbc(cipher, encrypt, { iv }, { key }, data) {
  if (iv.length !== BLOCK) throw operationError('algorithm.iv must contain exactly 16 bytes');
  return work('cipher', [cipher, encrypt, key.material, iv, undefined, 0, data]);
}

/** Only the last `length` bits count, where OpenSSL would carry into the others. @type {typeof runWithTag} */
function runCtr(cipher, encrypt, { counter, length }, { key }, data) {
  if (counter.length !== BLOCK) throw operationError('algorithm.counter must contain exactly 16 bytes');
  if (length < 1 || length > 128) throw operationError('AES-CTR algorithm.length must be between 1 and 128');
  const run = (/** @type {Uint8Array} */ start, /** @type {Uint8Array} */ part) =>
    work('cipher', [cipher, encrypt, key.material, start, undefined, 0, part]);
  const period = 1n << BigInt(length);
  const untilWrap = Number(period - (toBigInt(counter) % period)) * BLOCK;
  if (data.length <= untilWrap) return run(counter, data);
  if (data.length > Number(period) * BLOCK) throw operationError('The counter would repeat');
  const wrapped = new Uint8Array(BLOCK);
  wrapped.set(firstBits(new Uint8Array(counter), 128 - length));
  return Promise.all([run(counter, data.subarray(0, untilWrap)), run(wrapped, data.subarray(untilWrap))]).then(
    ([head, tail]) => joinBytes(new Uint8Array(head), new Uint8Array(tail)).buffer,
  );
}

/** @type {typeof runWithTag} */
function runWrap(cipher, encrypt, _, { key }, data) {
  if (!data.length) throw operationError('The provided data is too small.');
  return work('cipher', [cipher, encrypt, key.material, new Uint8Array(8).fill(0xa6), undefined, 0, data]);
}

/** @param {Params} params */
function aesLength({ length }) {
  if (![128, 192, 256].includes(length)) throw operationError('AES key length must be 128, 192, or 256 bits');
  return length;
}

/**
 * @param {string} mode
 * @param {import('./arguments.js').Members} members
 * @param {typeof runWithTag} run
 * @returns {Algorithm}
 */
function aes(mode, members, run) {
  const name = `AES-${mode}`;
  /** @param {boolean} encrypt @returns {[typeof members, Function]} */
  const step = (encrypt) => [
    members,
    (/** @type {Params} */ params, /** @type {Slots} */ slots, /** @type {Uint8Array} */ data) =>
      run(`aes-${slots.algorithm.length}-${mode === 'KW' ? 'wrap' : mode}`, encrypt, params, slots, data),
  ];
  return {
    name,
    usages: { secret: mode === 'KW' ? ['wrapKey', 'unwrapKey'] : CIPHER_USAGES },
    kty: 'oct',
    raw: mode !== 'OCB',
    algs: ({ length }) => [`A${length}${mode}`],
    describe({ material }) {
      if (![16, 24, 32].includes(material.length)) throw dataError('Invalid key length');
      return { name, length: material.length * 8 };
    },
    operations: {
      importKey: [{}],
      generateKey: [{ length: uint16 }, (/** @type {Params} */ params) => randomSecret(aesLength(params))],
      keyLength: [{ length: uint16 }, aesLength],
      ...(mode === 'KW'
        ? { wrapKey: step(true), unwrapKey: step(false) }
        : { encrypt: step(true), decrypt: step(false) }),
    },
  };
}

const TAGGED = { iv: bytes, 'additionalData?': bytes, 'tagLength?': octet };

/** @type {Algorithm} */
const chacha = {
  name: 'ChaCha20-Poly1305',
  usages: { secret: CIPHER_USAGES },
  kty: 'oct',
  algs: () => ['C20P'],
  describe({ material }, { name }) {
    if (material.length !== 32) throw dataError('Invalid key length');
    return { name };
  },
  operations: {
    importKey: [{}],
    generateKey: [{}, () => randomSecret(256)],
    keyLength: [{}, () => 256],
    encrypt: [TAGGED, runWithTag.bind(null, 'chacha20-poly1305', true)],
    decrypt: [TAGGED, runWithTag.bind(null, 'chacha20-poly1305', false)],
  },
};

/* ---- HMAC ---- */

const HMAC_MEMBERS = { hash, 'length?': uint32 };

/** @param {Params} params */
function hmacLength({ hash: { name }, length }) {
  if (length === 0) throw operationError('HMAC key length cannot be 0');
  const bits = length ?? HASH_BLOCK_BITS[name];
  if (!bits) throw notSupported(`Explicit algorithm length member is required for ${name}`);
  return bits;
}

/** @param {Slots} slots @param {Uint8Array} data @param {(mac: Uint8Array) => unknown} [finish] */
const mac = ({ key, algorithm }, data, finish) =>
  work('digest', [HASHES[algorithm.hash.name], key.material, data, -1], finish);

/** @type {Algorithm} */
const hmac = {
  name: 'HMAC',
  usages: { secret: ['sign', 'verify'] },
  kty: 'oct',
  raw: true,
  algs: ({ hash: { name } }) => (name.startsWith('SHA-') ? [name.replace('SHA-', 'HS')] : []),
  describe({ material }, { name, hash, length = material.length * 8 }) {
    if (!material.length) throw dataError('Zero-length key is not supported');
    if (Math.ceil(length / 8) !== material.length) throw dataError('Invalid key length');
    return { name, hash, length };
  },
  operations: {
    importKey: [HMAC_MEMBERS],
    generateKey: [HMAC_MEMBERS, (/** @type {Params} */ params) => randomSecret(hmacLength(params))],
    keyLength: [HMAC_MEMBERS, hmacLength],
    sign: [
      {},
      (/** @type {Params} */ _, /** @type {Slots} */ slots, /** @type {Uint8Array} */ data) => mac(slots, data),
    ],
    verify: [
      {},
      /** @param {Params} _ @param {Slots} slots @param {Uint8Array} data @param {Uint8Array} signature */
      (_, slots, data, signature) => {
        const expected = new Uint8Array(signature);
        return mac(slots, data, (actual) => equal(actual, expected));
      },
    ],
  },
};

/* ---- Derivation ---- */

/**
 * @param {string} name
 * @param {import('./arguments.js').Members} members
 * @param {(digest: Digest, params: Params, secret: Uint8Array, size: number) => ['pbkdf2' | 'kdf', any]} operationOf
 * @returns {Algorithm}
 */
const kdf = (name, members, operationOf) => ({
  name,
  usages: { secret: ['deriveKey', 'deriveBits'] },
  raw: true,
  describe: () => ({ name }),
  operations: {
    importKey: [{}],
    keyLength: [{}, () => null],
    deriveBits: [
      { hash, salt: bytes, ...members },
      /** @param {Params} params @param {Slots} slots @param {number | null} length */
      (params, { key }, length) => {
        if (length === null) throw operationError('length cannot be null');
        if (length % 8) throw operationError('length must be a multiple of 8');
        const digest = /** @type {Digest} */ (findDigest(HASHES[params.hash.name]));
        return work(...operationOf(digest, params, key.material, length / 8));
      },
    ],
  },
});

module.exports = {
  algorithms: [
    aes('CBC', { iv: bytes }, runCbc),
    aes('CTR', { counter: bytes, length: octet }, runCtr),
    aes('GCM', TAGGED, runWithTag),
    aes('OCB', TAGGED, runWithTag),
    aes('KW', {}, runWrap),
    chacha,
    hmac,
    kdf('HKDF', { info: bytes }, ({ name }, { salt, info }, key, size) => [
      'kdf',
      ['hkdf', size, { digest: name, key, salt, info }],
    ]),
    kdf('PBKDF2', { iterations: uint32 }, (digest, { salt, iterations }, pass, size) => {
      if (!iterations) throw operationError('iterations cannot be zero');
      if (iterations >= 2 ** 31) throw operationError('iterations is too large');
      return pbkdf2Operation(digest, pass, salt, iterations, size);
    }),
  ],
};
