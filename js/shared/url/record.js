// A URL's parts, and the way between them and its text.
const { escape, CONTROL, FRAGMENT, QUERY, SPECIAL_QUERY, PATH, USERINFO } = require('native:url');
const { parseHost } = require('./host.js');

/**
 * @typedef {object} UrlRecord
 * @property {string} scheme
 * @property {string} username
 * @property {string} password
 * @property {string | null} host
 * @property {string} port Empty for the scheme's default.
 * @property {string} path
 * @property {boolean} opaque Whether the path is plain text, as in mailto: and data:.
 * @property {string | null} query
 * @property {string | null} fragment
 */

/** The special schemes, and their default ports. */
const SPECIAL = new Map(Object.entries({ http: '80', https: '443', ws: '80', wss: '443', ftp: '21', file: '' }));

const PARTS = /^(?:([a-zA-Z][a-zA-Z\d+.-]*):)?([^?#]*)(?:\?([^#]*))?(?:#([^]*))?$/;
const HOST_AND_PORT = /^(\[[^\]]*\]|[^:]*)(?::(\d*))?$/;
const DRIVE = /^[a-zA-Z][:|](?:\/|$)/;
const DOTS = /^(?:\.|%2e)(\.|%2e)?$/i;

/** @param {string} text */
const withoutBreaks = (text) => text.replace(/[\t\n\r]/g, '');

/** @param {string} text */
function trimmed(text) {
  let [start, end] = [0, text.length];
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (start < end && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

/**
 * Encodes a path that is empty or starts with a slash, and resolves its dot segments.
 * @param {string} scheme
 * @param {string} path
 */
function normalPath(scheme, path) {
  path = escape(path, PATH);
  if (scheme !== 'file' && !path.includes('/.') && !path.includes('/%2')) return path;
  /** @type {string[]} */
  const kept = [];
  const segments = path.split('/');
  const atDrive = (/** @type {string} */ segment) => scheme === 'file' && DRIVE.test(segment);
  for (let i = 1; i < segments.length; i++) {
    const segment = segments[i];
    const dots = segment.length <= 6 && DOTS.exec(segment);
    if (!dots) {
      kept.push(!kept.length && atDrive(segment) ? `${segment[0]}:` : segment);
      continue;
    }
    if (dots[1] && !(kept.length === 1 && atDrive(kept[0]))) kept.pop();
    if (i === segments.length - 1) kept.push('');
  }
  return kept.length ? `/${kept.join('/')}` : '';
}

/**
 * @param {string} scheme
 * @param {string} digits
 * @returns {string | undefined} Nothing if it is out of range.
 */
function normalPort(scheme, digits) {
  const port = digits && `${Number(digits)}`;
  if (Number(port) <= 65535) return port === SPECIAL.get(scheme) ? '' : port;
}

/**
 * @param {string} scheme
 * @param {string} query
 */
const normalQuery = (scheme, query) => escape(query, SPECIAL.has(scheme) ? SPECIAL_QUERY : QUERY);

/**
 * @param {string} scheme
 * @param {string} text
 * @returns {string | undefined} Nothing if it is invalid.
 */
function normalHost(scheme, text) {
  if (!text) return scheme === 'file' || !SPECIAL.has(scheme) ? '' : undefined;
  const host = parseHost(text, SPECIAL.has(scheme));
  return scheme === 'file' && host === 'localhost' ? '' : host;
}

/**
 * Fills in the authority and path from what follows the slashes.
 * @param {UrlRecord} url
 * @param {string} text
 */
function readAuthority(url, text) {
  const slash = text.indexOf('/');
  const authority = slash < 0 ? text : text.slice(0, slash);
  const at = authority.lastIndexOf('@');
  if (at >= 0) {
    const [username, ...password] = authority.slice(0, at).split(':');
    url.username = escape(username, USERINFO);
    url.password = escape(password.join(':'), USERINFO);
  }
  const match = HOST_AND_PORT.exec(authority.slice(at + 1));
  if (!match || (authority && !match[1])) return false;
  const host = normalHost(url.scheme, match[1]);
  const port = normalPort(url.scheme, match[2] ?? '');
  if (host === undefined || port === undefined) return false;
  url.host = host;
  url.port = port;
  url.path = slash >= 0 ? normalPath(url.scheme, text.slice(slash)) : SPECIAL.has(url.scheme) ? '/' : '';
  return true;
}

/**
 * @param {string} base
 * @param {string} path
 */
const joinPaths = (base, path) => (path[0] === '/' ? path : `${base.slice(0, base.lastIndexOf('/'))}/${path}`);

/**
 * A file: URL has no credentials or port, and keeps a Windows drive letter at its root.
 * @param {UrlRecord} url
 * @param {string} text
 * @param {UrlRecord} [base]
 */
function readFile(url, text, base) {
  let host = base?.host ?? '';
  let path = text;
  if (text.startsWith('//')) {
    const end = DRIVE.test(text.slice(2)) ? 2 : `${text}/`.indexOf('/', 2);
    const parsed = normalHost('file', text.slice(2, end));
    if (parsed === undefined) return false;
    host = parsed;
    path = text.slice(end);
  } else if (base && !DRIVE.test(text)) {
    const drive = DRIVE.test(base.path.slice(1)) ? base.path.slice(0, 3) : '';
    if (text[0] !== '/') path = joinPaths(base.path === drive ? `${drive}/` : base.path, text);
    else if (!DRIVE.test(text.slice(1))) path = drive + text;
  }
  url.host = host;
  url.path = normalPath('file', joinPaths('', path));
  return true;
}

/**
 * @param {string} input
 * @param {UrlRecord} [base]
 * @returns {UrlRecord | undefined} Nothing if it is invalid.
 */
function parse(input, base) {
  const parts = /** @type {(string | undefined)[]} */ (PARTS.exec(withoutBreaks(trimmed(input))));
  const scheme = parts[1]?.toLowerCase() ?? base?.scheme;
  if (!scheme) return undefined;
  const special = SPECIAL.has(scheme);
  const text = (special ? parts[2]?.replaceAll('\\', '/') : parts[2]) ?? '';
  const query = parts[3] === undefined ? null : normalQuery(scheme, parts[3]);
  const fragment = parts[4] === undefined ? null : escape(parts[4], FRAGMENT);
  // "http:path" is relative too.
  const from = !parts[1] || (special && scheme === base?.scheme) ? base : undefined;

  if (from?.opaque && (text || query !== null || fragment === null)) return undefined;
  if (from && !text) return { ...from, query: query ?? from.query, fragment };

  /** @type {UrlRecord} */
  const url = { scheme, username: '', password: '', host: null, port: '', path: '', opaque: false, query, fragment };
  if (scheme === 'file') return readFile(url, text, from) ? url : undefined;
  if (text.startsWith('//') || (special && !from))
    return readAuthority(url, special ? text.replace(/^\/+/, '') : text.slice(2)) ? url : undefined;
  if (from) return { ...from, path: normalPath(scheme, joinPaths(from.path, text)), query, fragment };
  url.opaque = text[0] !== '/';
  url.path = url.opaque ? escape(text, CONTROL).replace(/ $/, '%20') : normalPath(scheme, text);
  return url;
}

/** @param {UrlRecord} url */
const hostAndPort = ({ host, port }) => (port ? `${host}:${port}` : (host ?? ''));

/** @param {UrlRecord} url */
function serialize(url) {
  const { username, password, path, query, fragment } = url;
  let text = `${url.scheme}:`;
  if (url.host !== null) {
    const credentials = password ? `${username}:${password}@` : username && `${username}@`;
    text += `//${credentials}${hostAndPort(url)}`;
  } else if (path.startsWith('//')) {
    text += '/.'; // or the path would read as a host
  }
  return `${text}${path}${query === null ? '' : `?${query}`}${fragment === null ? '' : `#${fragment}`}`;
}

module.exports = {
  SPECIAL,
  parse,
  serialize,
  hostAndPort,
  normalHost,
  normalPort,
  normalPath,
  normalQuery,
  withoutBreaks,
};
