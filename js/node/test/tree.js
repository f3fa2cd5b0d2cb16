// The tests and suites of node:test, and the order in which they and their hooks run.
const host = require('native:host');
const schedule = require('native:schedule');
const lifecycle = require('../process/lifecycle.js');
const { Case, currentOwner, switchTo, watchProcess } = require('./case.js');
const report = require('./report.js');
const search = require('./search.js');

/**
 * @typedef {object} Options
 * @property {unknown} [skip]
 * @property {unknown} [todo]
 * @property {boolean} [only]
 * @property {number} [timeout]
 * @property {number | boolean} [concurrency]
 * @property {number} [plan]
 * @property {any} [signal]
 */
/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind */
/** @typedef {{fn: Function, timeout: number}} Hook */

class Test extends Case {
  /** @type {Record<HookKind, Hook[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {Test[]} */
  children = [];
  /** Children run only while this is true. */
  open = false;
  /** Whether a child, or a test in a child suite, is marked `only`. */
  picks = false;
  /** Assertions and subtests, for the plan. */
  counted = 0;
  childFailed = false;
  /** The `before` hooks that have been started. @type {Promise<void> | undefined} */
  preparing;
  /** @type {(() => void)[]} */
  endings = [];
  #next = 0;
  #running = 0;
  /** @type {object | undefined} */
  #context;

  /** @param {string} name @param {Options} options @param {Function | undefined} fn @param {Test} [parent] */
  constructor(name, options, fn, parent) {
    super(name, parent);
    this.parent = parent;
    this.fn = fn;
    this.options = options;
    /** @type {number} */
    this.timeout = options.timeout ?? parent?.timeout ?? Infinity;
    const { concurrency = parent?.width ?? 1 } = options;
    /** @type {number} */
    this.width = concurrency === true ? Infinity : concurrency || 1;
    /** @type {Promise<void>} */
    this.finished = new Promise((resolve) => this.endings.push(resolve));
  }

  get context() {
    return (this.#context ??= require('./context.js').contextFor(this));
  }

  /** @returns {unknown} */
  get todo() {
    return this.options.todo || this.parent?.todo;
  }

  /** @param {Test} child */
  adopt(child) {
    this.children.push(child);
    this.startChildren();
    return child.finished;
  }

  startChildren() {
    while (this.open && this.#running < this.width && this.#next < this.children.length) {
      const child = this.children[this.#next++];
      this.#running++;
      void child.run().then(() => {
        this.#running--;
        this.startChildren();
      });
    }
  }

  async childrenFinished() {
    for (const child of this.children) await child.finished;
  }

  /** @param {HookKind} kind @param {Hook} hook @returns {void} */
  addHook(kind, hook) {
    if (kind !== 'before' || !this.open) return void this.hooks[kind].push(hook);
    // Its test has begun, so it runs at once, beside the test's own function.
    const helper = new Case('before hook', this);
    const run = async () => {
      await helper.perform(hook.fn, this.context, [this.context], hook.timeout);
      this.errors.push(...helper.errors);
      this.endings.push(() => (helper.ended = true));
    };
    this.preparing = this.preparing ? this.preparing.then(run) : run();
  }

  /** @param {Hook[]} hooks @param {boolean} stopsAtFailure */
  async runHooks(hooks, stopsAtFailure) {
    for (const { fn, timeout } of hooks) {
      if (stopsAtFailure && this.errors.length) return;
      await this.perform(fn, this.context, [this.context], timeout);
    }
  }

  /** The outermost first. @returns {Test[]} */
  get ancestors() {
    return this.parent ? [...this.parent.ancestors, this.parent] : [];
  }

  /** By --grep. A test's subtests go with it. @returns {boolean} */
  get selected() {
    return search.selects(this.title);
  }

  async run() {
    const { parent, options } = this;
    const leftOut = !this.selected || (parent?.picks && !options.only && !(this instanceof Suite && this.picks));
    if (!leftOut) {
      if (parent?.preparing) await parent.preparing;
      if (parent instanceof Suite && parent.errors.length) options.skip ||= 'its suite failed first';
      if (options.signal?.aborted) this.fail(options.signal.reason);
      else if (!options.skip) await this.runWithSignal(options.signal);
      this.tell();
    }
    this.end();
  }

  /** @param {any} signal */
  async runWithSignal(signal) {
    const abort = () => this.fail(signal.reason);
    signal?.addEventListener('abort', abort);
    await this.runBody();
    signal?.removeEventListener('abort', abort);
  }

  async runBody() {
    const { ancestors, fn, context } = this;
    const end = search.begin(this.label, ancestors.filter((each) => !(each instanceof Suite)).length);
    const first = ancestors.flatMap(({ hooks }) => hooks.beforeEach);
    if (first.length) await this.runHooks(first, true);
    this.open = true;
    if (fn && !this.errors.length) await this.perform(fn, context, [context], this.timeout);
    await this.preparing;
    if (this.errors.length) this.cancelChildren();
    await this.childrenFinished();
    const { plan = this.counted } = this.options;
    if (plan !== this.counted) this.fail(`it planned ${plan} assertions, and made ${this.counted}`);
    await this.runHooks([...ancestors.reverse().flatMap(({ hooks }) => hooks.afterEach), ...this.hooks.after], false);
    end();
  }

  cancelChildren() {
    for (const child of this.children.filter(({ ended }) => !ended)) {
      if (child.open) child.fail('its parent failed first');
      else child.options.skip ||= 'its parent failed first';
    }
  }

  get passed() {
    return !this.errors.length && !this.childFailed;
  }

  tell() {
    const { label, errors, parent, todo } = this;
    if (todo) return report.setAside('todo', label, todo);
    if (errors.length) report.failed(label, errors[0]);
    else if (this.options.skip) report.setAside('skipped', label, this.options.skip);
    else if (this.passed && !(this instanceof Suite)) report.passed(label);
    if (parent && !this.passed) parent.childFailed = true;
  }

  end() {
    this.ended = true;
    for (const ending of this.endings) ending();
  }
}

/** The suite whose function is running. @type {Suite | undefined} */
let building;

class Suite extends Test {
  /** @type {unknown} */
  #built;

  /** @returns {boolean} */
  get selected() {
    return super.selected || Boolean(this.#built) || this.children.some((child) => child.selected);
  }

  /** Calls its function, which declares its children. */
  build() {
    const [outer, owner] = [building, currentOwner()];
    // What the rest of the current script declares is not its own.
    if (this.fn?.constructor.name === 'AsyncFunction') host.queueMicrotask(() => unfinished.push(this));
    switchTo((building = this));
    try {
      const result = this.fn?.call(this.context, this.context);
      if (typeof result?.then === 'function') this.#built = this.#keepBuilding(result);
    } catch (error) {
      this.errors.push(error);
    }
    building = outer;
    switchTo(owner);
  }

  /** @param {PromiseLike<unknown>} result */
  async #keepBuilding(result) {
    try {
      await result;
    } catch (error) {
      this.errors.push(error);
    }
    unfinished = unfinished.filter((suite) => suite !== this);
  }

  async runBody() {
    if (this.#built) await this.perform(() => this.#built, undefined, [], this.timeout);
    await this.runHooks(this.hooks.before, true);
    this.open = true;
    this.startChildren();
    await this.childrenFinished();
    await this.runHooks(this.hooks.after, false);
  }
}

/** Suites whose async function has yet to return. @type {Suite[]} */
let unfinished = [];

/** A file's top level. It never ends, as a test may be declared at any time. */
class Root extends Suite {
  #busy = false;

  /** @param {Test} child */
  adopt(child) {
    this.children.push(child);
    void this.#work();
    return child.finished;
  }

  /** @param {HookKind} kind @param {Hook} hook */
  addHook(kind, hook) {
    this.open = true;
    super.addHook(kind, hook);
    void this.#work();
  }

  async #work() {
    if (this.#busy) return;
    this.#busy = true;
    // The rest of the file comes first, with its ticks and promise jobs.
    await new Promise((resolve) => host.queueMicrotask(() => schedule.nextTick(resolve, undefined)));
    for (let child; (child = this.children.shift());) await child.run();
    this.#busy = false;
    lifecycle.whenLoaded(() => this.#busy || this.#finish());
  }

  async #finish() {
    await this.preparing;
    await this.runHooks(this.hooks.after.splice(0), false);
    if (this.errors.length) report.failed('a top-level hook', this.errors.splice(0)[0]);
  }
}

/** @type {Root | undefined} */
let root;

/** Where `test()` and the hooks of the module put what they are given. @returns {Test} */
function currentParent() {
  if (!root) {
    root = new Root('', {}, undefined);
    watchProcess();
  }
  const owner = currentOwner();
  const takes = owner instanceof Suite ? unfinished.includes(owner) : owner instanceof Test && owner.interrupt;
  return building ?? (takes ? /** @type {Test} */ (owner) : (unfinished[0] ?? root));
}

/**
 * @param {typeof Test} Kind
 * @param {Test} parent
 * @param {string} name
 * @param {Options} options
 * @param {Function} [fn]
 */
function declare(Kind, parent, name, options, fn) {
  const child = new Kind(name, options, fn, parent);
  if (parent.ended) {
    report.failed(child.label, 'it was declared after its parent had ended');
    return Promise.resolve();
  }
  for (let above = options.only ? parent : undefined; above instanceof Suite; above = above.parent) above.picks = true;
  parent.counted++;
  if (child instanceof Suite && !options.skip) child.build();
  const finished = parent.adopt(child);
  // Waiting for it inside the suite's function would keep the suite from ever starting.
  return parent instanceof Suite && parent !== root ? Promise.resolve() : finished;
}

module.exports = { Suite, Test, currentParent, declare };
