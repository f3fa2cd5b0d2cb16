const { AssertionError, failure } = require('../assert/error.js');

const errors = () => require('../../format/errors.js');
const thrown = () => require('../assert/thrown.js');
/** @param {unknown} value */
const show = (value) => require('../../format/inspect/inspect.js').show(value);

/** @typedef {{diff?: string, skipPrototype?: boolean}} Settings */
/** @typedef {(a: any, b: any, settings?: Settings) => boolean} Test */

/** Those of each `new Assert()`. @type {WeakMap<object, Settings>} */
const settingsOf = new WeakMap();

/** @param {import('../util/equal.js').Rigour} rigour @returns {Test} */
const deeply = (rigour) => (a, b, settings) =>
  require('../util/equal.js').isDeepEqual(a, b, rigour === 'strict' && settings?.skipPrototype ? 'shape' : rigour);

/** @type {Test} */
// eslint-disable-next-line eqeqeq
const loosely = (a, b) => a == b || Object.is(a, b);

/** @param {string} name @param {Test} test @param {boolean} wanted @param {string} [operator] */
function comparison(name, test, wanted, operator = name) {
  return {
    /** @param {unknown} actual @param {unknown} expected @param {unknown[]} words */
    [name](actual, expected, ...words) {
      if (arguments.length < 2) throw errors().missingArgs('actual', 'expected');
      const settings = settingsOf.get(this);
      if (test(actual, expected, settings) !== wanted)
        throw failure({ actual, expected, operator, diff: settings?.diff }, words);
    },
  };
}

/** @param {unknown[]} args */
function falsy([actual, ...words]) {
  const explain = () => {
    const call = require('../assert/source.js').callText();
    return call && `The expression evaluated to a falsy value:\n\n  ${call}\n`;
  };
  return failure({ actual, expected: true, operator: '==' }, words[0] == null ? [] : words, explain);
}

/** Makes a function that checks its first argument. Each is an object to hang the others on. */
const truthCheck = () =>
  /** @param {unknown[]} args */
  function ok(...args) {
    if (args[0]) return;
    if (args.length) throw falsy(args);
    throw failure({ expected: true, operator: '==' }, [], () => 'No value argument passed to `assert.ok()`');
  };

/** @param {'match' | 'doesNotMatch'} operator @param {unknown} actual @param {RegExp} expected @param {unknown[]} words */
function checkMatch(operator, actual, expected, words) {
  if (!require('./util/types.js').isRegExp(expected)) throw errors().invalidArgType('regexp', 'RegExp', expected);
  if (typeof actual === 'string' && expected.test(actual) === (operator === 'match')) return;
  const outcome = operator === 'match' ? 'did not match' : 'was expected to not match';
  throw failure({ actual, expected, operator }, words, () =>
    typeof actual === 'string'
      ? `The input ${outcome} the regular expression ${expected}. Input:\n\n${show(actual)}\n`
      : `The "string" argument must be of type string. Received type ${typeof actual} (${show(actual)})`,
  );
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const checks = {
  ok: truthCheck(),
  fail(message) {
    throw failure(
      { operator: 'fail' },
      message == null ? [] : [message instanceof Error ? message : String(message)],
      () => 'Failed',
    );
  },
  ...comparison('equal', loosely, true, '=='),
  ...comparison('notEqual', loosely, false, '!='),
  ...comparison('deepEqual', deeply('loose'), true),
  ...comparison('notDeepEqual', deeply('loose'), false),
  ...comparison('deepStrictEqual', deeply('strict'), true),
  ...comparison('notDeepStrictEqual', deeply('strict'), false),
  ...comparison('strictEqual', Object.is, true),
  ...comparison('notStrictEqual', Object.is, false),
  ...comparison('partialDeepStrictEqual', deeply('partial'), true),
  match: (text, pattern, ...words) => checkMatch('match', text, pattern, words),
  doesNotMatch: (text, pattern, ...words) => checkMatch('doesNotMatch', text, pattern, words),
  throws: (action, ...args) => thrown().expectFailure('throws', thrown().outcomeOf(action), args),
  rejects: async (action, ...args) => thrown().expectFailure('rejects', await thrown().eventualOutcomeOf(action), args),
  doesNotThrow: (action, ...args) => thrown().expectSuccess('doesNotThrow', thrown().outcomeOf(action), args),
  doesNotReject: async (action, ...args) =>
    thrown().expectSuccess('doesNotReject', await thrown().eventualOutcomeOf(action), args),
  ifError(actual) {
    if (actual == null) return;
    const what = typeof actual.message === 'string' ? actual.message || (actual.constructor?.name ?? '') : show(actual);
    throw new AssertionError({
      actual,
      expected: null,
      operator: 'ifError',
      message: `ifError got unwanted exception: ${what}`,
    });
  },
};

const strictChecks = {
  equal: checks.strictEqual,
  notEqual: checks.notStrictEqual,
  deepEqual: checks.deepStrictEqual,
  notDeepEqual: checks.notDeepStrictEqual,
};

class Assert {
  /** @param {Settings & {strict?: boolean}} [options] */
  constructor({ diff = 'simple', strict = true, skipPrototype } = {}) {
    require('../../format/validate.js').validateOneOf(diff, 'options.diff', ['simple', 'full']);
    settingsOf.set(this, { diff, skipPrototype });
    Object.assign(this, { AssertionError }, strict && strictChecks);
  }
}
Object.assign(Assert.prototype, checks);

const strict = truthCheck();
const members = { AssertionError, ...checks, strict, Assert };
Object.assign(strict, members, strictChecks);

module.exports = Object.assign(checks.ok, members);
