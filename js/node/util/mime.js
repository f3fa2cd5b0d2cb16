// util.MIMEType and util.MIMEParams, by the WHATWG's rules for parsing a MIME type.
const { codedError } = require('../../format/errors.js');
const { NOT_QUOTABLE, parametersOf, quote, trimEnd } = require('../../webapi/fetch/mime.js');

const NOT_TOKEN = /[^!#$%&'*+\-.^`|~\w]/;

/** @param {string} text */
const lower = (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** @param {string} part @param {string} text @param {number} at */
function badSyntax(part, text, at) {
  const message = `The MIME syntax for a ${part} in "${text}" is invalid${at < 0 ? '' : ` at ${at}`}`;
  return codedError(TypeError, 'ERR_INVALID_MIME_SYNTAX', message);
}

/** @param {string} token @param {string} part @param {string} whole */
function checked(token, part, whole = token) {
  if (!token || NOT_TOKEN.test(token)) throw badSyntax(part, whole, token.search(NOT_TOKEN));
  return token;
}

class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {string} name */
  delete(name) {
    this.#values.delete(lower(`${name}`));
  }

  /** @param {string} name */
  get(name) {
    return this.#values.get(lower(`${name}`)) ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.#values.has(lower(`${name}`));
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    const [key, text] = [checked(`${name}`, 'parameter name'), `${value}`];
    if (NOT_QUOTABLE.test(text)) throw badSyntax('parameter value', text, text.search(NOT_QUOTABLE));
    this.#values.set(lower(key), text);
  }

  entries() {
    return this.#values.entries();
  }

  keys() {
    return this.#values.keys();
  }

  values() {
    return this.#values.values();
  }

  toString() {
    return Array.from(this.#values, ([name, value]) => `${name}=${quote(value)}`).join(';');
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {unknown} given */
  constructor(given) {
    const whole = `${given}`;
    const text = trimEnd(whole).replace(/^[\t\n\r ]+/, '');
    const [, type, slash, subtype, rest] = /** @type {RegExpExecArray} */ (/^([^/]*)(\/?)([^;]*)([^]*)/.exec(text));
    this.#type = lower(checked(type, 'type', whole));
    if (!slash) throw badSyntax('type', whole, -1);
    this.#subtype = lower(checked(trimEnd(subtype), 'subtype', whole));
    for (const [name, value] of parametersOf(rest)) this.#params.set(name, value);
  }

  get type() {
    return this.#type;
  }

  set type(value) {
    this.#type = lower(checked(`${value}`, 'type'));
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(value) {
    this.#subtype = lower(checked(`${value}`, 'subtype'));
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    const params = `${this.#params}`;
    return params ? `${this.essence};${params}` : this.essence;
  }
}

for (const [prototype, name, value] of /** @type {const} */ ([
  [MIMEParams.prototype, Symbol.iterator, MIMEParams.prototype.entries],
  [MIMEParams.prototype, 'toJSON', MIMEParams.prototype.toString],
  [MIMEType.prototype, 'toJSON', MIMEType.prototype.toString],
]))
  Object.defineProperty(prototype, name, { value, writable: true, configurable: true });

module.exports = { MIMEParams, MIMEType };
