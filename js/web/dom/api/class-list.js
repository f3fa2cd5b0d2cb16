const { setAttribute } = require('native:changes');
const { attribute } = require('native:records');
const { refuseScripts } = require('../../../webapi/interface.js');
const { fail } = require('../../exception.js');
const { words } = require('../tree/nodes.js');
const { defineList, elementOf, listOver } = require('./lists.js');

/** @param {import('native:records').Rec} element */
const classesOf = (element) => new Set(words(attribute(element, 'class')));

/** @param {unknown} value */
function toToken(value) {
  const token = `${value}`;
  if (!token) fail('SyntaxError', 'The token provided must not be empty.');
  if (/[\t\n\f\r ]/.test(token))
    fail('InvalidCharacterError', `The token provided ('${token}') contains HTML space characters.`);
  return token;
}

/** @param {object} list @param {string} name */
const has = (list, name) => words(attribute(elementOf(list), 'class')).includes(name);

/** @param {object} list @param {(classes: string[]) => string[]} edit */
function update(list, edit) {
  const element = elementOf(list);
  const old = attribute(element, 'class');
  const value = Array.from(new Set(edit(words(old)))).join(' ');
  if (value || old !== null) setAttribute(element, 'class', value);
}

class DOMTokenList {
  constructor() {
    refuseScripts(undefined);
  }
  get value() {
    return attribute(elementOf(this), 'class') ?? '';
  }
  set value(value) {
    setAttribute(elementOf(this), 'class', `${value}`);
  }
  toString() {
    return this.value;
  }
  /** @param {unknown} token */
  contains(token) {
    return has(this, `${token}`);
  }
  /** @param {unknown[]} tokens */
  add(...tokens) {
    const added = tokens.map(toToken);
    update(this, (classes) => classes.concat(added));
  }
  /** @param {unknown[]} tokens */
  remove(...tokens) {
    const removed = tokens.map(toToken);
    update(this, (classes) => classes.filter((name) => !removed.includes(name)));
  }
  /** @param {unknown} token @param {unknown} [force] */
  toggle(token, force = undefined) {
    const name = toToken(token);
    const had = has(this, name);
    const wanted = force === undefined ? !had : !!force;
    if (wanted !== had)
      update(this, (classes) => (wanted ? classes.concat(name) : classes.filter((each) => each !== name)));
    return wanted;
  }
  /** @param {unknown} token @param {unknown} replacement */
  replace(token, replacement) {
    const [from, to] = [token, replacement].map(toToken);
    if (!has(this, from)) return false;
    update(this, (classes) => classes.map((name) => (name === from ? to : name)));
    return true;
  }
}

defineList(DOMTokenList, true, (list) => classesOf(elementOf(list)).size);

const classListOf = listOver(DOMTokenList, (element) => [...classesOf(element)]);

module.exports = { DOMTokenList, classListOf };
