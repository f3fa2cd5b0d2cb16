// What the installed OpenSSL offers.
const native = require('native:catalog');
const { validateInt32, validateObject } = require('../../format/validate.js');
const { errors } = require('./common.js');

/** By OpenSSL's numbers. @type {Record<number, string>} */
const MODES = {
  0: 'stream',
  1: 'ecb',
  2: 'cbc',
  3: 'cfb',
  4: 'ofb',
  5: 'ctr',
  6: 'gcm',
  7: 'ccm',
  0x10001: 'xts',
  0x10002: 'wrap',
  0x10003: 'ocb',
};

/** @typedef {{name: string, shortName: string, nid: number, mode: string, blockSize: number, ivLength: number, keyLength: number, tagged: boolean}} CipherType */

/** By each spelling that has been found, in lower case. @type {Map<string, CipherType>} */
const ciphers = new Map();

/** @param {string} spelling */
const findCipher = (spelling) => ciphers.get(spelling) ?? lookUp(spelling.toLowerCase());

/** @param {string} spelling */
function lookUp(spelling) {
  if (!ciphers.has(spelling) && !spelling.includes('\0')) {
    const [name, shortName, nid, number, blockSize, ivLength, keyLength] = native.cipher(spelling);
    const mode = MODES[number];
    const tagged = /^(?:gcm|ccm|ocb)$/.test(mode) || shortName === 'ChaCha20-Poly1305';
    if (name) ciphers.set(spelling, { name, shortName, nid, mode, blockSize, ivLength, keyLength, tagged });
  }
  return ciphers.get(spelling);
}

/** @param {CipherType} type @param {number} size */
function takesIv({ mode, ivLength }, size) {
  if (mode === 'ccm') return size >= 7 && size <= 13;
  return mode === 'gcm' || mode === 'ocb' ? size >= 1 && size <= (mode === 'gcm' ? 128 : 15) : size === ivLength;
}

/** @param {string | number} nameOrNid @param {any} [options] */
function getCipherInfo(nameOrNid, options = {}) {
  if (typeof nameOrNid === 'number') validateInt32(nameOrNid, 'nameOrNid');
  else if (typeof nameOrNid !== 'string') throw errors().invalidArgType('nameOrNid', ['string', 'number'], nameOrNid);
  validateObject(options, 'options');
  for (const name of ['keyLength', 'ivLength'])
    if (options[name] !== undefined) validateInt32(options[name], `options.${name}`);
  const type = findCipher(typeof nameOrNid === 'string' ? nameOrNid : (native.cipherName(nameOrNid)[0] ?? ''));
  if (!type) return undefined;
  const { keyLength = type.keyLength, ivLength = type.ivLength } = options;
  if (keyLength !== type.keyLength || !takesIv(type, ivLength)) return undefined;
  const { mode, shortName, nid, blockSize } = type;
  return {
    mode,
    name: shortName.toLowerCase(),
    nid,
    ...(mode !== 'stream' && { blockSize }),
    ...(ivLength && { ivLength }),
    keyLength,
  };
}

/** Of names that differ only in case, the last stays. @param {() => string[]} list */
function listing(list) {
  /** @type {string[]} */
  let names;
  return () => [...(names ??= [...new Map(list().map((name) => [name.toLowerCase(), name])).values()].sort())];
}

module.exports = {
  findCipher,
  getCipherInfo,
  getCiphers: listing(native.ciphers),
  getCurves: listing(native.curves),
  getHashes: listing(native.hashes),
  takesIv,
};
