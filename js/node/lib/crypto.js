// Node's crypto module. Each part loads when one of its names is first read.

const { defineLazily } = require('../../host/lazy.js');

const web = () => require('../../webapi/crypto/global.js').crypto;

/** @type {[names: string, load: () => any][]} */
const PARTS = [
  ['createHash createHmac hash Hash Hmac', () => require('../crypto/hash.js')],
  [
    'randomBytes randomFill randomFillSync randomInt randomUUID randomUUIDv7 timingSafeEqual',
    () => require('../crypto/random.js'),
  ],
  ['getCipherInfo getCiphers getCurves getHashes', () => require('../crypto/catalog.js')],
  ['createCipheriv createDecipheriv Cipheriv Decipheriv', () => require('../crypto/cipher.js')],
  ['hkdf hkdfSync pbkdf2 pbkdf2Sync scrypt scryptSync', () => require('../crypto/kdf.js')],
  ['KeyObject', () => require('../crypto/key-object.js')],
  ['createPrivateKey createPublicKey createSecretKey', () => require('../crypto/key-input.js')],
  [
    'checkPrime checkPrimeSync generateKey generateKeyPair generateKeyPairSync generateKeySync generatePrime generatePrimeSync',
    () => require('../crypto/generate.js'),
  ],
  [
    'createSign createVerify privateDecrypt privateEncrypt publicDecrypt publicEncrypt sign verify Sign Verify',
    () => require('../crypto/sign.js'),
  ],
  [
    'createDiffieHellman createDiffieHellmanGroup createECDH diffieHellman getDiffieHellman DiffieHellman DiffieHellmanGroup ECDH',
    () => require('../crypto/exchange.js'),
  ],
  ['X509Certificate', () => require('../crypto/x509.js')],
  ['constants', () => require('../crypto/constants.js')],
];

module.exports = {
  getRandomValues: (/** @type {unknown} */ array) => web().getRandomValues(array),
  // We never ask OpenSSL for its FIPS provider.
  getFips: () => 0,
};

/** @type {Record<string, () => unknown>} */
const makers = { subtle: () => web().subtle, webcrypto: web };
for (const [names, load] of PARTS) for (const name of names.split(' ')) makers[name] = () => load()[name];
defineLazily(module.exports, makers, true);

const randomBytes = () => require('../crypto/random.js').randomBytes;
defineLazily(module.exports, { prng: randomBytes, pseudoRandomBytes: randomBytes, rng: randomBytes }, false);
