// url.parse(), format() and resolve(): the lenient API from before the URL standard.
const { codedError, invalidArgType, invalidArgValue } = require('../../format/errors.js');
const { validateString } = require('../../format/validate.js');

const querystring = () => require('../lib/querystring.js');

/** The protocols whose URLs always have "//". */
const SLASHED = /^(?:https?|ftp|gopher|file|wss?):?$/;

/** @param {string} character */
const percent = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** @param {string} input */
const invalid = (input) => Object.assign(codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input });

/**
 * Scripts call it without `new` and inherit from it, so it is no class.
 * @this {any}
 */
function Url() {
  this.protocol = null;
  this.slashes = null;
  this.auth = null;
  this.host = null;
  this.port = null;
  this.hostname = null;
  this.hash = null;
  this.search = null;
  this.query = null;
  this.pathname = null;
  this.path = null;
  this.href = null;
}

/** @returns {any} */
const blank = () => Reflect.construct(Url, []);

/**
 * @param {any} url
 * @param {string} name
 * @param {string} input For errors.
 * @returns {string} What is left of `name` for the path.
 */
function readHostname(url, name, input) {
  const bracketed = /^\[.*\]$/.test(name);
  const cut = bracketed ? -1 : name.indexOf(':');
  if (cut >= 0) throw invalidArgValue('url', input, 'Invalid port in url');
  let hostname = name.length > 255 ? '' : name.toLowerCase();
  if (/[^\0-~]/.test(hostname) && !bracketed) hostname = require('../lib/url.js').domainToASCII(hostname) || ' ';
  if ((bracketed ? /[\0\t\n\r #%/<>?@\\^|]/ : /[\0\t\n\r #%/:<>?@[\\\]^|]/).test(hostname)) throw invalid(input);
  url.host = url.port ? `${hostname}:${url.port}` : hostname;
  url.hostname = bracketed ? hostname.slice(1, -1) : hostname;
  return bracketed ? '/' : '';
}

/**
 * @param {any} url
 * @param {string} text What follows the slashes.
 * @param {string} input For errors.
 * @returns {string} What follows the authority.
 */
function readAuthority(url, text, input) {
  const end = text.search(/[/?#]|$/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [, host, odd] = /** @type {string[]} */ (/^([^ "%';<>\\^`{|}]*)([^]*)$/.exec(authority.slice(at + 1)));
  const port = /:(\d*)$/.exec(host);
  url.port = port?.[1] || null;
  const start = readHostname(url, port ? host.slice(0, port.index) : host, input);
  const rest = odd + text.slice(end);
  return rest[0] === '/' ? rest : start + rest;
}

/**
 * @param {any} url
 * @param {boolean} [parseQuery]
 */
function finish(url, parseQuery) {
  const query = url.search === null ? null : url.search.slice(1);
  url.query = parseQuery ? querystring().parse(query) : query;
  url.path = url.pathname || url.search ? `${url.pathname ?? ''}${url.search ?? ''}` : null;
  url.href = url.format();
  return url;
}

/**
 * @this {any}
 * @param {string} input
 * @param {boolean} [parseQuery]
 * @param {boolean} [slashesMeanHost]
 */
Url.prototype.parse = function (input, parseQuery, slashesMeanHost) {
  validateString(input, 'url');
  let rest = (/[^\0- \xa0\ufeff](?:[^]*[^\0- \xa0\ufeff])?/.exec(input)?.[0] ?? '').replace(/^[^?#]*/, (start) =>
    start.replaceAll('\\', '/'),
  );
  // A bare path is taken as it is.
  const bare = !slashesMeanHost && /^(?!\/\/\/)(?![^?]*@)\/[^#\s]*$/.test(rest);

  this.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(this.protocol?.length);
  const script = this.protocol === 'javascript:';
  if (
    !script &&
    rest.startsWith('//') &&
    (this.protocol || slashesMeanHost || /^\/\/[^@/]+@[^@/]/.test(rest)) &&
    !bare
  ) {
    this.slashes = true;
    rest = rest.slice(2);
  }
  if (!script && (this.slashes || (this.protocol && !SLASHED.test(this.protocol))))
    rest = readAuthority(this, rest, input);
  if (!script && !bare) rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percent);

  const [, pathname, search, hash] = /** @type {string[]} */ (/^([^?#]*)(\?[^#]*)?(#[^]*)?$/.exec(rest));
  this.hash = hash ?? null;
  this.search = search ?? null;
  this.pathname = pathname || (SLASHED.test(this.protocol) && this.hostname ? '/' : null);
  return finish(this, parseQuery);
};

/** @param {any} url */
function formatHost({ auth, host, hostname, port }) {
  if (!host && !hostname) return '';
  const credentials = auth ? `${querystring().escape(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return credentials + host;
  const name = hostname.includes(':') && !/^\[.*\]$/.test(hostname) ? `[${hostname}]` : hostname;
  return `${credentials}${name}${port ? `:${port}` : ''}`;
}

/**
 * @param {string} mark
 * @param {string} text
 */
const marked = (mark, text) => (!text || text[0] === mark ? text : mark + text);

/** @this {any} */
Url.prototype.format = function () {
  const protocol = this.protocol ? `${this.protocol}`.replace(/:?$/, ':') : '';
  const query = typeof this.query === 'object' && this.query ? querystring().stringify(this.query) : '';
  const search = marked('?', (this.search || (query && `?${query}`)).replaceAll('#', '%23'));
  const host = formatHost(this);
  const slashes = this.slashes || (SLASHED.test(protocol) && host);
  const path = (this.pathname || '').replace(/[#?]/g, percent);
  const start = slashes || protocol === 'file:' ? `${protocol}//` : protocol;
  return `${start}${host}${slashes ? marked('/', path) : path}${search}${marked('#', this.hash || '')}`;
};

/**
 * Resolves dot segments. A path that is not rooted keeps those that climb out of it.
 * @param {string} path
 * @param {boolean} rooted
 */
function withoutDots(path, rooted) {
  /** @type {string[]} */
  const kept = [];
  const segments = path.replace(/^\//, '').split('/');
  for (const segment of segments) {
    if (segment === '..' && kept.length && kept.at(-1) !== '..') kept.pop();
    else if (segment !== '.' && !(segment === '..' && rooted)) kept.push(segment);
  }
  if ((rooted || segments.length > 1) && /^\.\.?$/.test(segments[segments.length - 1])) kept.push('');
  return (rooted ? '/' : '') + kept.join('/');
}

/**
 * `name` in the folder of `path`.
 * @param {string} path
 * @param {string} name
 */
const beside = (path, name) => path.slice(0, path.lastIndexOf('/') + 1) + name;

/**
 * @param {any} to
 * @param {any} from
 */
function takeServer(to, from) {
  for (const field of ['auth', 'host', 'port', 'hostname']) to[field] = from[field];
}

/**
 * Outside the slashed protocols, as in mailto:, the host is one more segment of the path.
 * @param {any} base
 * @param {any} reference
 */
function resolveHostInPath(base, reference) {
  /** @param {any} url */
  const pathOf = (url) => (url.host ?? '') + (url.pathname ?? '');
  const own = pathOf(reference);
  if (!own) return Object.assign(blank(), base, { search: reference.search ?? base.search });
  const whole = own[0] === '/' || reference.host ? own : beside(pathOf(base), own);
  const path = withoutDots(whole, true).slice(whole[0] === '/' ? 0 : 1);
  const url = parse(`${base.protocol}${base.slashes || reference.slashes ? '//' : ''}${path}`);
  return Object.assign(url, { auth: reference.host ? reference.auth : base.auth, search: reference.search });
}

/**
 * @param {any} base
 * @param {any} reference
 */
function combine(base, reference) {
  const url = Object.assign(blank(), base);
  const hasServer = reference.host !== null;
  if (reference.slashes && !reference.protocol) {
    const pathname = reference.pathname ?? (SLASHED.test(base.protocol) && reference.hostname ? '/' : null);
    return Object.assign(url, reference, { protocol: base.protocol, pathname });
  }
  if (reference.protocol && reference.protocol !== base.protocol) {
    if (reference.host || !SLASHED.test(reference.protocol) || reference.protocol === 'file:')
      return Object.assign(url, reference, {
        slashes: reference.slashes || (reference.protocol === 'file:' && base.slashes),
      });
    return parse(`${reference.protocol}//${reference.pathname?.replace(/^\/+/, '') || '/'}${reference.search ?? ''}`);
  }
  if (base.protocol && !SLASHED.test(base.protocol)) return resolveHostInPath(base, reference);

  if (hasServer)
    takeServer(url, { ...reference, auth: reference.auth ?? (reference.host === base.host ? base.auth : null) });
  if (!hasServer && !reference.pathname) return Object.assign(url, { search: reference.search ?? base.search });
  const own = reference.pathname ?? '';
  const path = hasServer || own[0] === '/' ? own : beside(base.pathname ?? '', own);
  url.pathname = (path && withoutDots(path, path[0] === '/' || Boolean(url.host))) || null;
  url.search = reference.search;
  url.slashes ||= reference.slashes;
  return url;
}

/** @param {any} reference */
Url.prototype.resolveObject = function (reference) {
  if (typeof reference === 'string') reference = parse(reference, false, true);
  return finish(Object.assign(combine(this, reference), { hash: reference.hash }));
};

/** @param {any} reference */
Url.prototype.resolve = function (reference) {
  return this.resolveObject(parse(reference, false, true)).href;
};

/**
 * @param {any} url
 * @param {boolean} [parseQuery]
 * @param {boolean} [slashesMeanHost]
 * @returns {any}
 */
const parse = (url, parseQuery, slashesMeanHost) =>
  url instanceof Url ? url : blank().parse(url, parseQuery, slashesMeanHost);

/** @param {any} url */
function format(url) {
  if (typeof url === 'string') return parse(url).href;
  if (typeof url !== 'object' || url === null) throw invalidArgType('urlObject', ['Object', 'string'], url);
  return Url.prototype.format.call(url);
}

/**
 * @param {any} base
 * @param {any} reference
 */
const resolve = (base, reference) => parse(base, false, true).resolve(reference);

/**
 * @param {any} base
 * @param {any} reference
 */
const resolveObject = (base, reference) => (base ? parse(base, false, true).resolveObject(reference) : reference);

module.exports = { Url, parse, format, resolve, resolveObject };
