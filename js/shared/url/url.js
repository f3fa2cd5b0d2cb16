// The URL class.
const { SPECIAL, hostAndPort, parse, serialize } = require('./record.js');

/** @typedef {import('./record.js').UrlRecord} UrlRecord */

// prettier-ignore
const SHOWN = /** @type {const} */ ([
  'href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search',
  'searchParams', 'hash',
]);

/** References tend to come in runs with one base. @type {{text?: string, parts?: UrlRecord}} */
let lastBase = {};

/**
 * @param {number} count Of the caller's arguments.
 * @param {unknown} input
 * @param {unknown} base
 */
function parseArguments(count, input, base) {
  if (!count) throw require('../errors.js').missingArgs('url');
  const text = `${input}`;
  if (base === undefined) return parse(text);
  const baseText = `${base}`;
  if (baseText !== lastBase.text) lastBase = { text: baseText, parts: parse(baseText) };
  return lastBase.parts && parse(text, lastBase.parts);
}

/**
 * @param {unknown} input
 * @param {unknown} [base]
 * @returns {never}
 */
function invalid(input, base) {
  const error = new TypeError('Invalid URL');
  throw Object.assign(
    error,
    { code: 'ERR_INVALID_URL', input: `${input}` },
    base === undefined ? {} : { base: `${base}` },
  );
}

/**
 * @param {UrlRecord} url
 * @returns {string}
 */
function originOf(url) {
  const inner = url.scheme === 'blob' ? parse(url.path) : undefined;
  if (inner?.scheme === 'http' || inner?.scheme === 'https') return originOf(inner);
  return SPECIAL.get(url.scheme) ? `${url.scheme}://${hostAndPort(url)}` : 'null';
}

class URL {
  /** @type {UrlRecord} */
  #parts;
  /** @type {string | undefined} */
  #href;
  /** @type {import('./search-params.js').URLSearchParams | undefined} */
  #params;
  /** Whether #params has changed since the query was written. Appending stays linear this way. */
  #stale = false;

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  constructor(input, base = undefined) {
    this.#parts = parseArguments(arguments.length, input, base) ?? invalid(input, base);
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  static canParse(input, base = undefined) {
    return parseArguments(arguments.length, input, base) !== undefined;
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

  #current() {
    if (this.#stale) this.#parts.query = require('./search-params.js').queryOf(this.#params) || null;
    this.#stale = false;
    return this.#parts;
  }

  /**
   * @param {string} part
   * @param {unknown} value
   */
  #set(part, value) {
    require('./setters.js').setters[part](this.#parts, `${value}`);
    this.#href = undefined;
  }

  #queryWasSet() {
    this.#stale = false;
    if (this.#params) require('./search-params.js').reload(this.#params, this.#parts.query ?? '');
  }

  toString() {
    return (this.#href ??= serialize(this.#current()));
  }

  get href() {
    return (this.#href ??= serialize(this.#current()));
  }

  set href(value) {
    this.#parts = parse(`${value}`) ?? invalid(value);
    this.#href = undefined;
    this.#queryWasSet();
  }

  get origin() {
    return originOf(this.#parts);
  }

  get protocol() {
    return `${this.#parts.scheme}:`;
  }

  set protocol(value) {
    this.#set('protocol', value);
  }

  get username() {
    return this.#parts.username;
  }

  set username(value) {
    this.#set('username', value);
  }

  get password() {
    return this.#parts.password;
  }

  set password(value) {
    this.#set('password', value);
  }

  get host() {
    return hostAndPort(this.#parts);
  }

  set host(value) {
    this.#set('host', value);
  }

  get hostname() {
    return this.#parts.host ?? '';
  }

  set hostname(value) {
    this.#set('hostname', value);
  }

  get port() {
    return this.#parts.port;
  }

  set port(value) {
    this.#set('port', value);
  }

  get pathname() {
    return this.#parts.path;
  }

  set pathname(value) {
    this.#set('pathname', value);
  }

  get search() {
    const { query } = this.#current();
    return query ? `?${query}` : '';
  }

  set search(value) {
    this.#set('search', value);
    this.#queryWasSet();
  }

  get searchParams() {
    return (this.#params ??= require('./search-params.js').watched(this.#parts.query ?? '', () => {
      this.#stale = true;
      this.#href = undefined;
    }));
  }

  get hash() {
    const { fragment } = this.#parts;
    return fragment ? `#${fragment}` : '';
  }

  set hash(value) {
    this.#set('hash', value);
  }

  toJSON() {
    return (this.#href ??= serialize(this.#current()));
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
