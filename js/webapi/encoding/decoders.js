// The decoder behind each label that TextDecoder takes.
const native = require('native:codec');
const { encodingId, unfinishedUtf16 } = require('./codec.js');

/**
 * Gives the text, how many bytes it used, and whether any were invalid (which matters only if `fatal`).
 * @typedef {(bytes: Uint8Array, last: boolean, fatal: boolean) => [string, number, boolean]} Convert
 * @typedef {{name: string, convert: Convert}} Decoder
 */

const UTF8 = encodingId('utf8');
const UTF16 = encodingId('utf16le');

/** @type {Convert} */
function fromUtf8(bytes, last, fatal) {
  const used = bytes.length - (last ? 0 : native.unfinished(bytes));
  return [native.decode(bytes, UTF8, 0, used), used, fatal && !native.isUtf8(bytes.subarray(0, used))];
}

/** @type {Convert} */
function fromUtf16le(bytes, last) {
  const used = bytes.length - unfinishedUtf16(bytes);
  const text = native.decode(bytes, UTF16, 0, used);
  const cut = last && used < bytes.length;
  return [text.toWellFormed() + (cut ? '\ufffd' : ''), last ? bytes.length : used, cut || !text.isWellFormed()];
}

/** @type {Convert} */
const fromUtf16be = (bytes, last, fatal) =>
  fromUtf16le(
    new Uint8Array(bytes).map((byte, at) => bytes[at ^ 1] ?? byte),
    last,
    fatal,
  );

/** The code unit of each byte, by character set. @type {Map<string, Uint16Array>} */
const tables = new Map();

/** @param {string} charset Empty for x-user-defined. */
function tableOf(charset) {
  if (!charset) return new Uint16Array(256).map((_, byte) => (byte < 0x80 ? byte : 0xf700 + byte));
  const converter = require('native:iconv').open(charset);
  if (!converter) return undefined;
  return new Uint16Array(256).map((_, byte) => {
    const [text, , invalid] = converter.convert(Uint8Array.of(byte), true);
    // The web reads the gaps in Windows' sets as control characters.
    return invalid && byte < 0xa0 ? byte : text.charCodeAt(0);
  });
}

/** @param {string} charset @returns {Convert | undefined} */
function oneByteConverter(charset) {
  const table = tables.get(charset) ?? tableOf(charset);
  if (!table) return undefined;
  tables.set(charset, table);
  return (bytes) => {
    if (native.isAscii(bytes)) return [native.decode(bytes, UTF8), bytes.length, false];
    const units = new Uint16Array(bytes.length);
    for (let i = 0, { length } = bytes; i < length; i++) units[i] = table[bytes[i]];
    return [native.decode(units, UTF16), bytes.length, units.includes(0xfffd)];
  };
}

/** @param {string} charset @returns {Convert | undefined} */
function manyByteConverter(charset) {
  const converter = require('native:iconv').open(charset);
  return converter && ((bytes, last) => converter.convert(bytes, last));
}

/** @type {[RegExp, Decoder][]} */
const UNICODE = [
  [/^(?:utf-?8|unicode-1-1-utf-8|unicode11utf8|(?:x-)?unicode20utf8)$/, { name: 'utf-8', convert: fromUtf8 }],
  [/^(?:utf-16(?:le)?|(?:cs)?unicode|unicodefeff|(?:iso-10646-)?ucs-2)$/, { name: 'utf-16le', convert: fromUtf16le }],
  [/^(?:utf-16be|unicodefffe)$/, { name: 'utf-16be', convert: fromUtf16be }],
];

/** @param {string} label @returns {Decoder | undefined} */
function decoderFor(label) {
  if (label === 'utf-8') return UNICODE[0][1];
  const wanted = /^[\t\n\f\r ]*([!-~]*)[\t\n\f\r ]*$/.exec(label)?.[1].toLowerCase() ?? '';
  const unicode = UNICODE.find(([labels]) => labels.test(wanted));
  if (unicode) return unicode[1];
  const legacy = require('native:iconv').find(wanted);
  const convert = legacy && (legacy.oneByte ? oneByteConverter : manyByteConverter)(legacy.charset);
  return convert && { name: legacy.name, convert };
}

module.exports = { decoderFor };
