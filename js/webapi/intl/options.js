// Reads an options object as ECMA-402 does, with V8's words for what is wrong.

const NONE = Object.freeze(Object.create(null));

const WIDTHS = ['long', 'short', 'narrow'];

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => (typeof value === 'object' && value !== null) || typeof value === 'function';

class Options {
  /** @param {any} given @param {string} owner @param {boolean} [coerce] as the older constructors do */
  constructor(given, owner, coerce) {
    if (given === null && coerce) throw new TypeError(`${owner} called on null or undefined`);
    if (given !== undefined && !coerce && !isObject(given))
      throw new TypeError('Incorrect options information provided');
    this.given = given === undefined ? NONE : Object(given);
    this.owner = owner;
  }

  /**
   * @template {string | undefined} [T=undefined]
   * @param {string} name @param {string[]} [allowed] @param {T} [fallback] @returns {string | T}
   */
  string(name, allowed, fallback) {
    const value = this.given[name];
    return value === undefined ? /** @type {T} */ (fallback) : this.among(name, `${value}`, allowed);
  }

  /** @param {string} name @param {string} text @param {string[]} [allowed] */
  among(name, text, allowed) {
    if (!allowed || allowed.includes(text)) return text;
    throw new RangeError(`Value ${text} out of range for ${this.owner} options property ${name}`);
  }

  /** @param {string} name */
  boolean(name) {
    const value = this.given[name];
    return value === undefined ? undefined : !!value;
  }

  /** @param {string} name @param {number} min @param {number} max */
  integer(name, min, max) {
    return integerOf(name, this.given[name], min, max);
  }

  /** The value for a keyword of a locale, such as a calendar. @param {string} name */
  type(name) {
    const type = this.string(name);
    if (type !== undefined && !isType(type)) throw new RangeError(`Invalid ${name} : ${type}`);
    return type?.toLowerCase();
  }

  /** Both ways of matching give the same here. */
  matcher() {
    this.string('localeMatcher', MATCHERS);
    return this;
  }
}

const MATCHERS = ['lookup', 'best fit'];

/** @param {string} text */
const isType = (text) => /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i.test(text);

/** @param {string} name @param {any} value @param {number} min @param {number} max */
function integerOf(name, value, min, max) {
  if (value === undefined) return undefined;
  const number = +value;
  if (!(number >= min && number <= max)) throw new RangeError(`${name} value is out of range.`);
  return Math.floor(number);
}

/** A copy without the properties that are undefined. @param {object} object @returns {Record<string, any>} */
const defined = (object) => Object.fromEntries(Object.entries(object).filter((entry) => entry[1] !== undefined));

module.exports = { Options, WIDTHS, defined, integerOf, isObject, isType };
