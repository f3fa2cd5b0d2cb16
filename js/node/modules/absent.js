// Stands in for a module of Node's that we lack, so that a library which only mentions it still loads.
const NAMES = require('./absent-names.js');

/** What `await` and serializers probe any value for. */
const PROBED = new Set(['then', 'toJSON', 'inspect']);

/**
 * It can be extended. Calling it, or using it as a value, throws an error that names it.
 * @param {string} name Such as `node:http.get`.
 * @returns {any}
 */
function standIn(name) {
  const refuse = () => {
    throw require('../../format/errors.js').unsupported(name);
  };
  const absent = function () {
    refuse();
  };
  return Object.defineProperties(absent, { name: { value: name }, [Symbol.toPrimitive]: { value: refuse } });
}

/** The same for an object, whose members can be taken out first. @param {string} name */
function objectStandIn(name) {
  /** @type {Map<string, unknown>} */
  const members = new Map();
  return new Proxy(standIn(name), {
    get(target, key) {
      if (typeof key === 'symbol' || key in target || PROBED.has(key)) return target[key];
      if (!members.has(key)) members.set(key, standIn(`${name}.${key}`));
      return members.get(key);
    },
  });
}

/** @returns {string[]} */
const words = (text = '') => text.match(/\S+/g) ?? [];

/** An object with a stand-in for each name that the module has in Node. @param {string} name Such as `http`. */
function absentModule(name) {
  const { functions, objects, flags } = NAMES[name];
  return Object.fromEntries([
    ...words(functions).map((key) => [key, standIn(`node:${name}.${key}`)]),
    ...words(objects).map((key) => [
      key,
      key === 'constants' ? require('./absent-constants.js')[name] : objectStandIn(`node:${name}.${key}`),
    ]),
    // Testing a value cannot throw, so a flag has the value that it has in Node's main process.
    ...Object.entries(flags ?? {}),
  ]);
}

/** The names that a module has in Node and not here. @param {string} name */
const absentNames = (name) => words(`${NAMES[name]?.functions ?? ''} ${NAMES[name]?.objects ?? ''}`);

module.exports = { absentModule, absentNames };
