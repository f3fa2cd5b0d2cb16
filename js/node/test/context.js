// The `t` that a test, a suite and their hooks are given.
const { defineLazily } = require('../../host/lazy.js');
const { declarer, hookDeclarers } = require('./declare.js');
const report = require('./report.js');
const { Test } = require('./tree.js');

/** Node's assertions, each counted for the plan. @param {Test} test */
function countedAssertions(test) {
  /** @type {Record<string, Function>} */
  const counted = {};
  for (const [name, check] of Object.entries(require('../lib/assert.js'))) {
    if (name === 'strict' || /^[A-Z]/.test(name)) continue;
    counted[name] = (/** @type {unknown[]} */ ...args) => {
      test.counted++;
      return Reflect.apply(check, undefined, args);
    };
  }
  return counted;
}

/** @param {Test} test */
function contextFor(test) {
  const context = {
    name: test.name,
    fullName: test.title,
    test: declarer(Test, () => test),
    ...hookDeclarers(() => test),
    diagnostic: report.note,
    get passed() {
      return test.passed;
    },
    get error() {
      return test.errors[0] ?? null;
    },
    /** @param {unknown} [reason] */
    skip: (reason) => void (test.options.skip = reason || true),
    /** @param {unknown} [reason] */
    todo: (reason) => void (test.options.todo = reason || true),
    /** @param {unknown} value */
    runOnly: (value) => void (test.picks = Boolean(value)),
    /** @param {number} count @param {{wait?: unknown}} [options] */
    plan(count, options) {
      require('../../format/validate.js').validateUint32(count, 'count');
      if (options?.wait) throw require('../../format/errors.js').unsupported('The wait option of t.plan');
      if (test.options.plan !== undefined) throw new Error('cannot set plan more than once');
      test.options.plan = count;
    },
  };
  defineLazily(context, {
    assert: () => countedAssertions(test),
    filePath: () => require('../lib/process.js').argv[1],
    mock() {
      const tracker = new (require('./mock.js').MockTracker)();
      test.endings.push(() => tracker.reset());
      return tracker;
    },
    signal() {
      const controller = new (require('../../webapi/events/abort.js').AbortController)();
      if (test.ended) controller.abort();
      else test.endings.push(() => controller.abort());
      return controller.signal;
    },
  });
  return context;
}

module.exports = { contextFor };
