// Narrows down which members of two large Sets or Maps can be deeply equal, so that not every pair is tried.
const { viewBytes } = require('../../webapi/encoding/codec.js');
const { brandOf } = require('../../format/inspect/brands.js');

/** A Set's member, or a Map's key and value. @typedef {unknown[]} Entry */

const FEW = 8;
const MAX_DEPTH = 64;
const MAX_PARTIAL_DEPTH = 4;

/** @param {unknown} value @returns {value is Record<string, any>} */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @param {number} a @param {number} b */
function mix(a, b) {
  const mixed = Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b);
  return mixed ^ (mixed >>> 15);
}

/** What an object holds outside its properties, if that is a primitive or bytes. @param {any} object @param {string} brand */
function contentOf(object, brand) {
  if (brand === 'Date') return Date.prototype.getTime.call(object);
  if (brand === 'RegExp') return object.source;
  if (brand === 'Error' || object instanceof Error) return object.message;
  if (/^(?:Number|String|Boolean|Symbol|BigInt)$/.test(brand))
    return Reflect.get(globalThis, brand).prototype.valueOf.call(object);
  if (/^(?:ArrayBuffer|SharedArrayBuffer|DataView)$/.test(brand)) return viewBytes(object)?.join();
  return object[Symbol.toStringTag] === 'URL' ? object.href : undefined;
}

/** Equal values have equal hashes, at every depth. */
class Hasher {
  #loose;
  /** @type {Map<unknown, number>} */
  #numbers = new Map();
  /** By depth. @type {Map<object, number>[]} */
  #known = [];

  /** @param {boolean} loose */
  constructor(loose) {
    this.#loose = loose;
  }

  /** @param {any} value */
  #ofPrimitive(value) {
    if (value == null) return 0;
    const converts = this.#loose && typeof value !== 'symbol' && typeof value !== 'function';
    const key = converts && !Number.isNaN(Number(value)) ? Number(value) : value;
    let number = this.#numbers.get(key);
    if (!number) this.#numbers.set(key, (number = this.#numbers.size + 1));
    return number;
  }

  /** @param {Entry} entry @param {number} depth */
  ofEntry(entry, depth) {
    return mix(this.#of(entry[0], depth), this.#of(entry[1], depth));
  }

  /** @param {any} value @param {number} depth @returns {number} */
  #of(value, depth) {
    if (!isObject(value)) return this.#ofPrimitive(value);
    if (!depth) return -1;
    const known = (this.#known[depth] ??= new Map());
    let hash = known.get(value);
    if (hash !== undefined) return hash;
    const brand = brandOf(value);
    hash = this.#of(contentOf(value, brand), 0);
    // Sums, since order does not count. Loosely, a hole equals undefined.
    for (const key of Object.keys(value)) {
      const item = value[key];
      if (item != null) hash = (hash + mix(this.#ofPrimitive(key), this.#of(item, depth - 1))) | 0;
    }
    if (brand === 'Map' || brand === 'Set')
      for (const entry of value.entries()) hash = (hash + this.ofEntry(entry, depth - 1)) | 0;
    known.set(value, hash);
    return hash;
  }
}

/**
 * Splits both lists by their hashes, and goes deeper only where that leaves many alike.
 * @param {Entry[]} spare @param {Entry[]} wanted @param {Hasher} hasher @param {number} depth
 * @param {Map<Entry, Set<Entry>>} candidates
 */
function split(spare, wanted, hasher, depth, candidates) {
  if (spare.length <= FEW || !wanted.length || depth > MAX_DEPTH) {
    const all = new Set(spare);
    for (const entry of wanted) candidates.set(entry, all);
    return candidates;
  }
  const hashOf = (/** @type {Entry} */ entry) => hasher.ofEntry(entry, depth);
  const spares = Map.groupBy(spare, hashOf);
  for (const [hash, group] of Map.groupBy(wanted, hashOf))
    split(spares.get(hash) ?? [], group, hasher, depth * 2, candidates);
  return candidates;
}

/** Stands in a path for any item of an array. */
const ANY_ITEM = '[]';

/**
 * The first few primitives in objects and arrays, each with its path.
 * @param {unknown} value @param {string[]} path @param {[string[], unknown][]} leaves Gains them.
 */
function leavesOf(value, path, leaves) {
  if (!isObject(value)) leaves.push([path, value]);
  else if (path.length < MAX_PARTIAL_DEPTH && !ArrayBuffer.isView(value))
    for (const key of Object.keys(value)) {
      if (leaves.length >= FEW) break;
      leavesOf(value[key], [...path, Array.isArray(value) && /^\d/.test(key) ? ANY_ITEM : key], leaves);
    }
  return leaves;
}

/** @param {any} value @param {string[]} path @returns {unknown[]} */
function valuesAt(value, [key, ...rest]) {
  if (key === undefined) return [value];
  if (!isObject(value)) return [];
  return key === ANY_ITEM && Array.isArray(value)
    ? Object.values(value).flatMap((item) => valuesAt(item, rest))
    : valuesAt(value[key], rest);
}

/**
 * A partial match must have each primitive of what is wanted, so the rarest of those picks the candidates.
 * @param {Entry[]} spare @returns {(wanted: Entry) => Set<Entry>}
 */
function partialCandidates(spare) {
  /** @type {Map<string, Map<unknown, Set<Entry>>>} */
  const indexes = new Map();
  /** @param {string[]} path */
  function indexOf(path) {
    const name = JSON.stringify(path);
    let index = indexes.get(name);
    if (index) return index;
    indexes.set(name, (index = new Map()));
    for (const entry of spare)
      for (const value of valuesAt(entry, path)) index.set(value, (index.get(value) ?? new Set()).add(entry));
    return index;
  }
  const all = new Set(spare);
  return (wanted) => {
    if (spare.length <= FEW) return all;
    let fewest = all;
    for (const [path, leaf] of wanted.flatMap((half, at) => leavesOf(half, [`${at}`], []))) {
      if (fewest.size <= 1) break;
      const having = indexOf(path).get(leaf) ?? new Set();
      if (having.size < fewest.size) fewest = having;
    }
    return fewest;
  };
}

/**
 * For each wanted entry, the spare ones that might match it. Entries may share a Set.
 * @param {Entry[]} spare
 * @param {Entry[]} wanted
 * @param {{loose: boolean, partial: boolean}} comparison
 * @returns {(wanted: Entry) => Set<Entry>}
 */
function candidatesAmong(spare, wanted, { loose, partial }) {
  if (partial) return partialCandidates(spare);
  const candidates = split(spare, wanted, new Hasher(loose), 1, new Map());
  return (entry) => /** @type {Set<Entry>} */ (candidates.get(entry));
}

module.exports = { candidatesAmong };
