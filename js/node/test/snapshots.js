// Compares values with the snapshots that Jest or Vitest has recorded. None is ever written.
const host = require('native:host');
const { folderOf } = require('../modules/packages.js');
const { isFile } = require('./project.js');

/** @typedef {import('./suite.js').Part} Part */
/**
 * @typedef {object} Style How a runner writes them.
 * @property {string} runner
 * @property {(names: string[], hint?: string) => string} key
 * @property {(value: unknown) => string} format
 * @property {(received: any, properties: object) => boolean} fits
 */

/** @param {string} text */
const tidy = (text) => text.replace(/\r\n?/g, '\n').trim();

/** An inline snapshot is indented to suit the code around it. @param {string} text */
function dedent(text) {
  const indent = /^[^\S\n]*\n+([^\S\n]*)\S/.exec(text)?.[1];
  return indent ? text.replaceAll(`\n${indent}`, '\n') : text;
}

/** A value with the matchers of `properties` in place of what they match. @param {any} value @param {any} properties @returns {unknown} */
function overlaid(value, properties) {
  const isPlain = (/** @type {any} */ each) => typeof each === 'object' && each !== null && !each.$$typeof;
  if (!isPlain(value) || !isPlain(properties) || !Object.keys(properties).length) return properties;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  for (const key of Object.keys(properties)) copy[key] = overlaid(value[key], properties[key]);
  return copy;
}

/** @param {string} expected @param {string} actual */
function difference(expected, actual) {
  const [wanted, got] = [expected.split('\n'), actual.split('\n')];
  let line = 0;
  while (wanted[line] === got[line]) line++;
  return `at line ${line + 1}\n- ${wanted[line] ?? ''}\n+ ${got[line] ?? ''}\n\nReceived:\n${actual}`;
}

class Snapshots {
  /** @type {Record<string, string> | undefined} */
  #recorded;
  /** How often each key has been used. @type {Map<string, number>} */
  #counts = new Map();
  /** The key of each use that a test has made. @type {Map<Part | undefined, string[]>} */
  #uses = new Map();

  /** @param {string} testFile @param {Style} style */
  constructor(testFile, style) {
    this.file = `${folderOf(testFile)}/__snapshots__${testFile.slice(testFile.lastIndexOf('/'))}.snap`;
    this.style = style;
  }

  /** Before each try. A test that is tried again counts from the same number. @param {Part} test */
  forget(test) {
    for (const key of this.#uses.get(test) ?? []) this.#count(key, -1);
    this.#uses.set(test, []);
  }

  /** @param {string} key @param {number} change */
  #count(key, change) {
    const count = (this.#counts.get(key) ?? 0) + change;
    this.#counts.set(key, count);
    return count;
  }

  /** @param {string} key */
  #read(key) {
    if (!this.#recorded) {
      this.#recorded = Object.create(null);
      if (isFile(this.file)) host.evaluate(`(exports) => {${host.readText(this.file)}\n}`, this.file)(this.#recorded);
    }
    return this.#recorded?.[key];
  }

  /**
   * Returns what is wrong, or nothing.
   * @param {Part | undefined} test
   * @param {unknown} received
   * @param {any[]} args The matcher's: optional properties, then a hint or the inline snapshot.
   * @param {boolean} isInline
   */
  check(test, received, args, isInline) {
    const [properties, text] = typeof args[0] === 'object' ? args : [undefined, ...args];
    const { runner, key, format, fits } = this.style;
    const name = key(test?.names ?? [], isInline ? undefined : text);
    this.#uses.get(test)?.push(name);
    const label = `${name} ${this.#count(name, 1)}`;
    if (properties && !fits(received, properties)) return `The value lacks the properties of snapshot \`${label}\``;

    const actual = tidy(format(properties ? overlaid(received, properties) : received));
    const expected = isInline ? text && dedent(text) : this.#read(label);
    if (expected === undefined)
      return `Snapshot \`${label}\` has not been recorded, and phased writes none. Run ${runner} first`;
    return tidy(expected) === actual
      ? undefined
      : `Snapshot \`${label}\` differs ${difference(tidy(expected), actual)}`;
  }
}

module.exports = { Snapshots, tidy };
