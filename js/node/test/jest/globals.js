// Jest's `describe`, `test` and hooks.
const { validateFunction } = require('../../../format/validate.js');
const { Part, Suite } = require('../suite.js');

/** @typedef {Partial<Pick<Part, 'only' | 'pending' | 'todo' | 'concurrent' | 'fails'>>} Marks */

/** @param {any} title */
const nameOf = (title) => (typeof title === 'function' ? title.name : String(title));

/**
 * @param {Suite} root
 * @param {() => Function} bindEach The `bind` of jest-each.
 */
function declarers(root, bindEach) {
  /** @type {Suite | undefined} */
  let building = root;
  const current = () => {
    if (!building) throw new Error('Tests, suites and hooks cannot be declared once the tests have begun');
    return building;
  };
  /** @param {Function} declare @param {boolean} hasDone */
  const withEach = (declare, hasDone) =>
    Object.assign(declare, { each: (/** @type {unknown[]} */ ...table) => bindEach()(declare, hasDone)(...table) });

  /** @param {Marks} marks */
  const suiteWith = (marks) =>
    withEach((/** @type {unknown} */ title, /** @type {Function} */ fn) => {
      validateFunction(fn, 'fn');
      const parent = current();
      building = parent.add(Object.assign(new Suite(nameOf(title), parent), marks));
      try {
        if (typeof fn()?.then === 'function') throw new Error('Returning a Promise from "describe" is not supported');
      } finally {
        building = parent;
      }
    }, false);

  /** @param {Marks} marks @returns {any} */
  function testWith(marks) {
    const declare = (/** @type {unknown} */ title, /** @type {Function} */ fn, /** @type {number} */ timeout) => {
      if (!marks.todo) validateFunction(fn, 'fn');
      current().add(Object.assign(new Part(nameOf(title), current(), fn), marks, { settings: { timeout } }));
    };
    return Object.assign(
      withEach(declare, !marks.concurrent),
      !marks.fails && { failing: testWith({ ...marks, fails: true }) },
    );
  }

  /** @param {(marks: Marks) => any} make @param {Marks} marks */
  const variants = (make, marks = {}) =>
    Object.assign(make(marks), { only: make({ ...marks, only: true }), skip: make({ ...marks, pending: true }) });
  /** @param {import('../suite.js').HookKind} kind */
  const hook = (kind) => (/** @type {unknown} */ fn, /** @type {number} */ timeout) =>
    current().addHook(kind, fn, timeout);

  const describe = variants(suiteWith);
  const test = Object.assign(variants(testWith), {
    concurrent: variants(testWith, { concurrent: true }),
    todo: testWith({ todo: true }),
  });
  const globals = {
    describe,
    fdescribe: describe.only,
    xdescribe: describe.skip,
    test,
    it: test,
    fit: test.only,
    xit: test.skip,
    xtest: test.skip,
    beforeAll: hook('before'),
    afterAll: hook('after'),
    beforeEach: hook('beforeEach'),
    afterEach: hook('afterEach'),
  };
  return { globals, close: () => void (building = undefined) };
}

module.exports = { declarers };
