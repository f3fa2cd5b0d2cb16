// URLSearchParams, and the form encoding behind it.
const { escape, parsePairs, FORM } = require('native:url');

/** @typedef {[name: string, value: string]} Pair */

/**
 * @param {string} code
 * @param {string} message
 */
const typeError = (code, message) => require('../../format/errors.js').codedError(TypeError, code, message);

/** @param {unknown} value */
const toText = (value) => `${value}`.toWellFormed();

/**
 * @param {number} count Of the caller's arguments.
 * @param {1 | 2} needed
 */
function need(count, needed) {
  if (count < needed) throw require('../../format/errors.js').missingArgs(...['name', 'value'].slice(0, needed));
}

/**
 * @param {any} init
 * @returns {Pair[]}
 */
function pairsFrom(init) {
  if (init === undefined) return [];
  if (Object(init) !== init) {
    const query = `${init}`;
    return parsePairs(query[0] === '?' ? query.slice(1) : query);
  }
  if (init[Symbol.iterator] == null) {
    const keys = Reflect.ownKeys(init).filter((key) => Reflect.getOwnPropertyDescriptor(init, key)?.enumerable);
    return [...new Map(keys.map((key) => [toText(key), toText(init[key])]))];
  }
  if (typeof init[Symbol.iterator] !== 'function')
    throw typeError('ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');
  return Array.from(init, (/** @type {any} */ item) => {
    const pair = Object(item) === item && typeof item[Symbol.iterator] === 'function' ? [...item] : [];
    if (pair.length !== 2)
      throw typeError('ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
    return [toText(pair[0]), toText(pair[1])];
  });
}

/**
 * @param {string} name
 * @param {string[]} items
 * @param {{ breakLength: number }} options
 */
function braced(name, items, { breakLength }) {
  const line = items.join(', ');
  if (line.length > breakLength || line.includes('\n')) return `${name} {\n  ${items.join(',\n  ')} }`;
  return line ? `${name} { ${line} }` : `${name} {}`;
}

/** @type {(params: any) => Pair[]} */
let pairsOf;
/** For URL. @type {(query: string, changed: () => void) => URLSearchParams} */
let watched;
/** For URL. @type {(params: URLSearchParams, query: string) => void} */
let reload;

/** @param {unknown} params */
function queryOf(params) {
  const pairs = pairsOf(params);
  const fields = [];
  for (let i = 0; i < pairs.length; i++) fields[i] = escape(pairs[i][0], FORM) + '=' + escape(pairs[i][1], FORM);
  return fields.join('&');
}

/** Sees changes made while it runs. */
class PairIterator {
  #params;
  #pick;
  #index = 0;

  /**
   * @param {URLSearchParams} params
   * @param {(pair: Pair) => unknown} pick
   */
  constructor(params, pick) {
    this.#params = params;
    this.#pick = pick;
  }

  next() {
    const pair = pairsOf(this.#params)[this.#index];
    if (!pair) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#pick(pair), done: false };
  }

  /**
   * @param {number} _depth
   * @param {any} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const items = pairsOf(this.#params).slice(this.#index).map(this.#pick);
    return `URLSearchParams Iterator { ${items.map((item) => inspect(item, options)).join(', ')} }`;
  }
}
Object.setPrototypeOf(PairIterator.prototype, Object.getPrototypeOf(Object.getPrototypeOf([].keys())));
Object.defineProperty(PairIterator.prototype, Symbol.toStringTag, { value: 'URLSearchParams Iterator' });

class URLSearchParams {
  #pairs;
  /** @type {(() => void) | undefined} */
  #changed;

  static {
    pairsOf = (params) => params.#pairs;
    reload = (params, query) => void (params.#pairs = parsePairs(query));
    watched = (query, changed) => {
      const params = new URLSearchParams();
      reload(params, query);
      params.#changed = changed;
      return params;
    };
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    this.#pairs = pairsFrom(init);
  }

  /**
   * @param {unknown} name
   * @param {unknown} [value]
   * @returns {(pair: Pair) => boolean}
   */
  static #matching(name, value) {
    const [key, text] = [toText(name), value === undefined ? undefined : toText(value)];
    return (pair) => pair[0] === key && (text === undefined || pair[1] === text);
  }

  get size() {
    return this.#pairs.length;
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  append(name, value) {
    need(arguments.length, 2);
    this.#pairs.push([toText(name), toText(value)]);
    this.#changed?.();
  }

  /**
   * @param {unknown} name
   * @param {unknown} [value]
   */
  delete(name, value = undefined) {
    need(arguments.length, 1);
    const matches = URLSearchParams.#matching(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#changed?.();
  }

  /** @param {unknown} name */
  get(name) {
    need(arguments.length, 1);
    return this.#pairs.find(URLSearchParams.#matching(name))?.[1] ?? null;
  }

  /** @param {unknown} name */
  getAll(name) {
    need(arguments.length, 1);
    return this.#pairs.filter(URLSearchParams.#matching(name)).map((pair) => pair[1]);
  }

  /**
   * @param {unknown} name
   * @param {unknown} [value]
   */
  has(name, value = undefined) {
    need(arguments.length, 1);
    return this.#pairs.some(URLSearchParams.#matching(name, value));
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  set(name, value) {
    need(arguments.length, 2);
    const [key, text] = [toText(name), toText(value)];
    const first = this.#pairs.find((pair) => pair[0] === key);
    if (first) {
      first[1] = text;
      this.#pairs = this.#pairs.filter((pair) => pair === first || pair[0] !== key);
    } else {
      this.#pairs.push([key, text]);
    }
    this.#changed?.();
  }

  sort() {
    this.#pairs.sort((a, b) => (a[0] < b[0] ? -1 : Number(a[0] > b[0])));
    this.#changed?.();
  }

  entries() {
    return new PairIterator(this, (pair) => [pair[0], pair[1]]);
  }

  /**
   * @param {(value: string, name: string, params: this) => void} callback
   * @param {unknown} [self]
   */
  forEach(callback, self = undefined) {
    if (typeof callback !== 'function') throw require('../../format/errors.js').invalidArgType('callback', 'function', callback);
    for (let i = 0; i < this.#pairs.length; i++) callback.call(self, this.#pairs[i][1], this.#pairs[i][0], this);
  }

  keys() {
    return new PairIterator(this, (pair) => pair[0]);
  }

  values() {
    return new PairIterator(this, (pair) => pair[1]);
  }

  toString() {
    return queryOf(this);
  }

  /**
   * @param {number} depth
   * @param {any} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (!(#pairs in this)) return this;
    if (depth < 0) return options.stylize('[Object]', 'special');
    const items = this.#pairs.map((pair) => pair.map((text) => inspect(text, options)).join(' => '));
    return braced(this.constructor.name, items, options);
  }
}

require('../interface.js').defineInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});

module.exports = { URLSearchParams, queryOf, reload, watched };
