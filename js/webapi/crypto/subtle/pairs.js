// The algorithms whose keys come in pairs.
const { CURVES, curveOf } = require('../jwk.js');
const { Key, PADDINGS, RSA_STEPS, now, toBigInt } = require('../keys.js');
const { fromP1363, toP1363 } = require('../signatures.js');
const { bytes, key: cryptoKey, text, uint32 } = require('./arguments.js');
const {
  HASHES,
  dataError,
  firstBits,
  hash,
  invalidAccess,
  notSupported,
  operationError,
  work,
} = require('./common.js');

/** @typedef {import('./common.js').Params} Params */
/** @typedef {import('./common.js').Slots} Slots */
/** @typedef {import('./subtle.js').Algorithm} Algorithm */
/** @typedef {import('./arguments.js').Members} Members */

const SIGNING = { private: ['sign'], public: ['verify'] };
const AGREEING = { private: ['deriveKey', 'deriveBits'], public: [] };

/** @param {string} type @param {CryptoParams} [params] */
const generate = (type, params) => work('generate', [type, params], (handle) => new Key('private', handle));

/**
 * @param {Members} members
 * @param {(params: Params, slots: Slots) => [digest: string | undefined, params: CryptoParams]} settingsOf
 * @returns {Algorithm['operations']}
 */
const signing = (members, settingsOf) => ({
  sign: [
    members,
    /** @param {Params} params @param {Slots} slots @param {Uint8Array} data */
    (params, slots, data) => {
      const { key } = slots;
      const finish = (/** @type {Uint8Array} */ signature) =>
        (key.kind === 'ec' ? toP1363(key, signature) : signature).buffer;
      return work('sign', [key.material, ...settingsOf(params, slots), data, false], finish);
    },
  ],
  verify: [
    members,
    /** @param {Params} params @param {Slots} slots @param {Uint8Array} data @param {Uint8Array} signature */
    (params, slots, data, signature) => {
      const { key } = slots;
      const theirs = key.kind === 'ec' ? fromP1363(key, signature) : signature;
      return work('verify', [key.material, ...settingsOf(params, slots), data, false, theirs], Boolean);
    },
  ],
});

/** @type {Algorithm['operations']} */
const agreeing = {
  deriveBits: [
    { public: cryptoKey },
    /** @param {Params} params @param {Slots} slots @param {number | null} length */
    ({ public: peer }, { key, algorithm }, length) => {
      if (peer.key.type !== 'public') throw invalidAccess('algorithm.public must be a public key');
      if (peer.algorithm.name !== algorithm.name) throw invalidAccess('key algorithm mismatch');
      if (peer.algorithm.namedCurve !== algorithm.namedCurve) throw invalidAccess('Named curve mismatch');
      return work('agree', [key.material, peer.key.material], (/** @type {Uint8Array} */ secret) => {
        if (length === null) return secret.buffer;
        if (length <= secret.length * 8) return firstBits(secret, length).buffer;
        return Promise.reject(operationError('derived bit length is too small'));
      });
    },
  ],
};

/* ---- RSA ---- */

/** @param {Params} params */
function generateRsa({ modulusLength, publicExponent }) {
  const exponent = toBigInt(publicExponent);
  if (exponent < 3 || exponent % 2n === 0n) throw operationError('The publicExponent must be odd and at least 3');
  if (exponent >= 2 ** 32) throw operationError('The publicExponent must be equivalent to an unsigned 32-bit value');
  return generate('RSA', { bits: modulusLength, e: [publicExponent] });
}

/**
 * @param {string} name
 * @param {Algorithm['usages']} usages
 * @param {(bits: string) => string} algOf
 * @param {Algorithm['operations']} operations
 * @returns {Algorithm}
 */
const rsa = (name, usages, algOf, operations) => ({
  name,
  usages,
  kty: 'RSA',
  algs: ({ hash: { name } }) => (name.startsWith('SHA-') ? [algOf(name.slice(4))] : []),
  describe(key, { hash }) {
    if (key.kind !== 'rsa') throw dataError('Invalid key type');
    return { name, modulusLength: key.bits, publicExponent: key.integer('e'), hash };
  },
  operations: {
    importKey: [{ hash }],
    generateKey: [{ modulusLength: uint32, publicExponent: bytes, hash }, generateRsa],
    ...operations,
  },
});

/** @param {Slots} slots */
const digestOf = (slots) => HASHES[slots.algorithm.hash.name];

/** @param {number} step @returns {[Members, Function]} */
const oaep = (step) => [
  { 'label?': bytes },
  /** @param {Params} params @param {Slots} slots @param {Uint8Array} data */
  ({ label }, slots, data) => {
    const params = {
      'pad-mode': PADDINGS.oaep,
      digest: digestOf(slots),
      'oaep-label': label?.length ? label : undefined,
    };
    return work('rsa', [slots.key.material, step, params, data]);
  },
];

/* ---- Curves ---- */

/** @param {unknown} value */
function namedCurve(value) {
  const name = text(value);
  if (!name.startsWith('P-') || !CURVES[name]) throw notSupported('Unrecognized namedCurve');
  return name;
}

/**
 * @param {string} name
 * @param {Algorithm['usages']} usages
 * @param {Algorithm['operations']} operations
 * @returns {Algorithm}
 */
const ec = (name, usages, operations) => ({
  name,
  usages,
  kty: 'EC',
  raw: true,
  algs: ({ namedCurve }) => (name === 'ECDSA' ? [namedCurve.replace('P-', 'ES').replace('521', '512')] : []),
  describe(key, { namedCurve }) {
    if (key.kind !== 'ec') throw dataError('Invalid key type');
    if (curveOf(key) !== namedCurve) throw dataError('Named curve mismatch');
    if (!now.check(key.material, key.type === 'private')) throw dataError('Invalid keyData');
    return { name, namedCurve };
  },
  operations: {
    importKey: [{ namedCurve }],
    generateKey: [{ namedCurve }, (/** @type {Params} */ params) => generate('EC', { group: params.namedCurve })],
    ...operations,
  },
});

/**
 * @param {string} name
 * @param {Algorithm['usages']} usages
 * @param {Algorithm['operations']} operations
 * @returns {Algorithm}
 */
const okp = (name, usages, operations) => ({
  name,
  usages,
  kty: 'OKP',
  raw: true,
  algs: () => (usages === SIGNING ? [name, 'EdDSA'] : []),
  describe(key) {
    if (curveOf(key) !== name) throw dataError('Invalid key type');
    return { name };
  },
  operations: { importKey: [{}], generateKey: [{}, () => generate(name)], ...operations },
});

/** @param {Params} params @returns {[undefined, CryptoParams]} */
function withoutContext({ context }) {
  if (context?.length) throw notSupported('Non zero-length context is not supported.');
  return [undefined, {}];
}

module.exports = {
  algorithms: [
    rsa(
      'RSASSA-PKCS1-v1_5',
      SIGNING,
      (bits) => `RS${bits}`,
      signing({}, (_, slots) => [digestOf(slots), {}]),
    ),
    rsa(
      'RSA-PSS',
      SIGNING,
      (bits) => `PS${bits}`,
      signing({ saltLength: uint32 }, ({ saltLength }, slots) => [
        digestOf(slots),
        { 'pad-mode': PADDINGS.pss, saltlen: saltLength },
      ]),
    ),
    rsa(
      'RSA-OAEP',
      { private: ['decrypt', 'unwrapKey'], public: ['encrypt', 'wrapKey'] },
      (bits) => (bits === '1' ? 'RSA-OAEP' : `RSA-OAEP-${bits}`),
      { encrypt: oaep(RSA_STEPS.encrypt), decrypt: oaep(RSA_STEPS.decrypt) },
    ),
    ec(
      'ECDSA',
      SIGNING,
      signing({ hash }, (params) => [HASHES[params.hash.name], {}]),
    ),
    ec('ECDH', AGREEING, agreeing),
    okp('Ed25519', SIGNING, signing({}, withoutContext)),
    okp('Ed448', SIGNING, signing({ 'context?': bytes }, withoutContext)),
    okp('X25519', AGREEING, agreeing),
    okp('X448', AGREEING, agreeing),
  ],
};
