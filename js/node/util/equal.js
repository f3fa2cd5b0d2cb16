// Deep equality, for assert and util.isDeepStrictEqual.
const bytes = require('native:bytes');
const { namedKeys, proxyParts } = require('native:reflect');
const { viewBytes } = require('../../webapi/encoding/codec.js');
const { brandOf } = require('../../format/inspect/brands.js');

/**
 * `shape` is strict but for prototypes. With `partial`, the first value may hold more than the second.
 * @typedef {'strict' | 'shape' | 'partial' | 'loose'} Rigour
 * @typedef {(comparison: Comparison, a: any, b: any) => boolean} Contents
 */

const { propertyIsEnumerable, toString } = Object.prototype;

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @param {any} object @returns {string} */
function kindOf(object) {
  const brand = brandOf(object);
  if (brand === 'Proxy') return brandOf(proxyParts(object)[0]) === 'Array' ? 'Array' : 'Object';
  return brand === 'Object' && object instanceof Error ? 'Error' : brand;
}

class Comparison {
  /** The pairs being compared further up. Meeting one again proves nothing against it. @type {Map<object, object[]>} */
  #open = new Map();

  /** @param {Rigour} rigour */
  constructor(rigour) {
    this.loose = rigour === 'loose';
    this.partial = rigour === 'partial';
    this.strict = rigour === 'strict';
  }

  /** @param {any} a @param {any} b @returns {boolean} */
  equal(a, b) {
    if (Object.is(a, b)) return true;
    // eslint-disable-next-line eqeqeq
    if (!isObject(a) || !isObject(b)) return this.loose && !isObject(a) && !isObject(b) && a == b;
    if (this.strict && !sameClass(a, b)) return false;
    const kind = kindOf(a);
    if (kind !== kindOf(b) || toString.call(a) !== toString.call(b)) return false;

    const partners = this.#open.get(a) ?? [];
    if (partners.includes(b)) return true;
    if (partners.push(b) === 1) this.#open.set(a, partners);
    const equal = (CONTENTS[kind]?.(this, a, b) ?? true) && this.#sameProperties(a, b, kind);
    partners.pop();
    if (partners.length === 0) this.#open.delete(a);
    return equal;
  }

  /** @param {object} object @param {string} kind */
  #keys(object, kind) {
    const indexed = kind === 'Array' || kind === 'TypedArray' || kind === 'DataView';
    const keys = indexed ? namedKeys(object, false) : [...Object.keys(object), ...Object.getOwnPropertySymbols(object)];
    return keys.filter((key) => typeof key === 'string' || (!this.loose && propertyIsEnumerable.call(object, key)));
  }

  /** @param {any} a @param {any} b @param {string} kind */
  #sameProperties(a, b, kind) {
    const keys = this.#keys(b, kind);
    if (!this.partial && keys.length !== this.#keys(a, kind).length) return false;
    for (const key of keys) if (!propertyIsEnumerable.call(a, key) || !this.equal(a[key], b[key])) return false;
    return true;
  }
}

/** @param {any} a @param {any} b */
function sameClass(a, b) {
  if (Object.getPrototypeOf(a) === Object.getPrototypeOf(b)) return true;
  return typeof a.constructor === 'function' && a.constructor === b.constructor && !Object.hasOwn(a, 'constructor');
}

/** Whether the second list is what is left of the first without some items. @type {Contents} */
function hasInOrder(comparison, a, b) {
  let found = 0;
  for (let i = 0; i < a.length && found < b.length; i++) {
    if (!(found in b) || (i in a && comparison.equal(a[i], b[found]))) found++;
  }
  return found === b.length;
}

/** @type {Contents} */
function sameItems(comparison, a, b) {
  if (comparison.partial) return hasInOrder(comparison, a, b);
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) {
    if (!comparison.equal(a[i], b[i])) return false;
    if (a[i] === undefined && !comparison.loose && i in a !== i in b) return false;
  }
  return true;
}

/** @type {Contents} */
function sameBytes(comparison, a, b) {
  const [left, right] = /** @type {Uint8Array[]} */ ([viewBytes(a), viewBytes(b)]);
  return comparison.partial ? hasInOrder(comparison, left, right) : bytes.compare(left, right) === 0;
}

/** Pairs off the entries of two Maps or Sets, in any order. @type {Contents} */
function sameEntries(comparison, a, b) {
  if (comparison.partial ? a.size < b.size : a.size !== b.size) return false;
  const keyed = brandOf(a) === 'Map';
  /** @param {unknown} left @param {unknown} right */
  const sameValues = (left, right) => !keyed || comparison.equal(a.get(left), b.get(right));
  const spare = new Set(a.keys());
  const unmatched = [...b.keys()].filter((key) => !(a.has(key) && sameValues(key, key) && spare.delete(key)));
  if (!comparison.loose && !unmatched.every(isObject)) return false;
  /** @param {unknown} other @param {unknown} key */
  const pairs = (other, key) => comparison.equal(other, key) && sameValues(other, key) && spare.delete(other);

  // Most often the order is the same.
  let done = 0;
  for (const other of spare) {
    if (done === unmatched.length || !pairs(other, unmatched[done])) break;
    done++;
  }
  if (done === unmatched.length) return true;

  /** @param {any} from @returns {(key: unknown) => unknown[]} */
  const entryIn = (from) => (key) => (keyed ? [key, from.get(key)] : [key]);
  const wanted = unmatched.slice(done).map(entryIn(b));
  const candidatesFor = require('./pairing.js').candidatesAmong([...spare].map(entryIn(a)), wanted, comparison);
  return wanted.every((entry) => {
    const candidates = candidatesFor(entry);
    for (const other of candidates) {
      if (!spare.has(other[0])) candidates.delete(other);
      else if (pairs(other[0], entry[0])) return true;
    }
    return false;
  });
}

/** @type {Contents} */
function sameError(comparison, a, b) {
  return ['message', 'name', 'cause', 'errors'].every((key) => {
    if (comparison.partial && (b[key] === undefined || b[key] === '') && key !== 'cause') return true;
    if (key === 'cause' && Object.hasOwn(a, key) !== Object.hasOwn(b, key))
      return comparison.partial && !Object.hasOwn(b, key);
    return propertyIsEnumerable.call(b, key) || comparison.equal(a[key], b[key]);
  });
}

/** @param {Function} valueOf @returns {Contents} */
const sameBy = (valueOf) => (_, a, b) => Object.is(valueOf.call(a), valueOf.call(b));

/** What they hold cannot be seen. */
const unknowable = () => false;

/** @type {Record<string, Contents | undefined>} */
const CONTENTS = {
  Object: (_, a, b) => {
    const tag = a[Symbol.toStringTag];
    if (tag === 'KeyObject') return require('../crypto/key-object.js').sameKeyObject(a, b);
    if (tag === 'CryptoKey') return require('../../webapi/crypto/crypto-key.js').sameCryptoKey(a, b);
    return tag !== 'URL' || a.href === b.href;
  },
  Array: sameItems,
  TypedArray: (comparison, a, b) => {
    if (!comparison.loose) return (comparison.partial ? sameItems : sameBytes)(comparison, a, b);
    return a.length === b.length && a.every((/** @type {number} */ item, /** @type {number} */ i) => item === b[i]);
  },
  ArrayBuffer: sameBytes,
  SharedArrayBuffer: sameBytes,
  DataView: sameBytes,
  Map: sameEntries,
  Set: sameEntries,
  Error: sameError,
  RegExp: (_, a, b) => a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex,
  Date: sameBy(Date.prototype.getTime),
  Number: sameBy(Number.prototype.valueOf),
  String: sameBy(String.prototype.valueOf),
  Boolean: sameBy(Boolean.prototype.valueOf),
  Symbol: sameBy(Symbol.prototype.valueOf),
  BigInt: sameBy(BigInt.prototype.valueOf),
  WeakMap: unknowable,
  WeakSet: unknowable,
  Promise: unknowable,
};

/** @param {unknown} a @param {unknown} b @param {Rigour} rigour */
const isDeepEqual = (a, b, rigour) => new Comparison(rigour).equal(a, b);

module.exports = { isDeepEqual };
