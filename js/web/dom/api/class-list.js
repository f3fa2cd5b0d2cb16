const { refuseScripts } = require('../../../shared/interface.js');
const { setAttribute } = require('../tree/change.js');
const { attribute, words } = require('../tree/records.js');
const { fail } = require('../tree/rules.js');
const { defineList, liveList, sourceOf } = require('./lists.js');

/** @typedef {import('../tree/records.js').Rec} Rec */

/** @param {object} list @returns {Rec} */
const ownerOf = (list) => /** @type {any} */ (sourceOf(list)).element;
/** @param {Rec} element @returns {Set<string>} */
const classesOf = (element) => new Set(words(attribute(element, 'class')));

/** @param {unknown} value */
function toToken(value) {
  const token = `${value}`;
  if (!token) fail('SyntaxError', 'The token provided must not be empty.');
  if (/[\t\n\f\r ]/.test(token))
    fail('InvalidCharacterError', `The token provided ('${token}') contains HTML space characters.`);
  return token;
}

/** @param {object} list @param {(classes: Set<string>) => Iterable<string>} edit */
function update(list, edit) {
  const element = ownerOf(list);
  const value = [...new Set(edit(classesOf(element)))].join(' ');
  if (value || attribute(element, 'class') !== null) setAttribute(element, 'class', value);
}

class DOMTokenList {
  constructor() {
    refuseScripts(undefined);
  }
  get value() {
    return attribute(ownerOf(this), 'class') ?? '';
  }
  set value(value) {
    setAttribute(ownerOf(this), 'class', `${value}`);
  }
  toString() {
    return this.value;
  }
  /** @param {unknown} token */
  contains(token) {
    return classesOf(ownerOf(this)).has(`${token}`);
  }
  /** @param {unknown[]} tokens */
  add(...tokens) {
    const added = tokens.map(toToken);
    update(this, (classes) => [...classes, ...added]);
  }
  /** @param {unknown[]} tokens */
  remove(...tokens) {
    const removed = tokens.map(toToken);
    update(this, (classes) => [...classes].filter((name) => !removed.includes(name)));
  }
  /** @param {unknown} token @param {unknown} [force] */
  toggle(token, force = undefined) {
    const had = this.contains(toToken(token));
    const wanted = force === undefined ? !had : !!force;
    if (wanted !== had) this[wanted ? 'add' : 'remove'](token);
    return wanted;
  }
  /** @param {unknown} token @param {unknown} replacement */
  replace(token, replacement) {
    const [from, to] = [token, replacement].map(toToken);
    if (!this.contains(from)) return false;
    update(this, (classes) => [...classes].map((name) => (name === from ? to : name)));
    return true;
  }
}

defineList(DOMTokenList, true);

/** @param {Rec} element */
function classListOf(element) {
  const source = {
    element,
    size: () => classesOf(element).size,
    at: (/** @type {number} */ index) => [...classesOf(element)][index],
  };
  return liveList(DOMTokenList, source);
}

module.exports = { DOMTokenList, classListOf };
