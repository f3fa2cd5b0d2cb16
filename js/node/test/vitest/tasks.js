// What a Vitest test knows of itself: its context, its `expect`, and the task that Vitest's matchers write to.
const { defineLazily } = require('../../../host/lazy.js');
const { currentOwner } = require('../case.js');
const { Part, SKIPPED, Suite } = require('../suite.js');
const { optionsOf } = require('./api.js');

const NO_ASSERTIONS = {
  assertionCalls: 0,
  isExpectingAssertions: false,
  isExpectingAssertionsError: null,
  expectedAssertionsNumber: null,
  expectedAssertionsNumberErrorGen: null,
};
const PART = Symbol('part');

class Tasks {
  /** @type {WeakMap<Part, any>} */
  #tasks = new WeakMap();
  /** @type {Part | undefined} */
  #latest;

  /** @param {string} file @param {(task: object) => any} createExpect */
  constructor(file, createExpect) {
    this.file = { type: 'suite', name: file, filepath: file };
    this.createExpect = createExpect;
    const outside = { name: '', file: this.file, suite: { file: this.file } };
    const task = () => (this.current ? this.of(this.current) : outside);
    /** The global one. It belongs to whichever test is running. */
    this.expect = createExpect(
      new Proxy(outside, { get: (_, key) => task()[key], set: (_, key, value) => Reflect.set(task(), key, value) }),
    );
  }

  get current() {
    const owner = currentOwner();
    return owner instanceof Part && owner.concurrent && !(owner instanceof Suite) ? owner : this.#latest;
  }

  /** The test that an assertion was made for. @param {any} task @returns {Part | undefined} */
  testOf(task) {
    return task?.[PART] ?? this.current;
  }

  /** @param {Part} part @returns {any} */
  of(part) {
    if (!this.#tasks.has(part)) {
      const { name, parent, concurrent } = part;
      const type = part instanceof Suite ? 'suite' : 'test';
      const suite = parent && this.of(parent);
      const fullTestName = part.title;
      this.#tasks.set(part, {
        [PART]: part,
        type,
        id: part.title,
        name,
        fullTestName,
        suite,
        file: this.file,
        concurrent,
        meta: {},
      });
    }
    return this.#tasks.get(part);
  }

  /** @param {Part} test @param {Function} fn @param {boolean} onlyOnFailure */
  whenFinished(test, fn, onlyOnFailure) {
    const task = this.of(test);
    const callback = () => {
      Object.assign(task.result, { state: test.errors.length ? 'fail' : 'pass', errors: test.errors });
      return onlyOnFailure && !test.errors.length ? undefined : fn(task.context);
    };
    // These come after every other cleanup, the latest first.
    test.cleanups.splice(task.finishers++, 0, callback);
  }

  /** Before each try. @param {Part} test */
  begin(test) {
    const task = Object.assign(this.of((this.#latest = test)), {
      result: { state: 'run', retryCount: test.tries },
      promises: [],
      finishers: 0,
    });
    task.ownExpect = undefined;
    task.context = {
      task,
      /** @param {unknown} [condition] */
      skip(condition) {
        if (condition !== false) throw SKIPPED;
      },
      annotate: async (/** @type {string} */ message) => require('../report.js').note(message),
      onTestFinished: (/** @type {Function} */ fn) => this.whenFinished(test, fn, false),
      onTestFailed: (/** @type {Function} */ fn) => this.whenFinished(test, fn, true),
    };
    defineLazily(task.context, {
      expect: () => (task.ownExpect = this.createExpect(task)),
      signal() {
        const controller = new (require('../../../webapi/events/abort.js').AbortController)();
        test.cleanups.push(() => test.errors.length && controller.abort(test.errors[0]));
        return controller.signal;
      },
    });
    this.expect.setState({ ...NO_ASSERTIONS, currentTestName: test.title });
  }

  /** What to call in place of a test's or hook's function. @param {Part} runner @param {Part} part */
  callFor(runner, part) {
    const task = this.of(runner);
    const fn = /** @type {Function} */ (part.fn);
    const { fixtures, asker } = (task.type === 'test' && optionsOf.get(runner)) || {};
    const isSetup = part !== runner && part.name.startsWith('before');
    const call = () => {
      const result = task.type === 'test' ? fn(task.context, task.suite) : fn(task);
      if (!isSetup) return result;
      return Promise.resolve(result).then(
        (cleanup) => typeof cleanup === 'function' && runner.cleanups.push(() => cleanup()),
      );
    };
    if (!fixtures) return call;
    const wanting = part === runner && asker;
    return () =>
      require('./fixtures.js')
        .provide(fixtures, wanting || fn, wanting ? 1 : 0, task.context, runner)
        .then(call);
  }

  /** Assertions that were not awaited, soft ones, and their count. @param {Part} test */
  async check(test) {
    const task = this.of(test);
    if (task.promises.length) await Promise.all(task.promises);
    for (const callback of task.onFinished?.splice(0) ?? []) await callback(task.context);
    const [soft] = task.result.errors ?? [];
    if (soft) throw Object.assign(new Error(soft.message), { name: soft.name, stack: soft.stack });
    if (test.concurrent && !task.ownExpect) return;
    const state = (task.ownExpect ?? this.expect).getState();
    if ((state.expectedAssertionsNumber ?? state.assertionCalls) !== state.assertionCalls)
      throw state.expectedAssertionsNumberErrorGen();
    if (state.isExpectingAssertions && !state.assertionCalls) throw state.isExpectingAssertionsError;
  }
}

module.exports = { Tasks };
