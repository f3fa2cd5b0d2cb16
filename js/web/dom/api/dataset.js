const { setAttribute } = require('native:changes');
const { attribute } = require('native:records');
const { defineInterface, refuseScripts } = require('../../../webapi/interface.js');
const { fail } = require('../../exception.js');
const { showEntries, stringMap } = require('../../string-map.js');
const { checkAttributeName } = require('../tree/rules.js');

/** @typedef {import('../../string-map.js').Store} Store */

const PREFIX = 'data-';

/** @param {string} key */
const isDashed = (key) => key.includes('-') && /-[a-z]/.test(key);
/** @param {string} key */
const toName = (key) =>
  PREFIX + (key === key.toLowerCase() ? key : key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
/** @param {string} name */
const toKey = (name) => name.slice(PREFIX.length).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());

class DOMStringMap {
  constructor() {
    refuseScripts(undefined);
  }
}

defineInterface(DOMStringMap);
showEntries(DOMStringMap);

/** @implements {Store} */
class Entries {
  #element;

  /** @param {import('native:records').Rec} element */
  constructor(element) {
    this.#element = element;
  }
  keys() {
    return new Set(
      this.#element.attrs.flatMap(({ qualified }) => (qualified.startsWith(PREFIX) ? toKey(qualified) : [])),
    );
  }
  /** @param {string} key */
  get(key) {
    return isDashed(key) ? null : attribute(this.#element, toName(key));
  }
  /** @param {string} key @param {string} value */
  set(key, value) {
    if (isDashed(key)) fail('SyntaxError', `'${key}' is not a valid property name.`);
    setAttribute(this.#element, checkAttributeName(toName(key)), value);
  }
  /** @param {string} key */
  delete(key) {
    if (!isDashed(key)) setAttribute(this.#element, toName(key), null);
  }
}

/** @param {import('native:records').Rec} element */
const datasetOf = (element) => stringMap(DOMStringMap, new Entries(element));

module.exports = { DOMStringMap, datasetOf };
