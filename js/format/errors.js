// Errors with Node's codes and wording.

/** @typedef {Error & {code: string} & Record<string, any>} CodedError */

/** @param {unknown} value @param {object} [options] @returns {string} */
const show = (value, options) => require('./inspect/inspect.js').show(value, options);

const OUR_FRAMES = /^(?:\n {4}at .*phased:format\/(?:errors|validate)\.js.*)+/;

/** For each kind of error, a prototype whose `toString` shows the code. @type {Map<Function, object>} */
const prototypes = new Map();

/** @param {ErrorConstructor} Base */
function codedPrototype(Base) {
  let prototype = prototypes.get(Base);
  if (!prototype) {
    const { toString } = {
      /** @this {CodedError} */
      toString() {
        return `${this.name} [${this.code}]: ${this.message}`;
      },
    };
    prototype = Object.create(Base.prototype, { toString: { value: toString, writable: true, configurable: true } });
    prototypes.set(Base, /** @type {object} */ (prototype));
  }
  return /** @type {object} */ (prototype);
}

/**
 * Starts the stack at the caller of these helpers, under this first line.
 * @param {Error} error
 * @param {string} title
 */
function retitle(error, title) {
  const { stack } = error;
  const old = `${error.name}: ${error.message}`;
  if (typeof stack === 'string' && stack.startsWith(old)) {
    error.stack = `${title}: ${error.message}${stack.slice(old.length).replace(OUR_FRAMES, '')}`;
  }
}

/**
 * @param {ErrorConstructor} Base
 * @param {string} code
 * @param {string} message
 * @param {ErrorOptions} [options]
 * @returns {CodedError}
 */
function codedError(Base, code, message, options) {
  const error = Object.setPrototypeOf(new Base(message, options), codedPrototype(Base));
  error.code = code;
  retitle(error, `${error.name} [${code}]`);
  return error;
}

/**
 * What follows "Received", such as `type number (1)` or `an instance of Map`.
 * @param {any} value
 */
function describeValue(value) {
  if (value == null) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    return value.constructor && 'name' in value.constructor
      ? `an instance of ${value.constructor.name}`
      : show(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${show(value)})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

/**
 * `a`, `a or b`, `a, b, or c`.
 * @param {string[]} words
 * @param {string} [last]
 */
function listOf(words, last = 'or') {
  return words.length < 3 ? words.join(` ${last} `) : `${words.slice(0, -1).join(', ')}, ${last} ${words.at(-1)}`;
}

/** @param {string[]} expected */
function describeExpected(expected) {
  const isType = (/** @type {string} */ word) =>
    /^(?:string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/.test(word);
  let types = expected.filter(isType).map((word) => word.toLowerCase());
  const classes = expected.filter((word) => !isType(word) && /^[A-Z][a-zA-Z0-9]*$/.test(word));
  const others = expected.filter((word) => !isType(word) && !classes.includes(word));
  if (classes.length && types.includes('object')) {
    types = types.filter((type) => type !== 'object');
    classes.push('Object');
  }
  const parts = [];
  if (types.length) parts.push(`${types.length > 1 ? 'one of' : 'of'} type ${listOf(types)}`);
  if (classes.length) parts.push(`an instance of ${listOf(classes)}`);
  if (others.length > 1) parts.push(`one of ${listOf(others)}`);
  else if (others.length) parts.push(others[0] === others[0].toLowerCase() ? others[0] : `an ${others[0]}`);
  return parts.join(' or ');
}

/** @param {string} name */
const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * @param {string} name
 * @param {string | string[]} expected Types (`string`), classes (`Buffer`) or other words.
 * @param {unknown} actual
 */
function invalidArgType(name, expected, actual) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describeValue(actual)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [reason]
 * @param {ErrorConstructor} [Base]
 */
function invalidArgValue(name, value, reason = 'is invalid', Base = TypeError) {
  const text = show(value);
  const received = text.length > 128 ? `${text.slice(0, 128)}...` : text;
  return codedError(Base, 'ERR_INVALID_ARG_VALUE', `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`);
}

/**
 * @param {string} name
 * @param {string} range Such as `>= 0` or `an integer`.
 * @param {any} value
 */
function outOfRange(name, range, value) {
  const large = (Number.isInteger(value) || typeof value === 'bigint') && Math.abs(Number(value)) > 2 ** 32;
  const received = show(value, { numericSeparator: large });
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @param {string[]} names */
function missingArgs(...names) {
  const subject = listOf(
    names.map((name) => `"${name}"`),
    'and',
  );
  const message = `The ${subject} argument${names.length > 1 ? 's' : ''} must be specified`;
  return codedError(TypeError, 'ERR_MISSING_ARGS', message);
}

/** @param {string} type */
const invalidThis = (type) => codedError(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);

const illegalConstructor = () => codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');

/** @param {unknown} encoding */
function unknownEncoding(encoding) {
  const name = typeof encoding === 'string' ? encoding : show(encoding);
  return codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
}

/**
 * The name and description of a negative errno.
 * @param {number} errno
 * @returns {[string, string]}
 */
function describeErrno(errno) {
  const known = require('./errno.js').systemErrors.get(errno);
  if (known) return known;
  const [code = 'UNKNOWN', description = 'unknown error'] = require('native:host').describeErrno(errno);
  return [code, description.toLowerCase()];
}

/**
 * The error of a file call: `ENOENT: no such file or directory, open 'a'`.
 * @param {number} errno Negative.
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 * @returns {CodedError}
 */
function systemError(errno, syscall, path, dest) {
  const [code, description] = describeErrno(errno);
  const paths = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
  const error = Object.assign(new Error(`${code}: ${description}, ${syscall}${paths}`), { errno, code, syscall });
  retitle(error, 'Error');
  return Object.assign(error, path !== undefined && { path }, dest !== undefined && { dest });
}

/**
 * The error of a socket or process call: `connect ECONNREFUSED 127.0.0.1:80`.
 * @param {number} errno Negative.
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 * @returns {CodedError}
 */
function errnoError(errno, syscall, address, port) {
  const [code] = describeErrno(errno);
  const place = (address ? ` ${address}` : '') + (port ? `:${port}` : '');
  const error = Object.assign(new Error(`${syscall} ${code}${place}`), { errno, code, syscall });
  retitle(error, 'Error');
  return Object.assign(error, address !== undefined && { address }, port && { port });
}

class AbortError extends Error {
  code = 'ABORT_ERR';
  name = 'AbortError';
}

/**
 * What Node's own APIs throw for an aborted signal.
 * @param {unknown} [reason] The signal's, which becomes the `cause`.
 * @returns {CodedError}
 */
function abortError(reason) {
  const error = new AbortError('The operation was aborted', reason === undefined ? undefined : { cause: reason });
  retitle(error, 'AbortError');
  return error;
}

/** @param {string} feature Such as `fs.watch`. */
function unsupported(feature) {
  require('native:explorer').lacks(feature);
  return codedError(Error, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', `${feature} is not supported by phased`);
}

module.exports = {
  abortError,
  codedError,
  describeErrno,
  describeValue,
  errnoError,
  illegalConstructor,
  invalidArgType,
  invalidArgValue,
  invalidThis,
  listOf,
  missingArgs,
  outOfRange,
  systemError,
  unknownEncoding,
  unsupported,
};
