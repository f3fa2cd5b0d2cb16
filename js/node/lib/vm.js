// node:vm
const { invalidArgType, unsupported } = require('../../format/errors.js');
const {
  validateArray,
  validateBoolean,
  validateObject,
  validateString,
  validateUint32,
} = require('../../format/validate.js');
const { sourceMapUrlOf } = require('../../modules/imports.js');
const { constants, contextFor, createContext, isContext, mainRealm, realmOf } = require('../vm/contexts.js');
const { Source } = require('../vm/source.js');

/** @typedef {import('../vm/contexts.js').Realm} Realm */

const PARAMETER = /^[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$/u;

/** @param {any} options */
const optionsOf = (options) => (typeof options === 'string' ? { filename: options } : options);

/** Its own, whatever became of the global. @param {Realm} realm @returns {ErrorConstructor} */
const errorClassOf = ([, compile, run]) =>
  Object.getPrototypeOf(run(compile('try { null.a } catch (error) { error.constructor }', '', 1), 0));

/** The realm for which the next Script is compiled first, where that is known. */
let nextRealm = mainRealm;

class Script {
  #text;
  #source;
  /** @type {WeakMap<Realm, RealmCode>} */
  #compiled = new WeakMap();

  /** @param {unknown} code @param {any} [options] */
  constructor(code, options = {}) {
    const realm = nextRealm;
    nextRealm = mainRealm;
    this.#text = `${code}`;
    options = optionsOf(options);
    validateObject(options, 'options');
    this.#source = new Source(options, 'evalmachine.<anonymous>', () => this);
    this.#codeFor(realm);
    Object.assign(this, this.#source.cacheReport);
    this.sourceMapURL = sourceMapUrlOf(this.#text);
  }

  /** @param {Realm} realm */
  #codeFor(realm) {
    let code = this.#compiled.get(realm);
    if (!code) this.#compiled.set(realm, (code = this.#source.compile(realm, this.#text)));
    return code;
  }

  /** @param {Realm} realm @param {any} options */
  #run(realm, options = {}) {
    validateObject(options, 'options');
    const { timeout, displayErrors = true, breakOnSigint = false } = options;
    if (timeout !== undefined) validateUint32(timeout, 'options.timeout', true);
    validateBoolean(displayErrors, 'options.displayErrors');
    validateBoolean(breakOnSigint, 'options.breakOnSigint');
    if (breakOnSigint) throw unsupported("vm's breakOnSigint");
    const [, , run] = realm;
    const code = this.#codeFor(realm);
    try {
      return run(code, timeout ?? 0, () => {
        const error = new (errorClassOf(realm))(`Script execution timed out after ${timeout}ms`);
        throw Object.assign(error, { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
      });
    } catch (error) {
      if (displayErrors) this.#source.decorate(error, this.#text);
      throw error;
    }
  }

  /** @param {object} [options] */
  runInThisContext(options) {
    return this.#run(mainRealm, options);
  }

  /** @param {object} context @param {object} [options] */
  runInContext(context, options) {
    return this.#run(realmOf(context), options);
  }

  /** @param {object} [sandbox] @param {object} [options] */
  runInNewContext(sandbox, options) {
    return this.runInContext(contextFor(sandbox, options), options);
  }

  createCachedData() {
    throw unsupported('vm.Script.createCachedData');
  }
}

/** @param {unknown} code @param {any} [options] */
const createScript = (code, options) => new Script(code, options);

/** @param {unknown} code @param {object} context @param {any} [options] */
function runInContext(code, context, options) {
  options = { ...optionsOf(options) };
  nextRealm = realmOf(context);
  return new Script(code, options).runInContext(context, options);
}

/** @param {unknown} code @param {object} [sandbox] @param {any} [options] */
const runInNewContext = (code, sandbox, options) =>
  runInContext(code, contextFor(sandbox, optionsOf(options)), options);

/** @param {unknown} code @param {any} [options] */
const runInThisContext = (code, options) => new Script(code, options).runInThisContext(optionsOf(options));

/** @param {string} code @param {string[]} [params] @param {any} [options] */
function compileFunction(code, params = [], options = {}) {
  validateString(code, 'code');
  validateArray(params, 'params');
  params.forEach((name, i) => validateString(name, `params[${i}]`));
  validateObject(options, 'options');
  const source = new Source(options, '', () => made);
  const { parsingContext, contextExtensions = [] } = options;
  if (
    parsingContext !== undefined &&
    !(parsingContext && typeof parsingContext === 'object' && isContext(parsingContext))
  ) {
    throw invalidArgType('options.parsingContext', 'Context', parsingContext);
  }
  const realm = parsingContext ? realmOf(parsingContext) : mainRealm;
  validateArray(contextExtensions, 'options.contextExtensions');
  const scopes = [...contextExtensions];
  scopes.forEach((scope, i) => validateObject(scope, `options.contextExtensions[${i}]`));
  const wrong = params.find((name) => !PARAMETER.test(name));
  if (wrong !== undefined) throw new SyntaxError(`Arg string terminates parameters early: ${wrong}`);

  const within = scopes.map((_, i) => `with (this[${i}]) `).join('');
  const head = `(function () { ${within}return function (${params.join(', ')}) {\n`;
  const compiled = source.compile(realm, code, head, '\n}})');
  /** @type {Function} */
  const made = realm[2](compiled, 0).call(scopes);
  // A body such as `}, function () {` parses here, but ends the function early.
  const text = typeof made === 'function' ? Function.prototype.toString.call(made) : '';
  if (!text.endsWith(`{\n${source.placed(code)}\n}`)) throw new SyntaxError("Unexpected token '}'");
  return Object.assign(made, source.cacheReport);
}

module.exports = {
  Script,
  createContext,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  constants,
};
