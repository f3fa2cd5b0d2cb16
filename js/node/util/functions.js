// The parts of `util` that wrap a function.
const { nextTick } = require('native:schedule');
const { validateFunction, validateString } = require('../../format/validate.js');

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');

/** @param {any} original */
function promisify(original) {
  validateFunction(original, 'original');
  /** @param {Function} result */
  const final = (result) => Object.defineProperty(result, CUSTOM, { value: result, configurable: true });
  const custom = original[CUSTOM];
  if (custom) {
    validateFunction(custom, 'util.promisify.custom');
    return final(custom);
  }

  /** @this {unknown} @param {unknown[]} args */
  function promised(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (/** @type {unknown} */ error, /** @type {unknown} */ result) => {
        if (error) reject(error);
        else resolve(result);
      });
    });
  }
  Object.setPrototypeOf(final(promised), Object.getPrototypeOf(original));
  return Object.defineProperties(promised, ownDescriptors(original));
}
promisify.custom = CUSTOM;

/** All but `prototype`, which a plain function cannot redefine as a class has it. @param {Function} source */
function ownDescriptors(source) {
  /** @type {PropertyDescriptorMap} */
  const descriptors = Object.getOwnPropertyDescriptors(source);
  delete descriptors.prototype;
  return descriptors;
}

/** A callback cannot tell a falsy reason from success. @param {unknown} reason */
function falsyRejection(reason) {
  const { codedError } = require('../../format/errors.js');
  return Object.assign(codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), {
    reason,
  });
}

/** @param {Function} original */
function callbackify(original) {
  validateFunction(original, 'original');
  /** @this {unknown} @param {any[]} args */
  function callbackified(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    original.apply(this, args).then(
      (/** @type {unknown} */ result) => nextTick(callback, null, result),
      (/** @type {unknown} */ reason) => nextTick(callback, reason || falsyRejection(reason)),
    );
  }
  const descriptors = ownDescriptors(original);
  if (typeof descriptors.length?.value === 'number') descriptors.length.value++;
  if (typeof descriptors.name?.value === 'string') descriptors.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, descriptors);
}

/** The codes that have been warned of. @type {Set<unknown>} */
const announced = new Set();

/** @param {Function} original @param {string} message @param {string} [code] @param {{modifyPrototype?: boolean}} [options] */
function deprecate(original, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) validateString(code, 'code');
  let warned = false;
  /** @this {unknown} @param {unknown[]} args @returns {unknown} */
  function deprecated(...args) {
    const process = warned ? undefined : require('../lib/process.js');
    if (process && !process.noDeprecation) {
      warned = true;
      if (!announced.has(code)) process.emitWarning(message, 'DeprecationWarning', code);
      if (code !== undefined) announced.add(code);
    }
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, original);
    if (original.prototype) deprecated.prototype = original.prototype;
    Object.defineProperty(deprecated, 'length', { value: original.length });
  }
  return deprecated;
}

module.exports = { callbackify, deprecate, promisify };
