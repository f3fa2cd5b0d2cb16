// Node's url module.
const { parse, toUnicode } = require('native:url');
const { defineLazily } = require('../../host/lazy.js');
const { fileURLOf, fileURLToPath } = require('../../webapi/url/file.js');
const { URL } = require('../../webapi/url/url.js');

const legacy = () => require('../url/legacy.js');
const validate = () => require('../../format/validate.js');

/** @param {string} path */
function pathToFileURL(path) {
  if (typeof path !== 'string') validate().validateString(path, 'path');
  const absolute = require('./path.js').resolve(path);
  return fileURLOf(path.endsWith('/') && absolute !== '/' ? `${absolute}/` : absolute);
}

/** @param {unknown} domain */
function domainToASCII(domain) {
  if (!arguments.length) throw require('../../format/errors.js').missingArgs('domain');
  const host = `${domain}`;
  return (!/^[^[]*[:@]/.test(host) && parse(`ws://${host}`)?.host) || '';
}

/** @param {unknown} domain */
function domainToUnicode(domain) {
  const ascii = domainToASCII(domain);
  return ascii.includes('xn--') ? (toUnicode(ascii) ?? ascii) : ascii;
}

/**
 * @param {any} url
 * @param {any} [options] Which parts of a URL to show.
 */
function format(url, options) {
  if (!(url instanceof URL)) return legacy().format(url);
  if (options) validate().validateObject(options, 'options');
  const parts = /** @type {import('native:url').UrlRecord} */ (parse(url.href));
  if (!(options?.auth ?? true)) parts.username = parts.password = '';
  if (!(options?.search ?? true)) parts.query = null;
  if (!(options?.fragment ?? true)) parts.fragment = null;
  if (options?.unicode && parts.host?.includes('xn--')) parts.host = domainToUnicode(parts.host);
  return parts.href;
}

/** @param {any} url */
function urlToHttpOptions(url) {
  validate().validateObject(url, 'url');
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const address = hostname?.startsWith('[') ? hostname.slice(1, -1) : hostname;
  const path = `${pathname || ''}${search || ''}`;
  const options = { __proto__: null, ...url, protocol, hostname: address, hash, search, pathname, path, href };
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

module.exports = { URL, format, domainToASCII, domainToUnicode, pathToFileURL, fileURLToPath, urlToHttpOptions };
defineLazily(
  module.exports,
  {
    URLSearchParams: () => require('../../webapi/url/search-params.js').URLSearchParams,
    Url: () => legacy().Url,
    parse: () => legacy().parse,
    resolve: () => legacy().resolve,
    resolveObject: () => legacy().resolveObject,
  },
  true,
);
