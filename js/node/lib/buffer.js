const codec = require('native:codec');
const { decode, normalizeEncoding, viewBytes } = require('../../webapi/encoding/codec.js');
const { defineLazily } = require('../../host/lazy.js');
const { Buffer } = require('../buffer/buffer.js');
const { MAX_LENGTH, checkBytes, errors } = require('../buffer/class.js');
const { settings } = require('../buffer/methods.js');

const MAX_STRING_LENGTH = 2 ** 30 - 1;

/** What stands as `?` in each encoding that `transcode` takes. @type {Record<string, RegExp | null>} */
const BEYOND = { utf8: null, utf16le: null, latin1: /[\u0100-\u{10ffff}]/gu, ascii: /[\x80-\u{10ffff}]/gu };

/** @param {Uint8Array} source @param {string} from @param {string} to */
function transcode(source, from, to) {
  checkBytes(source, 'source');
  const [given = '', wanted = ''] = [from, to].map(normalizeEncoding);
  if (!(given in BEYOND && wanted in BEYOND)) {
    const error = new Error('Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]');
    throw Object.assign(error, { code: 'U_ILLEGAL_ARGUMENT_ERROR', errno: 1 });
  }
  const text = decode(source, given);
  return Buffer.from(BEYOND[wanted] ? text.replace(BEYOND[wanted], '?') : text, wanted);
}

/** @param {unknown} input */
function inputBytes(input) {
  const bytes = viewBytes(input);
  if (!bytes) throw errors().invalidArgType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
  return bytes;
}

module.exports = {
  Buffer,
  transcode,
  isUtf8: (/** @type {unknown} */ input) => codec.isUtf8(inputBytes(input)),
  isAscii: (/** @type {unknown} */ input) => codec.isAscii(inputBytes(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  get INSPECT_MAX_BYTES() {
    return settings.INSPECT_MAX_BYTES;
  },
  set INSPECT_MAX_BYTES(count) {
    require('../../format/validate.js').validateNumber(count, 'INSPECT_MAX_BYTES', 0);
    settings.INSPECT_MAX_BYTES = count;
  },
  resolveObjectURL: (/** @type {unknown} */ url) => require('../../webapi/blob/urls.js').blobAt(`${url}`),
};

defineLazily(
  module.exports,
  {
    atob: () => require('../../webapi/encoding/base64.js').atob,
    btoa: () => require('../../webapi/encoding/base64.js').btoa,
    Blob: () => require('../../webapi/blob/blob.js').Blob,
    File: () => require('../../webapi/blob/blob.js').File,
  },
  true,
);
