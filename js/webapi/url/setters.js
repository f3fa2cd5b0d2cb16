// What assigning to each part of a URL does. A value that does not fit is ignored.
const {
  escape,
  defaultPort,
  normalHost,
  normalPath,
  normalPort,
  normalQuery,
  FRAGMENT,
  USERINFO,
} = require('native:url');

/** @typedef {import('native:url').UrlRecord} UrlRecord */

/** @param {string} scheme */
const isSpecial = (scheme) => defaultPort(scheme) !== undefined;

/** @param {string} text */
const withoutBreaks = (text) => text.replace(/[\t\n\r]/g, '');

/** @param {UrlRecord} url */
const hasServer = (url) => Boolean(url.host) && url.scheme !== 'file';
/** @param {UrlRecord} url */
const hasMoreThanHost = (url) => Boolean(url.username || url.password || url.port);

/**
 * @param {UrlRecord} url
 * @param {string} value
 */
function setPort(url, value) {
  const digits = /^\d+/.exec(value)?.[0];
  if (digits) url.port = normalPort(url.scheme, digits) ?? url.port;
}

/**
 * @param {UrlRecord} url
 * @param {string} value
 * @param {boolean} withPort
 */
function setHost(url, value, withPort) {
  const text = withoutBreaks(value).split(isSpecial(url.scheme) ? /[/?#\\]/ : /[/?#]/, 1)[0];
  const [, name, port] = /** @type {string[]} */ (/^((?:\[[^\]]*\])?[^:]*)(?::([^]*))?$/.exec(text));
  if (url.opaque || (port !== undefined && (!withPort || !name || url.scheme === 'file'))) return;
  const host = normalHost(url.scheme, name);
  if (host === undefined || (!host && hasMoreThanHost(url))) return;
  url.host = host;
  if (port) setPort(url, port);
}

/** @type {Record<string, (url: UrlRecord, value: string) => void>} */
const setters = {
  protocol(url, value) {
    const scheme = /^([a-z][a-z\d+.-]*):/i.exec(`${withoutBreaks(value)}:`)?.[1].toLowerCase();
    if (!scheme || isSpecial(scheme) !== isSpecial(url.scheme)) return;
    if ((scheme === 'file' && hasMoreThanHost(url)) || (url.scheme === 'file' && !url.host)) return;
    url.scheme = scheme;
    setPort(url, url.port);
  },
  username(url, value) {
    if (hasServer(url)) url.username = escape(value, USERINFO);
  },
  password(url, value) {
    if (hasServer(url)) url.password = escape(value, USERINFO);
  },
  host: (url, value) => setHost(url, value, true),
  hostname: (url, value) => setHost(url, value, false),
  port(url, value) {
    if (!value) url.port = '';
    else if (hasServer(url)) setPort(url, withoutBreaks(value));
  },
  pathname(url, value) {
    if (url.opaque) return;
    const path = withoutBreaks(value);
    const mayBeEmpty = !isSpecial(url.scheme) && url.host !== null;
    url.path = !path && mayBeEmpty ? '' : (normalPath(url.scheme, path) ?? url.path);
  },
  search(url, value) {
    url.query = value ? normalQuery(url.scheme, withoutBreaks(value.replace(/^\?/, ''))) : null;
  },
  hash(url, value) {
    url.fragment = value ? escape(withoutBreaks(value.replace(/^#/, '')), FRAGMENT) : null;
  },
};

module.exports = { setters };
