// A URL's parts, and the way between them and its text.
const { clean, escape, CONTROL, FRAGMENT, PATH, QUERY, SPECIAL_QUERY, USERINFO } = require('native:url');
const { parseHost } = require('./host.js');
const { resolve, split } = require('./libcurl.js');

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

const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const ESCAPED_DOTS = /(?<=^|\/)(?:\.|%2e){1,2}(?=\/|$)/gi;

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
 * The standard reads a backslash as a slash, and "%2e" as the dot of a dot segment.
 * @param {string} scheme
 * @param {string} text What stands between the scheme and the query.
 */
function plainSegments(scheme, text) {
  if (SPECIAL.has(scheme)) text = text.replaceAll('\\', '/');
  return text.includes('%2') ? text.replace(ESCAPED_DOTS, (dots) => decodeURIComponent(dots)) : text;
}

/**
 * Resolves a file's path without libcurl, which would triple the start-up time of a module or a page.
 * @param {string} base
 * @param {string} path
 */
function filePath(base, path) {
  const steps = path[0] === '/' ? [] : base.split('/').slice(1, -1);
  const given = path.replace(/^\//, '').split('/');
  given.forEach((step, index) => {
    if (step === '..') steps.pop();
    if (step !== '.' && step !== '..') steps.push(step);
    else if (index === given.length - 1) steps.push('');
  });
  return `/${steps.join('/')}`;
}

/**
 * @param {string} scheme
 * @param {string} text
 * @returns {string | undefined} Nothing if it is past libcurl's limit.
 */
function normalPath(scheme, text) {
  const path = escape(plainSegments(scheme, text), PATH);
  return scheme === 'file' ? filePath('', path) : resolve('/', path, '')?.path;
}

/** @typedef {Partial<UrlRecord> | undefined} Parts Not yet percent-encoded. Nothing if they are invalid. */

/**
 * @param {string} scheme
 * @param {string} head From after the slashes.
 * @param {string} tail
 * @returns {Parts}
 */
function parseWithAuthority(scheme, head, tail) {
  const parts = split(head, tail, SPECIAL.has(scheme));
  if (!parts || (!parts.host && head && head[0] !== '/')) return undefined;
  const host = normalHost(scheme, parts.host);
  if (host === undefined) return undefined;
  parts.host = host;
  parts.port = normalPort(scheme, parts.port) ?? '';
  parts.username &&= escape(parts.username, USERINFO);
  parts.password &&= escape(parts.password, USERINFO);
  if (!SPECIAL.has(scheme) && !head.includes('/')) parts.path = '';
  return parts;
}

/**
 * @param {string} head
 * @param {UrlRecord} [base]
 * @returns {Parts}
 */
function parseFile(head, base) {
  if (!head.startsWith('//')) return { host: base?.host ?? '', path: filePath(base?.path ?? '', head) };
  const end = `${head}/`.indexOf('/', 2);
  const host = normalHost('file', head.slice(2, end));
  return host === undefined ? undefined : { host, path: filePath('', head.slice(end)) };
}

/**
 * @param {string} text
 * @param {string} mark
 */
const endAt = (text, mark) => (text.includes(mark) ? text.indexOf(mark) : text.length);

/**
 * The query and fragment of a URL that libcurl does not get.
 * @param {string} tail
 * @param {string | null} query For a tail that has none.
 */
function parseTail(tail, query = null) {
  const end = endAt(tail, '#');
  return { query: end ? tail.slice(1, end) : query, fragment: end < tail.length ? tail.slice(end + 1) : null };
}

/**
 * @param {string} scheme
 * @param {string} text What follows the scheme.
 * @param {UrlRecord} [base]
 * @returns {Parts}
 */
function parseRest(scheme, text, base) {
  const end = Math.min(endAt(text, '?'), endAt(text, '#'));
  const tail = text.slice(end);
  const special = SPECIAL.has(scheme);
  if (base?.opaque && text[0] !== '#') return undefined;
  if (base && !end) return { ...base, ...parseTail(tail, base.query) };
  if (!base && !special && text[0] !== '/') {
    const path = escape(text.slice(0, end), CONTROL);
    return { opaque: true, path: path.endsWith(' ') ? `${path.slice(0, -1)}%20` : path, ...parseTail(tail) };
  }

  const head = plainSegments(scheme, text.slice(0, end));
  if (scheme === 'file') {
    const file = parseFile(head, base);
    return file && { ...file, ...parseTail(tail) };
  }
  if (head.startsWith('//') || (special && !base))
    return parseWithAuthority(scheme, special ? head.replace(/^\/+/, '') : head.slice(2), tail);
  const resolved = resolve(base?.path ?? '/', head, tail);
  return resolved && { ...base, ...resolved };
}

/**
 * @param {string} input
 * @param {UrlRecord} [base]
 * @returns {UrlRecord | undefined} Nothing if it is invalid.
 */
function parse(input, base) {
  const text = clean(input);
  const prefix = SCHEME.exec(text)?.[0] ?? '';
  const scheme = prefix ? prefix.slice(0, -1).toLowerCase() : base?.scheme;
  if (!scheme) return undefined;
  // "http:path" is relative too.
  const relative = !prefix || (scheme === base?.scheme && SPECIAL.has(scheme));
  const parts = parseRest(scheme, text.slice(prefix.length), relative ? base : undefined);
  if (!parts) return undefined;
  const { username = '', password = '', host = null, port = '', opaque = false } = parts;
  const { path = '', query = null, fragment = null } = parts;
  return {
    scheme,
    username,
    password,
    host,
    port,
    path: opaque ? path : escape(path, PATH),
    opaque,
    query: query && normalQuery(scheme, query),
    fragment: fragment && escape(fragment, FRAGMENT),
  };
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
  normalPath,
  normalPort,
  normalQuery,
};
