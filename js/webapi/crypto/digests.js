// Hashes by name.

/** @typedef {{name: string, longName: string, size: number, extendable: boolean, direct?: boolean}} Digest */

/** By each spelling that has been found, in lower case. @type {Map<string, Digest>} */
const known = new Map();

// hash.c knows these by their names, so they can be used without starting OpenSSL's providers.
for (const [name, size] of Object.entries({ md5: 16, sha1: 20, sha256: 32, sha384: 48, sha512: 64 })) {
  const digest = { name, longName: name, size, extendable: false, direct: true };
  for (const spelling of [name, `rsa-${name}`, name.replace('sha', 'sha-')]) known.set(spelling, digest);
}

/**
 * @param {string} spelling
 * @returns {Digest | undefined}
 */
const findDigest = (spelling) => known.get(spelling) ?? lookUp(spelling.toLowerCase());

/** @param {string} spelling */
function lookUp(spelling) {
  if (known.has(spelling) || spelling.includes('\0')) return known.get(spelling);
  const [name, longName, size, extendable] = require('native:catalog').digest(spelling);
  if (name) known.set(spelling, known.get(longName) ?? { name, longName, size, extendable: Boolean(extendable) });
  return known.get(spelling);
}

/**
 * The operation that derives a key with PBKDF2, and its arguments.
 * @param {Digest} digest @param {Uint8Array} pass @param {Uint8Array} salt @param {number} iterations @param {number} size
 * @returns {['pbkdf2' | 'kdf', any]}
 */
function pbkdf2Operation({ name, direct }, pass, salt, iterations, size) {
  if (direct) return ['pbkdf2', [name, pass, salt, iterations, size]];
  // `pkcs5` turns off the lower bounds of SP 800-132.
  return ['kdf', ['pbkdf2', size, { digest: name, pass, salt, iter: iterations, pkcs5: 1 }]];
}

module.exports = { findDigest, pbkdf2Operation };
