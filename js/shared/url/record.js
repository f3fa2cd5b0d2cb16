// A URL's parts, and the way between them and its text.
const { escape, normalPath, split, CONTROL, FRAGMENT, QUERY, SPECIAL_QUERY, USERINFO } = require('native:url');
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

const MOST_RECENT = 256;
const LONGEST_RECENT = 300;

const HOST_AND_PORT = /^(\[[^\]]*\]|[^:]*)(?::(\d*))?$/;
const DRIVE = /^[a-zA-Z][:|](?:\/|$)/;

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

/** @typedef {Pick<UrlRecord, 'username' | 'password' | 'host' | 'port'>} Authority */

/**
 * @param {string} scheme
 * @param {string} text
 * @returns {Authority | undefined} Nothing if it is invalid.
 */
function parseAuthority(scheme, text) {
  const at = text.lastIndexOf('@');
  const match = HOST_AND_PORT.exec(text.slice(at + 1));
  if (!match || (text && !match[1])) return undefined;
  const host = normalHost(scheme, match[1]);
  const port = normalPort(scheme, match[2] ?? '');
  if (host === undefined || port === undefined) return undefined;
  if (at < 0) return { username: '', password: '', host, port };
  const [username, ...password] = text.slice(0, at).split(':');
  return { username: escape(username, USERINFO), password: escape(password.join(':'), USERINFO), host, port };
}

/** @type {Authority} */
const NO_AUTHORITY = { username: '', password: '', host: null, port: '' };

/** A program's URLs name few servers. @type {Map<string, Authority | undefined>} */
const recent = new Map();

/** @type {typeof parseAuthority} */
function authorityOf(scheme, text) {
  if (text.length > LONGEST_RECENT) return parseAuthority(scheme, text);
  const key = `${scheme}:${text}`;
  let authority = recent.get(key);
  if (!authority) {
    if (recent.size >= MOST_RECENT) recent.clear();
    recent.set(key, (authority = parseAuthority(scheme, text)));
  }
  return authority;
}

/**
 * @param {string} base
 * @param {string} path
 */
const joinPaths = (base, path) => (path[0] === '/' ? path : `${base.slice(0, base.lastIndexOf('/'))}/${path}`);

/**
 * A file: URL has no credentials or port, and keeps a Windows drive letter at its root.
 * @param {string} text
 * @param {UrlRecord} [base]
 * @returns {[Authority, path: string] | undefined}
 */
function parseFile(text, base) {
  let host = base?.host ?? '';
  let path = text;
  if (text.startsWith('//')) {
    const end = DRIVE.test(text.slice(2)) ? 2 : `${text}/`.indexOf('/', 2);
    const parsed = normalHost('file', text.slice(2, end));
    if (parsed === undefined) return undefined;
    host = parsed;
    path = text.slice(end);
  } else if (base && !DRIVE.test(text)) {
    const drive = DRIVE.test(base.path.slice(1)) ? base.path.slice(0, 3) : '';
    if (text[0] !== '/') path = joinPaths(base.path === drive ? `${drive}/` : base.path, text);
    else if (!DRIVE.test(text.slice(1))) path = drive + text;
  }
  return [{ ...NO_AUTHORITY, host }, normalPath(joinPaths('', path), true)];
}

/**
 * @param {string} input
 * @param {UrlRecord} [base]
 * @returns {UrlRecord | undefined} Nothing if it is invalid.
 */
function parse(input, base) {
  const parts = split(input);
  const scheme = parts[0] ?? base?.scheme;
  if (!scheme) return undefined;
  const special = SPECIAL.has(scheme);
  const text = special && parts[1].includes('\\') ? parts[1].replaceAll('\\', '/') : parts[1];
  const query = parts[2] && normalQuery(scheme, parts[2]);
  const fragment = parts[3] && escape(parts[3], FRAGMENT);
  // "http:path" is relative too.
  const from = !parts[0] || (special && scheme === base?.scheme) ? base : undefined;

  if (from?.opaque && (text || query !== null || fragment === null)) return undefined;
  if (from && !text) return { ...from, query: query ?? from.query, fragment };

  /** @type {Authority | undefined} */
  let authority = from ?? NO_AUTHORITY;
  let path;
  let opaque = false;
  if (scheme === 'file') {
    [authority, path = ''] = parseFile(text, from) ?? [];
  } else if (text.startsWith('//') || (special && !from)) {
    let start = special ? 0 : 2;
    while (special && text[start] === '/') start++;
    const slash = text.indexOf('/', start);
    authority = authorityOf(scheme, text.slice(start, slash < 0 ? undefined : slash));
    path = slash >= 0 ? normalPath(text.slice(slash), false) : special ? '/' : '';
  } else if (from || text[0] === '/') {
    path = normalPath(joinPaths(from?.path ?? '', text), false);
  } else {
    opaque = true;
    path = escape(text, CONTROL).replace(/ $/, '%20');
  }
  if (!authority) return undefined;
  const { username, password, host, port } = authority;
  return { scheme, username, password, host, port, path, opaque, query, fragment };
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
  normalQuery,
};
