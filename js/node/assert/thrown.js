// assert.throws, rejects and their opposites.
const { codedError, describeValue, invalidArgType, invalidArgValue } = require('../../format/errors.js');
const { show } = require('../../format/inspect/inspect.js');
const { validateFunction } = require('../../format/validate.js');
const { isDeepEqual } = require('../util/equal.js');
const { AssertionError, failure } = require('./error.js');
const { failureText } = require('./messages.js');
const types = require('../lib/util/types.js');

/** What was thrown, if anything was. @typedef {[unknown] | []} Outcome */

/** @param {Function} action @returns {Outcome} */
function outcomeOf(action) {
  validateFunction(action, 'fn');
  try {
    action();
  } catch (error) {
    return [error];
  }
  return [];
}

/** @param {any} value */
const isPromise = (value) => typeof value?.then === 'function' && typeof value.catch === 'function';

/** @param {any} action @returns {Promise<Outcome>} */
async function eventualOutcomeOf(action) {
  const promise = typeof action === 'function' ? action() : action;
  if (!isPromise(promise)) {
    if (promise === action) throw invalidArgType('promiseFn', ['Function', 'Promise'], action);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describeValue(promise)}.`;
    throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
  }
  try {
    await promise;
  } catch (error) {
    return [error];
  }
  return [];
}

/** The properties that are checked, for the diff. */
class Comparison {}

/** @param {any} actual @param {any} expected */
function propertyMismatch(actual, expected) {
  if (typeof actual !== 'object' || actual === null)
    return failureText(actual, expected, 'deepStrictEqual', undefined, false);
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
  if (keys.length === 0) throw invalidArgValue('error', expected, 'may not be an empty object');
  /** @param {string} key */
  const fitsPattern = (key) =>
    typeof actual[key] === 'string' && types.isRegExp(expected[key]) && expected[key].test(actual[key]);
  const patterned = keys.filter(fitsPattern);
  if (
    keys.every((key) => patterned.includes(key) || (key in actual && isDeepEqual(actual[key], expected[key], 'strict')))
  )
    return undefined;

  const [left, right] = [actual, expected].map((source) => {
    const pairs = keys
      .filter((key) => key in source)
      .map((key) => [key, (patterned.includes(key) ? actual : source)[key]]);
    return Object.assign(new Comparison(), Object.fromEntries(pairs));
  });
  return failureText(left, right, 'deepStrictEqual', undefined, false);
}

/** @param {any} actual @param {Function} Class */
function classMismatch(actual, Class) {
  const start = `The error is expected to be an instance of "${Class.name}". Received`;
  if (!(actual instanceof Error)) return `${start} "${show(actual, { depth: -1 })}"`;
  const name = actual.constructor?.name || actual.name;
  const received = name === Class.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
  return `${start} ${received}${actual.message ? `\n\nError message:\n\n${actual.message}` : ''}`;
}

/** Why what was thrown is not as expected, or nothing if it is. @param {any} actual @param {any} expected */
function mismatch(actual, expected) {
  if (types.isRegExp(expected)) {
    if (expected.test(String(actual))) return undefined;
    return `The input did not match the regular expression ${expected}. Input:\n\n${show(String(actual))}\n`;
  }
  if (typeof expected !== 'function') return propertyMismatch(actual, expected);
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (expected === Error || expected.prototype instanceof Error) return classMismatch(actual, expected);
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : '';
  const caught = actual instanceof Error ? `\n\nCaught error:\n\n${actual}` : '';
  return `The ${name}validation function is expected to return "true". Received ${show(verdict)}${caught}`;
}

/** @param {'throws' | 'rejects'} operator @param {Outcome} outcome @param {any[]} args */
function expectFailure(operator, outcome, args) {
  const actual = /** @type {any} */ (outcome[0]);
  const onlyMessage = typeof args[0] === 'string' && args.length === 1;
  const [expected, message] = onlyMessage ? [undefined, args[0]] : args;
  if (expected != null && Object(expected) !== expected)
    throw invalidArgType('error', ['Object', 'Error', 'Function', 'RegExp'], expected);
  if (onlyMessage && (actual?.message ?? actual) === message) {
    const subject = actual === message ? 'error' : 'error message';
    const text = `The "error/message" argument is ambiguous. The ${subject} "${message}" is identical to the message.`;
    throw codedError(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', text);
  }
  if (outcome.length === 0) {
    const what = `${operator === 'throws' ? 'exception' : 'rejection'}${expected?.name ? ` (${expected.name})` : ''}`;
    throw new AssertionError({
      expected,
      operator,
      message: `Missing expected ${what}${message ? `: ${message}` : '.'}`,
    });
  }
  const problem = expected && mismatch(actual, expected);
  if (problem) throw failure({ actual, expected, operator }, message == null ? [] : [message], () => problem);
}

/** @param {'doesNotThrow' | 'doesNotReject'} operator @param {Outcome} outcome @param {any[]} args */
function expectSuccess(operator, outcome, args) {
  if (outcome.length === 0) return;
  const actual = /** @type {any} */ (outcome[0]);
  const [expected, message] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (expected && typeof expected !== 'function' && !types.isRegExp(expected)) {
    throw invalidArgType('expected', ['Function', 'RegExp'], expected);
  }
  if (expected && mismatch(actual, expected)) throw actual;
  const what = `${operator === 'doesNotThrow' ? 'exception' : 'rejection'}${message ? `: ${message}` : '.'}`;
  throw new AssertionError({
    actual,
    expected,
    operator,
    message: `Got unwanted ${what}\nActual message: "${actual?.message}"`,
  });
}

module.exports = { eventualOutcomeOf, expectFailure, expectSuccess, outcomeOf };
