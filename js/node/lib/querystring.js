// Node's querystring module. Its functions look each other up on the module, as scripts replace them.
const { percentDecode } = require('../../webapi/url/percent.js');

/** @param {any} text */
function escape(text) {
  try {
    return encodeURIComponent(text);
  } catch (error) {
    if (!(error instanceof URIError)) throw error;
    throw require('../../format/errors.js').codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
  }
}

/**
 * @param {string} text
 * @param {boolean} [plusIsSpace]
 */
function unescapeBuffer(text, plusIsSpace) {
  const bytes = require('native:url').unescape(plusIsSpace ? text.replaceAll('+', ' ') : text);
  return require('./buffer.js').Buffer.from(bytes.buffer);
}

/** @param {unknown} text */
const unescape = (text) => percentDecode(`${text}`);

/** @param {unknown} value */
function textOf(value) {
  const printable = ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value);
  return printable ? `${value}` : '';
}

/**
 * @param {any} object
 * @param {string} [separator]
 * @param {string} [sign]
 * @param {any} [options]
 */
function stringify(object, separator, sign, options) {
  if (object === null || typeof object !== 'object') return '';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : module.exports.escape;
  const fields = [];
  for (const key of Object.keys(object)) {
    const start = `${encode(key)}${sign || '='}`;
    const value = object[key];
    for (const item of Array.isArray(value) ? value : [value]) fields.push(start + encode(textOf(item)));
  }
  return fields.join(separator || '&');
}

/**
 * @param {any} options
 * @returns {(text: string) => string}
 */
function decoderFor(options) {
  const own = typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : module.exports.unescape;
  if (own === unescape) return (text) => percentDecode(text.replaceAll('+', ' '));
  return (text) => {
    try {
      return text && own(text.replaceAll('+', '%20'));
    } catch {
      return percentDecode(text.replaceAll('+', ' '));
    }
  };
}

/**
 * @param {unknown} query
 * @param {string} [separator]
 * @param {string} [sign]
 * @param {any} [options]
 */
function parse(query, separator, sign, options) {
  /** @type {Record<string, string | string[]>} */
  const result = Object.create(null);
  if (typeof query !== 'string') return result;
  const most = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000;
  const decode = decoderFor(options);
  const equals = `${sign || '='}`;
  for (const field of query.split(`${separator || '&'}`, most > 0 && most < Infinity ? most : undefined)) {
    if (!field) continue;
    const at = field.indexOf(equals);
    const key = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? '' : decode(field.slice(at + equals.length));
    const earlier = result[key];
    if (Array.isArray(earlier)) earlier.push(value);
    else result[key] = earlier === undefined ? value : [earlier, value];
  }
  return result;
}

module.exports = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };
