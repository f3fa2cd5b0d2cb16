// Hashes by name.

/** @typedef {{name: string, longName: string, size: number, extendable: boolean}} Digest */

/** By each spelling that has been found, in lower case. @type {Map<string, Digest>} */
const known = new Map();

// hash.c knows these by their names, so they can be used without starting OpenSSL's providers.
for (const [name, size] of Object.entries({ md5: 16, sha1: 20, sha256: 32, sha384: 48, sha512: 64 })) {
  const digest = { name, longName: name, size, extendable: false };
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

module.exports = { findDigest };
