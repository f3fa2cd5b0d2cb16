// Contexts: the realm behind each object that createContext() has been given.
const native = require('native:vm');
const { invalidArgType, unsupported } = require('../../format/errors.js');
const { validateBoolean, validateObject, validateOneOf, validateString } = require('../../format/validate.js');

/** @typedef {import('native:vm').Members} Realm */

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

const mainRealm = native.thisRealm();
/** @type {WeakMap<object, Realm>} */
const realms = new WeakMap();

/** V8 gives each context a console that only a debugger hears. */
const CONSOLE_METHODS =
  'debug error info log warn dir dirxml table trace group groupCollapsed groupEnd clear count countReset assert ' +
  'profile profileEnd time timeLog timeEnd timeStamp';

/** @param {any} object */
function isContext(object) {
  if (typeof object !== 'object' || object === null) throw invalidArgType('object', 'Object', object);
  return realms.has(object);
}

/** @param {any} options @param {string} name @returns {boolean} Whether code may be made from strings. */
function checkCodeGeneration(options, name) {
  if (options === undefined) return true;
  validateObject(options, name);
  const { strings = true, wasm = true } = options;
  validateBoolean(strings, `${name}.strings`);
  validateBoolean(wasm, `${name}.wasm`);
  return strings;
}

/** @param {any} [sandbox] @param {any} [options] */
function createContext(sandbox = {}, options = {}) {
  const isPlain = sandbox === constants.DONT_CONTEXTIFY;
  if (!isPlain && isContext(sandbox)) return sandbox;
  validateObject(options, 'options');
  const { name = '', origin = '', codeGeneration, microtaskMode } = options;
  validateString(name, 'options.name');
  validateString(origin, 'options.origin');
  const allowsEval = checkCodeGeneration(codeGeneration, 'options.codeGeneration');
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  if (microtaskMode) throw unsupported("vm's microtaskMode");

  const realm = native.newRealm(isPlain ? undefined : sandbox, allowsEval, (/** @type {any} */ global) => {
    const console = Object.assign(new global.Object(), ...CONSOLE_METHODS.split(' ').map((key) => ({ [key]() {} })));
    Object.defineProperty(global, 'console', { value: console, writable: true, configurable: true });
  });
  const context = isPlain ? realm[0] : sandbox;
  realms.set(context, realm);
  return context;
}

/** @param {any} context */
function realmOf(context) {
  if (!isContext(context)) throw invalidArgType('contextifiedObject', 'vm.Context', context);
  return /** @type {Realm} */ (realms.get(context));
}

/** A context for one of the calls that make their own, whose options have other names. @param {any} sandbox @param {any} options */
function contextFor(sandbox, options) {
  const {
    contextName: name,
    contextOrigin: origin,
    contextCodeGeneration: codeGeneration,
    microtaskMode,
  } = options ?? {};
  if (name !== undefined) validateString(name, 'options.contextName');
  if (origin !== undefined) validateString(origin, 'options.contextOrigin');
  checkCodeGeneration(codeGeneration, 'options.contextCodeGeneration');
  if (microtaskMode !== undefined) validateString(microtaskMode, 'options.microtaskMode');
  return createContext(sandbox, { name, origin, codeGeneration, microtaskMode });
}

module.exports = { constants, contextFor, createContext, isContext, mainRealm, realmOf };
