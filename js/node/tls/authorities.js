// The lists of certificate authorities that a script can read and replace.
const { readText } = require('native:host');
const { SYSTEM_BUNDLE } = require('native:tls');
const { codedError, invalidArgType, invalidArgValue } = require('../../format/errors.js');
const { validateArray, validateString } = require('../../format/validate.js');
const { trust } = require('../../webapi/tls/trust.js');
const { Buffer } = require('../lib/buffer.js');
const process = require('../lib/process.js');
const { bufferOf } = require('./context.js');

/** @param {string} text @returns {string[]} */
const split = (text) => text.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? [];

/** A file that cannot be read has none, and the first context warns of it. @param {string | undefined} path */
function certificatesIn(path) {
  try {
    return path ? split(readText(path)) : [];
  } catch {
    return [];
  }
}

/** @type {Record<string, () => readonly string[]>} */
const SOURCES = {
  bundled: () => certificatesIn(SYSTEM_BUNDLE),
  system: () => certificatesIn(process.env.SSL_CERT_FILE || SYSTEM_BUNDLE),
  extra: () => certificatesIn(process.env.NODE_EXTRA_CA_CERTS).map((pem) => `${pem}\n`),
  default: () => [...getCACertificates('system'), ...getCACertificates('extra')],
};

/** @type {Record<string, readonly string[]>} */
const lists = {};

/** @param {any} [type] @returns {readonly string[]} */
function getCACertificates(type = 'default') {
  validateString(type, 'type');
  if (!Object.hasOwn(SOURCES, type)) throw invalidArgValue('type', type);
  return (lists[type] ??= Object.freeze(SOURCES[type]()));
}

/** @param {any} given */
function setDefaultCACertificates(given) {
  validateArray(given, 'certs');
  const { X509Certificate } = require('../crypto/x509.js');
  const found = given.flatMap((/** @type {unknown} */ each, /** @type {number} */ index) => {
    if (typeof each === 'string') return split(each);
    if (ArrayBuffer.isView(each)) return split(bufferOf(each).toString());
    throw invalidArgType(`certs[${index}]`, ['string', 'ArrayBufferView'], each);
  });
  if (given.length > 0 && found.length === 0)
    throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'No valid certificates found in the provided array');
  lists.default = Object.freeze([...new Set(found.map((/** @type {string} */ pem) => `${new X509Certificate(pem)}`))]);
  trust.authorities = [Buffer.from(lists.default.join(''))];
  trust.version++;
}

module.exports = { getCACertificates, setDefaultCACertificates };
