// The URL class.
const { LONGEST_HEAD, defaultPort, parse } = require('native:url');

/** @typedef {import('native:url').UrlRecord} UrlRecord */

// prettier-ignore
const SHOWN = /** @type {const} */ ([
  'href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search',
  'searchParams', 'hash',
]);

/** References tend to come in runs with one base. @type {{text?: string, parts?: UrlRecord | null}} */
let lastBase = {};

/**
 * @param {number} count Of the caller's arguments.
 * @param {unknown} input
 * @param {unknown} base
 */
function parseArguments(count, input, base) {
  if (!count) throw require('../../format/errors.js').missingArgs('url');
  const text = `${input}`;
  if (base === undefined) return parse(text);
  const baseText = `${base}`;
  if (baseText !== lastBase.text) lastBase = { text: baseText, parts: parse(baseText) };
  return lastBase.parts && parse(text, lastBase.parts);
}

/**
 * @param {null | undefined} refusal What parse() gave.
 * @param {unknown} input
 * @param {unknown} [base]
 * @returns {never}
 */
function invalid(refusal, input, base) {
  const reason = refusal === null ? `: its host and path are longer than ${LONGEST_HEAD / 2 ** 20} MiB` : '';
  const error = new TypeError(`Invalid URL${reason}`);
  throw Object.assign(
    error,
    { code: 'ERR_INVALID_URL', input: `${input}` },
    base === undefined ? {} : { base: `${base}` },
  );
}

/** @param {UrlRecord} url */
const hostAndPort = ({ host, port }) => (port ? `${host}:${port}` : (host ?? ''));

/**
 * @param {UrlRecord} url
 * @returns {string}
 */
function originOf(url) {
  const inner = url.scheme === 'blob' ? parse(url.path) : undefined;
  if (inner?.scheme === 'http' || inner?.scheme === 'https') return originOf(inner);
  return defaultPort(url.scheme) ? `${url.scheme}://${hostAndPort(url)}` : 'null';
}

/**
 * A URL's searchParams, and whether they have changed since its query was written. Appending stays linear this way.
 * @typedef {{params: import('./search-params.js').URLSearchParams, stale: boolean}} Link
 */

/**
 * Brings the query up to date.
 * @param {UrlRecord} parts
 * @param {Link | undefined} link
 */
function current(parts, link) {
  if (link?.stale) {
    parts.query = require('./search-params.js').queryOf(link.params) || null;
    link.stale = false;
  }
  return parts;
}

/**
 * Brings the searchParams up to date.
 * @param {UrlRecord} parts
 * @param {Link | undefined} link
 */
function queryWasSet(parts, link) {
  if (!link) return;
  link.stale = false;
  require('./search-params.js').reload(link.params, parts.query ?? '');
}

/** @type {typeof import('./setters.js').setters | undefined} */
let loadedSetters;
const setters = () => (loadedSetters ??= require('./setters.js').setters);

class URL {
  /** @type {UrlRecord} */
  #parts;
  /** @type {Link | undefined} */
  #link;

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  constructor(input, base = undefined) {
    const parts = parseArguments(arguments.length, input, base);
    this.#parts = parts ?? invalid(parts, input, base);
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  static canParse(input, base = undefined) {
    return Boolean(parseArguments(arguments.length, input, base));
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  static parse(input, base = undefined) {
    const text = `${input}`;
    const baseText = base === undefined ? base : `${base}`;
    return parseArguments(arguments.length, text, baseText) ? new URL(text, baseText) : null;
  }

  /** @param {any} blob */
  static createObjectURL(blob) {
    return require('../blob/urls.js').createObjectURL(blob);
  }

  /** @param {any} url */
  static revokeObjectURL(url) {
    require('../blob/urls.js').revokeObjectURL(url);
  }

  toString() {
    return current(this.#parts, this.#link).href;
  }

  get href() {
    return current(this.#parts, this.#link).href;
  }

  set href(value) {
    const parts = parse(`${value}`);
    this.#parts = parts ?? invalid(parts, value);
    queryWasSet(this.#parts, this.#link);
  }

  get origin() {
    return originOf(this.#parts);
  }

  get protocol() {
    return `${this.#parts.scheme}:`;
  }

  set protocol(value) {
    setters().protocol(this.#parts, `${value}`);
  }

  get username() {
    return this.#parts.username;
  }

  set username(value) {
    setters().username(this.#parts, `${value}`);
  }

  get password() {
    return this.#parts.password;
  }

  set password(value) {
    setters().password(this.#parts, `${value}`);
  }

  get host() {
    return hostAndPort(this.#parts);
  }

  set host(value) {
    setters().host(this.#parts, `${value}`);
  }

  get hostname() {
    return this.#parts.host ?? '';
  }

  set hostname(value) {
    setters().hostname(this.#parts, `${value}`);
  }

  get port() {
    return this.#parts.port;
  }

  set port(value) {
    setters().port(this.#parts, `${value}`);
  }

  get pathname() {
    return this.#parts.path;
  }

  set pathname(value) {
    setters().pathname(this.#parts, `${value}`);
  }

  get search() {
    const { query } = current(this.#parts, this.#link);
    return query ? `?${query}` : '';
  }

  set search(value) {
    setters().search(this.#parts, `${value}`);
    queryWasSet(this.#parts, this.#link);
  }

  get searchParams() {
    if (!this.#link) {
      const changed = () => void (link.stale = true);
      /** @type {Link} */
      const link = { params: require('./search-params.js').watched(this.#parts.query ?? '', changed), stale: false };
      this.#link = link;
    }
    return this.#link.params;
  }

  get hash() {
    const { fragment } = this.#parts;
    return fragment ? `#${fragment}` : '';
  }

  set hash(value) {
    setters().hash(this.#parts, `${value}`);
  }

  toJSON() {
    return current(this.#parts, this.#link).href;
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0 || !(#parts in this)) return this;
    return `${this.constructor.name} ${inspect(Object.fromEntries(SHOWN.map((key) => [key, this[key]])), options)}`;
  }
}

require('../interface.js').defineInterface(URL);

module.exports = { URL };
