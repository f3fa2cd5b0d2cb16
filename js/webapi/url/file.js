// Between paths and file: URLs.
const { escape, FILE_NAME } = require('native:url');
const { URL } = require('./url.js');

/**
 * @param {string} code
 * @param {string} message
 */
const typeError = (code, message) => require('../../format/errors.js').codedError(TypeError, code, message);

/** @param {string} path Absolute. */
const fileURLOf = (path) => new URL(`file://${escape(path, FILE_NAME)}`);

/**
 * Whether it is a URL, ours or a library's, and not a legacy Url.
 * @param {any} value
 */
const isURL = (value) => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

/**
 * @param {any} url A URL or its text.
 * @returns {string}
 */
function fileURLToPath(url) {
  if (typeof url === 'string') url = new URL(url);
  else if (!isURL(url)) throw require('../../format/errors.js').invalidArgType('path', ['string', 'URL'], url);
  if (url.protocol !== 'file:') throw typeError('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  if (url.hostname) throw typeError('ERR_INVALID_FILE_URL_HOST', 'File URL host must be "localhost" or empty on linux');
  if (/%2f/i.test(url.pathname))
    throw typeError('ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
  return decodeURIComponent(url.pathname);
}

module.exports = { fileURLOf, fileURLToPath, isURL };
