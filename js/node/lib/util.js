const { defineLazily } = require('../../host/lazy.js');

const errors = () => require('../../format/errors.js');
const validate = () => require('../../format/validate.js');
const formatting = () => require('../../format/inspect/format.js');
const functions = () => require('../util/functions.js');
const styling = () => require('../util/style.js');
const text = () => require('../../webapi/encoding/text.js');

/** @param {any} child @param {any} parent */
function inherits(child, parent) {
  if (child == null) throw errors().invalidArgType('ctor', 'Function', child);
  if (parent == null) throw errors().invalidArgType('superCtor', 'Function', parent);
  if (parent.prototype === undefined) throw errors().invalidArgType('superCtor.prototype', 'Object', undefined);
  Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

const systemErrors = () => require('../../format/errno.js').systemErrors;

/** @param {number} errno @param {0 | 1} part */
function describe(errno, part) {
  validate().validateNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw errors().outOfRange('err', 'a negative integer', errno);
  return systemErrors().get(errno)?.[part] ?? `Unknown system error ${errno}`;
}

/** @param {number | object} [count] */
function getCallSites(count = 10) {
  const most = typeof count === 'object' ? 10 : count;
  validate().validateInteger(most, 'frameCount', 1, 200);
  return require('../util/frames.js')
    .scriptFrames(most)
    .map((frame) => ({
      __proto__: null,
      functionName: frame.getFunctionName() ?? '',
      scriptName: frame.getFileName(),
      lineNumber: frame.getLineNumber(),
      columnNumber: frame.getColumnNumber(),
      column: frame.getColumnNumber(),
    }));
}

/** @type {Record<string, any>} */
const util = {
  _extend: (/** @type {object} */ target, /** @type {unknown} */ source) =>
    typeof source === 'object' ? Object.assign(target, source) : target,

  /** @param {any} signal @param {object} resource */
  async aborted(signal, resource) {
    validate().validateAbortSignal(signal ?? null, 'signal');
    if (Object(resource) !== resource) throw errors().invalidArgType('resource', 'Object', resource);
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
  },

  /** @param {string} name */
  convertProcessSignalToExitCode(name) {
    const signals = require('../os/constants.js').signals;
    validate().validateOneOf(name, 'signalCode', Object.keys(signals));
    return 128 + signals[name];
  },

  /** @param {object} options @param {unknown[]} values */
  formatWithOptions(options, ...values) {
    if (typeof options !== 'object' || !options) throw errors().invalidArgType('inspectOptions', 'object', options);
    return formatting().formatList(values, options);
  },

  getCallSites,
  getSystemErrorMap: () => new Map(Array.from(systemErrors(), ([errno, words]) => [errno, [...words]])),
  getSystemErrorName: (/** @type {number} */ errno) => describe(errno, 0),
  getSystemErrorMessage: (/** @type {number} */ errno) => describe(errno, 1),
  inherits,
  isArray: Array.isArray,

  /** @param {unknown} a @param {unknown} b @param {any} [skipPrototype] */
  isDeepStrictEqual: (a, b, skipPrototype) =>
    require('../util/equal.js').isDeepEqual(a, b, skipPrototype ? 'shape' : 'strict'),

  /** @param {Promise<unknown>} promise */
  markPromiseAsHandled(promise) {
    if (!(promise instanceof Promise)) throw errors().invalidArgType('promise', 'Promise', promise);
    Promise.prototype.then.call(promise, undefined, () => {});
  },

  toUSVString: (/** @type {unknown} */ input) => `${input}`.toWellFormed(),
};

defineLazily(
  util,
  {
    callbackify: () => functions().callbackify,
    debug: () => require('../util/debuglog.js').debuglog,
    debuglog: () => require('../util/debuglog.js').debuglog,
    deprecate: () => functions().deprecate,
    diff: () => require('../util/diff.js').diff,
    format: () => formatting().format,
    inspect: () => require('../../format/inspect/inspect.js').inspect,
    MIMEParams: () => require('../util/mime.js').MIMEParams,
    MIMEType: () => require('../util/mime.js').MIMEType,
    parseArgs: () => require('../util/parse-args.js').parseArgs,
    parseEnv: () => require('../util/parse-env.js').parseEnv,
    promisify: () => functions().promisify,
    stripVTControlCharacters: () => styling().stripVTControlCharacters,
    styleText: () => styling().styleText,
    TextDecoder: () => text().TextDecoder,
    TextEncoder: () => text().TextEncoder,
    types: () => require('./util/types.js'),
  },
  true,
);

module.exports = util;
