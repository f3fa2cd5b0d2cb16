const { setAttribute } = require('native:changes');
const { attribute } = require('native:records');
const { defineInterface, refuseScripts } = require('../../../shared/interface.js');
const { showEntries, stringMap } = require('../../string-map.js');
const { ATTRIBUTE_NAME, checkName, fail } = require('../tree/rules.js');

const PREFIX = 'data-';
const DASHED = /-[a-z]/;

/** @param {string} key */
const toName = (key) => PREFIX + key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
/** @param {string} name */
const toKey = (name) => name.slice(PREFIX.length).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());

class DOMStringMap {
  constructor() {
    refuseScripts(undefined);
  }
}

defineInterface(DOMStringMap);
showEntries(DOMStringMap);

/** @param {import('native:records').Rec} element */
const datasetOf = (element) =>
  stringMap(DOMStringMap, {
    keys: () => new Set(element.attrs.flatMap(({ qualified: name }) => (name.startsWith(PREFIX) ? toKey(name) : []))),
    get: (key) => (DASHED.test(key) ? null : attribute(element, toName(key))),
    set(key, value) {
      if (DASHED.test(key)) fail('SyntaxError', `'${key}' is not a valid property name.`);
      setAttribute(element, checkName(toName(key), ATTRIBUTE_NAME), value);
    },
    delete: (key) => DASHED.test(key) || setAttribute(element, toName(key), null),
  });

module.exports = { DOMStringMap, datasetOf };
