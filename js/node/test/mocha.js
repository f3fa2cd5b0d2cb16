// Mocha's globals. Its order differs from node:test's: a suite's tests come before its suites, and
// the loop turns between any two functions.
const timers = require('native:node_timers');
const { validateFunction } = require('../../format/validate.js');
const { Case, watchProcess } = require('./case.js');
const report = require('./report.js');
const search = require('./search.js');

const SKIPPED = Symbol('this.skip()');
const UNITS = { ms: 1, s: 1000, m: 60_000 };

/** Whose function is running, and the hook if it is one. @type {{runner: Part, part: Part} | undefined} */
let active;
/** @type {Suite | undefined} */
let building;

/** A suite, test or hook. */
class Part extends Case {
  pending = false;
  only = false;
  /** @type {{timeout?: number, retries?: number, slow?: number}} */
  settings = {};

  /** @param {string} name @param {Suite} [parent] @param {Function} [fn] */
  constructor(name, parent, fn) {
    super(name, parent);
    this.parent = parent;
    this.fn = fn;
  }

  /** @param {'timeout' | 'retries' | 'slow'} key @param {number} [value] @returns {any} */
  setting(key, value) {
    if (value === undefined) return this.settings[key] ?? this.parent?.setting(key) ?? 0;
    this.settings[key] = value;
    return this;
  }

  /** There is none by default: under explore, every file operation may take the whole latency. @param {unknown} [time] */
  timeout(time) {
    if (time === undefined) return this.setting('timeout');
    const [, amount, unit = 'ms'] = /^([\d.]+|Infinity) ?(ms|s|m)?$/.exec(String(time)) ?? [];
    if (!amount) throw require('../../format/errors.js').invalidArgValue('timeout', time);
    this.setting('timeout', Number(amount) * UNITS[/** @type {'ms'} */ (unit)]);
    if (active?.part === this) active.runner.limit(this.timeout() || Infinity);
    return this;
  }

  /** @param {number} [count] */
  retries(count) {
    return this.setting('retries', count);
  }

  /** @param {number} [time] */
  slow(time) {
    return this.setting('slow', time);
  }

  fullTitle() {
    return this.title.replaceAll(' > ', ' ');
  }

  /** Runs a hook, or its own function. Returns whether to go on. @param {Part} part */
  async call(part) {
    await new Promise((resolve) => timers.setImmediate(resolve));
    const known = this.errors.length;
    active = { runner: this, part };
    await this.perform(/** @type {Function} */ (part.fn), part.parent?.ctx, [], part.timeout() || Infinity);
    return this.errors.length === known && !this.pending;
  }

  /** @param {Part[]} hooks */
  async callEach(hooks) {
    for (const hook of hooks) if (!(await this.call(hook))) return false;
    return true;
  }

  /** @param {unknown} error */
  fail(error) {
    if (error !== SKIPPED) return super.fail(error);
    this.pending = true;
    return this.interrupt?.();
  }
}

/** What a script may look at. @param {Part} part */
const viewOf = (part) => ({
  title: part.name,
  fullTitle: () => part.fullTitle(),
  state: part.errors.length ? 'failed' : part.interrupt && active?.part === part ? undefined : 'passed',
  err: part.errors[0],
  ctx: part.parent?.ctx,
});

/** `this` in tests and hooks inherits from this, through the contexts of the outer suites. */
const context = {
  get test() {
    return active && viewOf(active.part);
  },
  get currentTest() {
    return active && viewOf(active.runner);
  },
  skip() {
    throw SKIPPED;
  },
};
for (const key of /** @type {const} */ (['timeout', 'retries', 'slow'])) {
  Reflect.set(context, key, function (/** @type {number | undefined} */ value) {
    const result = active?.part[key](value);
    // @ts-expect-error: whichever context it was called on.
    return value === undefined ? result : this;
  });
}

class Suite extends Part {
  /** @type {Record<string, Part[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {Part[]} */
  tests = [];
  /** @type {Suite[]} */
  suites = [];
  /** @type {object} */
  ctx = Object.create(this.parent?.ctx ?? context);

  /** Whether anything inside is marked `only`. @returns {boolean} */
  get picks() {
    return this.tests.some(({ only }) => only) || this.suites.some((suite) => suite.only || suite.picks);
  }

  /** @returns {boolean} */
  get hasTests() {
    return this.tests.some(({ title }) => search.selects(title)) || this.suites.some((suite) => suite.hasTests);
  }

  /** The outermost first. @returns {Suite[]} */
  get line() {
    return [...(this.parent?.line ?? []), this];
  }

  /** @param {Part} test */
  async runTest(test) {
    if (!search.selects(test.title)) return;
    const { line } = this;
    const end = search.begin();
    const skipped = line.some(({ pending, errors }) => pending || errors.length);
    for (let tries = 0; !skipped && !test.pending; test.errors = []) {
      if (await test.callEach(line.flatMap(({ hooks }) => hooks.beforeEach))) await test.call(test);
      for (const { hooks } of line.toReversed()) for (const hook of hooks.afterEach) await test.call(hook);
      if (!test.errors.length || ++tries > test.retries()) break;
    }
    end();
    test.ended = true;
    if (test.errors.length) report.failed(test.label, test.errors[0]);
    else if (skipped || test.pending) report.setAside('skipped', test.label);
    else report.passed(test.label);
  }

  async run() {
    const { picks } = this;
    const runs = this.hasTests && !this.line.some(({ pending, errors }) => pending || errors.length);
    if (runs) await this.callEach(this.hooks.before);
    for (const test of this.tests) if (!picks || test.only) await this.runTest(test);
    for (const suite of this.suites) if (!picks || suite.only || suite.picks) await suite.run();
    for (const hook of runs ? this.hooks.after : []) await this.call(hook);
    this.ended = true;
    if (this.errors.length) report.failed(this.label, this.errors[0]);
  }
}

/** Mocha starts once the file has loaded, top-level awaits and all. */
function currentSuite() {
  if (building) return building;
  const root = (building = new Suite(''));
  watchProcess();
  const start = () => {
    building = undefined;
    void root.run();
  };
  require('../process/lifecycle.js').whenLoaded(() => timers.setImmediate(start));
  return root;
}

/** @template T @param {(name: string, fn?: Function) => T & Part} declare */
const withVariants = (declare) =>
  Object.assign(declare, {
    /** @param {string} name @param {Function} [fn] */
    only: (name, fn) => Object.assign(declare(name, fn), { only: true }),
    /** @param {string} name @param {Function} [fn] */
    skip: (name, fn) => Object.assign(declare(name, fn), { pending: true }),
  });

const describe = withVariants((name, fn) => {
  const parent = currentSuite();
  const suite = new Suite(String(name), parent);
  parent.suites.push(suite);
  building = suite;
  try {
    fn?.call(suite);
  } finally {
    building = parent;
  }
  return suite;
});

const it = withVariants((name, fn) => {
  const test = new Part(String(name), currentSuite(), fn);
  test.pending = !fn;
  test.parent?.tests.push(test);
  return test;
});

/** A hook may have a name before its function. @param {string} kind */
const hook =
  (kind) =>
  (/** @type {any[]} */ ...args) => {
    validateFunction(args.at(-1), 'fn');
    const suite = currentSuite();
    suite.hooks[kind].push(new Part(`${kind} hook`, suite, args.at(-1)));
  };

module.exports = {
  describe,
  context: describe,
  xdescribe: describe.skip,
  xcontext: describe.skip,
  it,
  specify: it,
  xit: it.skip,
  xspecify: it.skip,
  before: hook('before'),
  after: hook('after'),
  beforeEach: hook('beforeEach'),
  afterEach: hook('afterEach'),
};
