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

/**
 * Tells `explore` if an error of the engine's comes from a member or a global that we lack. A name of one word, such as
 * `debounce`, could be anybody's, so it counts only behind the name of its module.
 * @param {string} message
 * @param {string[]} loaded The paths of the built-in files that have been loaded.
 */
function checkError(message, loaded) {
  const { lacks } = require('native:explorer');
  const [, global] = /^(\w+) is not defined$/.exec(message) ?? [];
  if (absentNames('globalThis').includes(global)) lacks(global);
  const [, owner, member] = /(?:\b(\w+)\.)?\b(\w+)\)? is not a function$/.exec(message.slice(-200)) ?? [];
  for (const name of Object.keys(NAMES)) {
    const isMeant = owner === name || (/[a-z][A-Z]/.test(member) && loaded.includes(`node/lib/${name}.js`));
    if (isMeant && absentNames(name).includes(member)) lacks(`node:${name}.${member}`);
  }
}

module.exports = { absentModule, absentNames, checkError };
