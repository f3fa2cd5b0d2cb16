// Mocha's globals, in the BDD and TDD interfaces.
const { Part, SKIPPED, Suite } = require('../suite.js');

const UNITS = { ms: 1, s: 1000, m: 60_000 };

/** Whose function is running, and the hook if it is one. @type {{runner: Part, part: Part} | undefined} */
let active;
/** The `this` of each suite's tests and hooks. @type {WeakMap<Part, object>} */
const contexts = new WeakMap();
/** @type {WeakMap<Part, any>} */
const views = new WeakMap();

/** @param {unknown} time Milliseconds, or a text such as `2s`. */
function millisecondsOf(time) {
  const [, amount, unit = 'ms'] = /^([\d.e+]+|Infinity) ?(ms|s|m)?$/.exec(String(time)) ?? [];
  if (!amount) throw require('../../../format/errors.js').invalidArgValue('timeout', time);
  return Number(amount) * UNITS[/** @type {'ms'} */ (unit)];
}

/** `timeout`, `retries` and `slow`, each of which gets or sets. @param {() => Part | undefined} target */
function settersOf(target) {
  /** @param {'timeout' | 'retries' | 'slow'} key */
  const setter = (key) =>
    /** @this {unknown} @param {unknown} [value] */
    function (value) {
      const part = target();
      if (value === undefined) return part?.setting(key) ?? (key === 'timeout' ? part?.rules.timeout : 0);
      if (part) part.settings[key] = key === 'retries' ? Number(value) : millisecondsOf(value);
      if (key === 'timeout' && part && active?.part === part) active.runner.limit(part.timeLimit);
      return this;
    };
  return { timeout: setter('timeout'), retries: setter('retries'), slow: setter('slow') };
}

/** What a script sees of a suite, test or hook. @param {Part} part @returns {any} */
function viewOf(part) {
  if (views.has(part)) return views.get(part);
  const view = {
    ...settersOf(() => part),
    title: part.name,
    root: !part.parent,
    parent: part.parent && viewOf(part.parent),
    ctx: contextOf(part),
    fn: part.fn,
    fullTitle: () => part.names.join(' '),
    titlePath: () => part.names,
    currentRetry: () => part.tries,
    isPending: () => part.pending,
    isFailed: () => view.state === 'failed',
    isPassed: () => view.state === 'passed',
    skip: context.skip,
    get file() {
      return require('../../lib/process.js').argv[1];
    },
    get err() {
      return part.errors[0];
    },
    get state() {
      const hasRun = part.ended || part.calling?.name === 'afterEach hook';
      return part.errors.length ? 'failed' : part.pending ? 'pending' : hasRun ? 'passed' : undefined;
    },
    get pending() {
      return part.pending;
    },
    set pending(value) {
      part.pending = value;
    },
  };
  views.set(part, view);
  return view;
}

/** `this` in tests and hooks inherits from this, through the contexts of the outer suites. */
const context = {
  ...settersOf(() => active?.part),
  get test() {
    return active && viewOf(active.part);
  },
  get currentTest() {
    return active && viewOf(active.runner);
  },
  runnable: () => active && viewOf(active.part),
  skip() {
    throw SKIPPED;
  },
};

/** @param {Part} part @returns {object} */
function contextOf(part) {
  const { parent } = part;
  if (parent && !(part instanceof Suite)) return contextOf(parent);
  if (!contexts.has(part)) contexts.set(part, Object.create(parent ? contextOf(parent) : context));
  return /** @type {object} */ (contexts.get(part));
}

const root = new Suite('', undefined, undefined, {
  timeout: 2000,
  likeMocha: true,
  callFor(runner, part) {
    active = { runner, part };
    return [/** @type {Function} */ (part.fn), contextOf(part), []];
  },
});

let building = root;
/** Called at each declaration. */
const listener = { onDeclare() {} };

function currentSuite() {
  listener.onDeclare();
  return building;
}

/** @param {(name: string, fn?: Function) => Part} declare */
function withVariants(declare) {
  /** @param {object} marks */
  const variant = (marks) => (/** @type {string} */ name, /** @type {Function} */ fn) =>
    viewOf(Object.assign(declare(name, fn), marks));
  return Object.assign(variant({}), { only: variant({ only: true }), skip: variant({ pending: true }) });
}

const describe = withVariants((name, fn) => {
  const parent = currentSuite();
  const suite = (building = parent.add(new Suite(String(name), parent)));
  try {
    fn?.call(
      Object.assign(
        viewOf(suite),
        hooksOf(() => suite),
        { beforeAll: hookOf('before', () => suite) },
      ),
    );
  } finally {
    building = parent;
  }
  return suite;
});

const it = withVariants((name, fn) =>
  building.add(Object.assign(new Part(String(name), currentSuite(), fn), { pending: !fn })),
);

/** A hook may have a name before its function. @param {import('../suite.js').HookKind} kind @param {() => Suite} suite */
const hookOf =
  (kind, suite) =>
  (/** @type {unknown[]} */ ...args) =>
    viewOf(suite().addHook(kind, args.at(-1)));

/** @param {() => Suite} suite */
const hooksOf = (suite) => ({
  before: hookOf('before', suite),
  after: hookOf('after', suite),
  beforeEach: hookOf('beforeEach', suite),
  afterEach: hookOf('afterEach', suite),
});

const hooks = hooksOf(currentSuite);
const bdd = {
  ...hooks,
  describe,
  context: describe,
  xdescribe: describe.skip,
  xcontext: describe.skip,
  it,
  specify: it,
  xit: it.skip,
  xspecify: it.skip,
};
const tdd = {
  suite: describe,
  test: it,
  suiteSetup: hooks.before,
  suiteTeardown: hooks.after,
  setup: hooks.beforeEach,
  teardown: hooks.afterEach,
};

module.exports = { bdd, listener, millisecondsOf, root, tdd };
