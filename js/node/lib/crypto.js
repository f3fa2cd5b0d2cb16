// Node's crypto module: hashes, HMAC and randomness.
const { randomUUID } = require('../../webapi/crypto/random.js');
const { defineLazily } = require('../../host/lazy.js');

const hashes = () => require('../crypto/hash.js');
const random = () => require('../crypto/random.js');
const web = () => require('../../webapi/crypto/global.js').crypto;

module.exports = { randomUUID, getRandomValues: (/** @type {unknown} */ array) => web().getRandomValues(array) };

defineLazily(
  module.exports,
  {
    createHash: () => hashes().createHash,
    createHmac: () => hashes().createHmac,
    getHashes: () => hashes().getHashes,
    hash: () => hashes().hash,
    Hash: () => hashes().Hash,
    Hmac: () => hashes().Hmac,
    randomBytes: () => random().randomBytes,
    randomFill: () => random().randomFill,
    randomFillSync: () => random().randomFillSync,
    randomInt: () => random().randomInt,
    timingSafeEqual: () => random().timingSafeEqual,
    subtle: () => web().subtle,
    webcrypto: web,
  },
  true,
);
