// The functions that declare tests, suites and hooks, for the module and for a test's context.
const { unsupported } = require('../../format/errors.js');
const { validateAbortSignal, validateFunction, validateNumber, validateUint32 } = require('../../format/validate.js');
const { declare } = require('./tree.js');

/** @typedef {import('./tree.js').Test} Test */

/** @param {any} options */
function check({ timeout, concurrency, plan, signal, expectFailure }) {
  if (timeout != null) validateNumber(timeout, 'options.timeout', 0);
  if (concurrency != null && typeof concurrency !== 'boolean') validateUint32(concurrency, 'options.concurrency');
  if (plan !== undefined) validateUint32(plan, 'options.plan');
  validateAbortSignal(signal, 'options.signal');
  if (expectFailure) throw unsupported('The expectFailure option of node:test');
}

/**
 * A function of an optional name, optional options and an optional function.
 * @param {typeof import('./tree.js').Test} Kind
 * @param {() => Test} parent
 */
function declarer(Kind, parent) {
  /** @param {object} preset */
  const variant =
    (preset) =>
    (/** @type {any[]} */ ...args) => {
      const fn = args.find((each) => typeof each === 'function');
      const options = { ...args.find((each) => typeof each === 'object' && each !== null), ...preset };
      check(options);
      return declare(
        Kind,
        parent(),
        (typeof args[0] === 'string' && args[0]) || fn?.name || '<anonymous>',
        options,
        fn,
      );
    };
  return Object.assign(variant({}), {
    skip: variant({ skip: true }),
    todo: variant({ todo: true }),
    only: variant({ only: true }),
    expectFailure: variant({ expectFailure: true }),
  });
}

/** @param {() => Test} parent */
function hookDeclarers(parent) {
  /** @param {import('./tree.js').HookKind} kind */
  const of =
    (kind) =>
    (/** @type {Function} */ fn, /** @type {any} */ options = {}) => {
      validateFunction(fn, 'fn');
      check(options);
      if (options.signal) throw unsupported('The signal option of a node:test hook');
      parent().addHook(kind, { fn, timeout: options.timeout ?? Infinity });
    };
  return { before: of('before'), after: of('after'), beforeEach: of('beforeEach'), afterEach: of('afterEach') };
}

module.exports = { declarer, hookDeclarers };
