// The tests and suites of Mocha, Jest and Vitest, and the order in which they and their hooks run. `Rules` has what
// the three do differently.
const explorer = require('native:explorer');
const host = require('native:host');
const schedule = require('native:schedule');
const timers = require('native:node_timers');
const lifecycle = require('../process/lifecycle.js');
const { Case, switchTo, watchProcess } = require('./case.js');
const report = require('./report.js');
const search = require('./search.js');

/**
 * @typedef {object} Rules
 * @property {number} timeout For a function that sets none. A search has no such default.
 * @property {number} [hookTimeout] The same for a hook, if it differs.
 * @property {(runner: Part, part: Part) => [fn: Function, self: unknown, args: unknown[]]} callFor
 *   How to call a hook, or a test's own function, for the test or suite that runs it.
 * @property {boolean} [likeMocha] A suite's tests come before its suites, the loop turns before each function, what
 *   `only` leaves out is not listed, and an unhandled rejection fails no test.
 * @property {boolean} [reversesAfterHooks]
 * @property {boolean} [setupFailsTests] Whether a failed `before` hook fails the suite's tests, or skips them.
 * @property {number} [width] How many concurrent tests run at once.
 * @property {(test: Part) => void} [beforeTry]
 * @property {(test: Part) => unknown} [afterBody] Checks on a test whose function has returned.
 * @property {(test: Part) => unknown} [afterHooks] The same, once its hooks have run too.
 *
 * @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind
 */

/** Thrown to skip the test or suite that is running. */
const SKIPPED = Symbol('skipped');

const afterLoopTurn = () => new Promise((resolve) => timers.setImmediate(resolve));
const afterMicrotasks = () =>
  new Promise((resolve) => host.queueMicrotask(() => schedule.nextTick(resolve, undefined)));

/** A suite, test or hook. */
class Part extends Case {
  pending = false;
  todo = false;
  only = false;
  concurrent = false;
  /** Whether it passes by failing. */
  fails = false;
  isHook = false;
  tries = 0;
  /** Its outer suites' count too. @type {{timeout?: number, retries?: number, repeats?: number, slow?: number}} */
  settings = {};
  /** To call after its last hook, the latest first. @type {Function[]} */
  cleanups = [];
  /** The hook, or itself, whose function it is running. @type {Part | undefined} */
  calling;

  /** @param {string} name @param {Suite | undefined} parent @param {Function} [fn] @param {Rules} [rules] */
  constructor(name, parent, fn, rules = parent?.rules) {
    super(name, parent);
    this.parent = parent;
    this.fn = fn;
    /** @type {Rules} */
    this.rules = /** @type {Rules} */ (rules);
  }

  /** @param {keyof Part['settings']} key @returns {number | undefined} */
  setting(key) {
    return this.settings[key] ?? this.parent?.setting(key);
  }

  /** Under explore, every file operation may take the whole latency, so a default timeout would prove nothing. */
  get timeLimit() {
    const { timeout, hookTimeout = timeout } = this.rules;
    return (this.setting('timeout') ?? (explorer.active ? 0 : this.isHook ? hookTimeout : timeout)) || Infinity;
  }

  /** Its suites' names and its own. @returns {string[]} */
  get names() {
    return this.parent ? [...this.parent.names, this.name] : [];
  }

  /** Runs a hook, or its own function. Returns whether to go on. @param {Part} part */
  async call(part) {
    await (this.rules.likeMocha ? afterLoopTurn() : afterMicrotasks());
    const known = this.errors.length;
    this.calling = part;
    await this.perform(...this.rules.callFor(this, part), part.timeLimit);
    return this.errors.length === known && !this.pending;
  }

  /** @param {Part[]} hooks */
  async prepare(hooks) {
    for (const hook of hooks) if (!(await this.call(hook))) return false;
    return true;
  }

  /** @param {Part[][]} hooks Of each suite, the innermost first. */
  async cleanUp(hooks) {
    for (const list of hooks)
      for (const hook of this.rules.reversesAfterHooks ? list.toReversed() : list) await this.call(hook);
    for (let cleanup; (cleanup = this.cleanups.pop());) await this.perform(cleanup, undefined, [], this.timeLimit);
  }

  /** @param {unknown} error */
  fail(error) {
    if (error !== SKIPPED) return super.fail(error);
    this.pending = true;
    return this.interrupt?.();
  }

  /** @param {Suite[]} line */
  async #try(line) {
    const { beforeTry, afterBody, afterHooks } = this.rules;
    this.errors = [];
    beforeTry?.(this);
    if (await this.prepare(line.flatMap(({ hooks }) => hooks.beforeEach))) {
      await this.call(this);
      if (afterBody && !this.pending) await this.perform(() => afterBody(this), undefined, [], this.timeLimit);
      if (this.fails) this.errors = this.errors.length ? [] : ['it was expected to fail, and passed'];
    }
    await this.cleanUp(line.toReversed().map(({ hooks }) => hooks.afterEach));
    if (afterHooks) await this.perform(() => afterHooks(this), undefined, [], Infinity);
  }

  /** @param {boolean} picked Whether `only` lets it run. */
  async run(picked) {
    if (!search.selects(this.title) || (!picked && this.rules.likeMocha)) return;
    const { line } = /** @type {Suite} */ (this.parent);
    const broken = line.find(({ errors }) => errors.length);
    const skipped = !picked || this.todo || line.some(({ pending }) => pending);
    if (broken && !skipped && !this.pending && this.rules.setupFailsTests) this.errors.push(broken.errors[0]);
    if (!skipped && !broken && !this.pending) {
      const end = search.begin(this.label);
      for (let repeats = this.setting('repeats') ?? 0; repeats >= 0 && !this.errors.length; repeats--) {
        this.tries = 0;
        // Another try would hide what a departure has brought out.
        const departures = explorer.departures();
        do await this.#try(line);
        while (
          this.errors.length &&
          explorer.departures() === departures &&
          this.tries++ < (this.setting('retries') ?? 0)
        );
      }
      end();
    }
    this.ended = true;
    if (this.errors.length) report.failed(this.label, this.errors[0]);
    else if (skipped || broken || this.pending) report.setAside(this.todo ? 'todo' : 'skipped', this.label);
    else report.passed(this.label);
  }

  /** Whether any test will run. @param {boolean} picked @returns {boolean} */
  hasWork(picked) {
    return picked && !this.pending && !this.todo && search.selects(this.title);
  }

  /** Whether anything inside is marked `only`. @returns {boolean} */
  get picks() {
    return false;
  }
}

class Suite extends Part {
  /** @type {Record<HookKind, Part[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {Part[]} */
  children = [];

  /** @returns {boolean} */
  get picks() {
    return this.children.some((child) => child.only || child.picks);
  }

  /** The outermost first. @returns {Suite[]} */
  get line() {
    return [...(this.parent?.line ?? []), this];
  }

  /** @template {Part} T @param {T} child */
  add(child) {
    this.children.push(child);
    return child;
  }

  /** @param {HookKind} kind @param {unknown} fn @param {number} [timeout] */
  addHook(kind, fn, timeout) {
    require('../../format/validate.js').validateFunction(fn, 'fn');
    const hook = new Part(`${kind} hook`, this, /** @type {Function} */ (fn));
    hook.settings.timeout = timeout;
    hook.isHook = true;
    this.hooks[kind].push(hook);
    return hook;
  }

  /** Says of each child whether `only` lets it run. @param {boolean} picked */
  #picker(picked) {
    const { picks } = this;
    return (/** @type {Part} */ child) => picked && (!picks || child.only || child.picks);
  }

  /** @param {boolean} picked */
  hasWork(picked) {
    const isPicked = this.#picker(picked);
    return !this.pending && this.children.some((child) => child.hasWork(isPicked(child)));
  }

  /** Its children, with those that run at once in one list. */
  #groups() {
    const isSuite = (/** @type {Part} */ part) => Number(part instanceof Suite);
    const ordered = this.rules.likeMocha ? this.children.toSorted((a, b) => isSuite(a) - isSuite(b)) : this.children;
    /** @type {Part[][]} */
    const groups = [];
    for (const child of ordered) {
      const last = groups.at(-1);
      if (child.concurrent && last?.[0].concurrent) last.push(child);
      else groups.push([child]);
    }
    return groups;
  }

  /** @param {boolean} picked */
  async run(picked) {
    const isPicked = this.#picker(picked);
    const runs = this.hasWork(picked) && !this.line.some(({ pending, errors }) => pending || errors.length);
    if (runs) await this.prepare(this.hooks.before);
    for (const group of this.#groups()) {
      const work = async () => {
        for (let child; (child = group.shift());) await child.run(isPicked(child));
      };
      const workers = Array.from({ length: Math.min(group.length, this.rules.width ?? 1) }, work);
      for (const worker of workers) await worker;
    }
    if (runs && this.rules.setupFailsTests) this.errors = [];
    if (runs) await this.cleanUp([this.hooks.after]);
    this.ended = true;
    if (this.errors.length) report.failed(this.label, this.errors[0]);
  }
}

/**
 * Loads a file's tests and runs them.
 * @param {Suite} root
 * @param {() => Promise<unknown>} load Declares them.
 * @param {() => boolean} exits Whether to end the process then, although a test has left a timer or a server.
 */
async function runFile(root, load, exits) {
  watchProcess(!root.rules.likeMocha);
  const file = new Case('the file');
  await file.perform(load, undefined, [], Infinity);
  switchTo(undefined);
  file.ended = true;
  if (file.errors.length) report.failed('the file did not load', file.errors[0]);
  else if (!root.children.length && !root.rules.likeMocha) report.failed('the file', 'it has no tests');
  else await root.run(true);
  if (!file.errors.length && !exits()) return;
  // A rejection that the last test left unhandled is still to be reported.
  await afterLoopTurn();
  lifecycle.announceExit();
  host.exit(lifecycle.state.exitCode ?? 0);
}

module.exports = { Part, SKIPPED, Suite, runFile };
