// Checks a response against the hashes of fetch's `integrity` option.
const { hash: digestOf } = require('native:crypto');
const { encodingId } = require('../encoding/codec.js');

/** Only the strongest algorithm that is named counts. @param {any} response @param {string} integrity */
async function verified(response, integrity) {
  const hashes = [...integrity.matchAll(/(?:^|\s)(sha(?:256|384|512))-([\w+/-]*)/gi)];
  const name = hashes
    .map((hash) => hash[1].toLowerCase())
    .sort()
    .at(-1);
  const bytes = await response.clone().bytes();
  if (!name) return response;
  const digest = digestOf(name, bytes, encodingId('base64url'));
  if (hashes.some((hash) => hash[2].replaceAll('+', '-').replaceAll('/', '_') === digest)) return response;
  throw require('./failure.js').refusal('integrity mismatch', 'ERR_INTEGRITY_MISMATCH');
}

module.exports = { verified };
