// Errors with Node's codes and wording.
const host = require('native:host');

/**
 * @param {ErrorConstructor} Base
 * @param {string} code
 * @param {string} message
 */
function codedError(Base, code, message) {
  return Object.assign(new Base(message), { code });
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} actual
 */
function invalidArgType(name, expected, actual) {
  const message = `The "${name}" argument must be of type ${expected}. Received type ${typeof actual}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/**
 * @param {number} errno Negative.
 * @param {string} syscall
 * @param {string} [path]
 */
function systemError(errno, syscall, path) {
  const [code = 'UNKNOWN', description = 'unknown error'] = host.describeErrno(errno);
  const error = new Error(`${code}: ${description.toLowerCase()}, ${syscall}${path === undefined ? '' : ` '${path}'`}`);
  return Object.assign(error, { errno, code, syscall }, path === undefined ? {} : { path });
}

module.exports = { codedError, invalidArgType, systemError };
