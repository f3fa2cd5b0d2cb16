// What Web IDL asks of an interface, beyond what a class gives.

/**
 * Makes the members enumerable, and adds the tag and the constants.
 * @param {Function} Class
 * @param {Record<string, number>} [constants]
 */
function defineInterface(Class, constants = {}) {
  const { prototype } = Class;
  const listed = { enumerable: true };
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, listed);
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  for (const name in constants) {
    const constant = { value: constants[name], enumerable: true };
    Object.defineProperty(Class, name, constant);
    Object.defineProperty(prototype, name, constant);
  }
}

/**
 * @param {number} given
 * @param {number} needed
 * @param {string} name Of the method or constructor.
 */
function needArguments(given, needed, name) {
  if (given >= needed) return;
  const message = `${name}: ${needed} argument${needed > 1 ? 's' : ''} required, but only ${given} present.`;
  throw Object.assign(new TypeError(message), { code: 'ERR_MISSING_ARGS' });
}

/**
 * An optional dictionary argument.
 * @param {unknown} value
 * @param {string} name
 * @returns {Record<string, any>}
 */
function dictionary(value, name) {
  if (value == null) return {};
  if (Object(value) !== value) throw require('../format/errors.js').invalidArgType(name, 'object', value);
  return value;
}

/** What our own code passes to a constructor that scripts may not call. */
const INTERNAL = Symbol('internal');

/** @param {unknown} key */
function refuseScripts(key) {
  if (key !== INTERNAL) throw Object.assign(new TypeError('Illegal constructor'), { code: 'ERR_ILLEGAL_CONSTRUCTOR' });
}

module.exports = { defineInterface, needArguments, dictionary, INTERNAL, refuseScripts };
