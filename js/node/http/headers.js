// The headers of a message that has yet to go out: their checks, and the methods that set and get them.
const { isToken, isValue, keyOf } = require('native:http_fields');
const { invalidArgType } = require('../../format/errors.js');
const { validateString } = require('../../format/validate.js');
const { httpError } = require('./errors.js');

/** Each name in lower case, or null until one is set. */
const KEYS = Symbol('header keys');
/** For each of those, the name as it was given and then the value. */
const FIELDS = Symbol('headers');
/** Whether values may have control characters that cannot end a line. */
const RELAXED = Symbol('relaxed');
/** The names, in lower case, whose values share one line. */
const UNIQUE = Symbol('unique headers');

/** @param {unknown} name @param {string} [label] */
function validateHeaderName(name, label) {
  if (!isToken(name)) throw httpError('INVALID_HTTP_TOKEN', label || 'Header name', name);
}

/** @param {unknown} name @param {unknown} value @param {boolean} [relaxed] */
function validateHeaderValue(name, value, relaxed) {
  if (value === undefined) throw httpError('HTTP_INVALID_HEADER_VALUE', value, name);
  if (!isValue(value, relaxed)) throw httpError('INVALID_CHAR', `header content ["${name}"]`);
}

/** @param {unknown} names */
const uniqueHeadersOf = (names) => (Array.isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : null);

/** Where that header is among the keys, or -1. @param {any} message @param {any} name */
function find(message, name) {
  if (typeof name !== 'string') validateString(name, 'name');
  const keys = message[KEYS];
  return keys ? keys.indexOf(keyOf(name)) : -1;
}

/** What removing a header tells the message not to add by itself. @type {Record<string, [string, boolean]>} */
const REMOVALS = Object.assign(Object.create(null), {
  connection: ['_removedConnection', true],
  'content-length': ['_removedContLen', true],
  'transfer-encoding': ['_removedTE', true],
  date: ['sendDate', false],
});

/** @type {import('../stream/inherit.js').Methods} */
const headerMethods = {
  setHeader(name, value) {
    if (this._header) throw httpError('HTTP_HEADERS_SENT', 'set');
    const key = keyOf(name);
    if (key === undefined) validateHeaderName(name);
    if (value === undefined || !isValue(value, this[RELAXED])) validateHeaderValue(name, value);
    const keys = this[KEYS];
    if (!keys) {
      this[KEYS] = [key];
      this[FIELDS] = [name, value];
      return this;
    }
    let index = keys.indexOf(key);
    if (index < 0) index = keys.push(key) - 1;
    const fields = this[FIELDS];
    fields[2 * index] = name;
    fields[2 * index + 1] = value;
    return this;
  },
  setHeaders(headers) {
    if (this._header) throw httpError('HTTP_HEADERS_SENT', 'set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' || typeof headers.get !== 'function')
      throw invalidArgType('headers', ['Headers', 'Map'], headers);
    // A Headers object gives each cookie by itself.
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  },
  appendHeader(name, value) {
    if (this._header) throw httpError('HTTP_HEADERS_SENT', 'append');
    validateHeaderName(name);
    validateHeaderValue(name, value, this[RELAXED]);
    const at = 2 * find(this, name) + 1;
    if (at < 0) return this.setHeader(name, value);
    const fields = this[FIELDS];
    if (!Array.isArray(fields[at])) fields[at] = [fields[at]];
    for (const each of [value].flat()) fields[at].push(each);
    return this;
  },
  getHeader(name) {
    const index = find(this, name);
    return index < 0 ? undefined : this[FIELDS][2 * index + 1];
  },
  hasHeader(name) {
    return find(this, name) >= 0;
  },
  getHeaderNames() {
    return this[KEYS]?.slice() ?? [];
  },
  getRawHeaderNames() {
    return this[FIELDS]?.filter((/** @type {unknown} */ _, /** @type {number} */ at) => at % 2 === 0) ?? [];
  },
  getHeaders() {
    const headers = Object.create(null);
    const keys = this[KEYS] ?? [];
    for (let index = 0; index < keys.length; index++) headers[keys[index]] = this[FIELDS][2 * index + 1];
    return headers;
  },
  removeHeader(name) {
    const index = find(this, name);
    if (this._header) throw httpError('HTTP_HEADERS_SENT', 'remove');
    const removal = REMOVALS[name.toLowerCase()];
    if (removal) this[removal[0]] = removal[1];
    if (index < 0) return;
    this[KEYS].splice(index, 1);
    this[FIELDS].splice(2 * index, 2);
  },
  _renderHeaders() {
    if (this._header) throw httpError('HTTP_HEADERS_SENT', 'render');
    return Object.fromEntries(
      this.getRawHeaderNames().map((/** @type {string} */ name) => [name, this.getHeader(name)]),
    );
  },
};

module.exports = {
  FIELDS,
  KEYS,
  RELAXED,
  UNIQUE,
  headerMethods,
  uniqueHeadersOf,
  validateHeaderName,
  validateHeaderValue,
};
