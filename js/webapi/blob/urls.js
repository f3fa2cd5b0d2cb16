// Object URLs. Each thread has its own.
const { platform } = require('../fetch/platform.js');
const { isBlob } = require('./blob.js');

/** @type {Map<string, import('./blob.js').Blob>} */
const blobs = new Map();

/** @param {unknown} blob */
function createObjectURL(blob) {
  if (!isBlob(blob)) throw require('../../format/errors.js').invalidArgType('obj', 'Blob', blob);
  const url = `blob:${platform.blobOrigin}${require('../crypto/random.js').randomUUID()}`;
  blobs.set(url, blob);
  return url;
}

/** @param {unknown} url */
function revokeObjectURL(url) {
  blobs.delete(`${url}`);
}

/** @param {string} url */
const blobAt = (url) => blobs.get(url.split('#', 1)[0]);

module.exports = { createObjectURL, revokeObjectURL, blobAt };
