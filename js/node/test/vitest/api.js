// Vitest's `describe`, `test` and hooks.
const { defineLazily } = require('../../../host/lazy.js');
const { Part, Suite } = require('../suite.js');
const { rowsOf, titleOf } = require('./tables.js');

/** @typedef {import('./fixtures.js').Fixtures} Fixtures */
/** @typedef {import('./tools.js').Tools} Tools */
/** @typedef {Record<string, any>} Options The words of a chain, such as `skip`, and what a call adds. */
/** @typedef {(name: string, options: Options, fn?: Function) => void} Declare */

const MODIFIERS = ['skip', 'only', 'todo', 'concurrent', 'sequential', 'fails', 'shuffle'];

/** The options of each test and suite. @type {WeakMap<Part, Options>} */
const optionsOf = new WeakMap();

/** @param {any} title */
const nameOf = (title) => (typeof title === 'function' ? title.name || '<anonymous>' : String(title));

/** The function may come before or after a timeout or options. @param {any[]} args @returns {[Options, Function | undefined]} */
function split(args) {
  const given = args.find((each) => each !== undefined && typeof each !== 'function');
  return [
    typeof given === 'number' ? { timeout: given } : { ...given },
    args.find((each) => typeof each === 'function'),
  ];
}

/** @param {Declare} declare @param {Tools} tools @param {Options} preset @returns {any} */
function chain(declare, tools, preset) {
  const more = (/** @type {Options} */ options) => chain(declare, tools, { ...preset, ...options });
  /** @param {unknown} title @param {unknown[]} args */
  const api = (title, ...args) => {
    const [options, fn] = split(args);
    declare(nameOf(title), { ...preset, ...options }, fn);
  };
  /** `each` spreads a row, and `for` passes it whole, before the context. @param {boolean} spreads */
  const table =
    (spreads) =>
    (/** @type {unknown} */ given, /** @type {unknown[]} */ ...values) =>
    (/** @type {unknown} */ title, /** @type {unknown[]} */ ...args) => {
      const rows = rowsOf(given, values);
      const [options, fn] = split(args);
      const areLists = rows.every(Array.isArray);
      rows.forEach((row, index) => {
        const name = titleOf(nameOf(title), Array.isArray(row) ? row : [row], index, tools);
        const call = (/** @type {unknown} */ context) =>
          spreads ? fn?.(...(areLists ? /** @type {unknown[]} */ (row) : [row])) : fn?.(row, context);
        declare(name, { ...preset, ...options, asker: spreads ? undefined : fn }, fn && call);
      });
    };
  defineLazily(api, Object.fromEntries(MODIFIERS.map((word) => [word, () => more({ [word]: true })])));
  return Object.assign(api, {
    each: table(true),
    for: table(false),
    skipIf: (/** @type {unknown} */ condition) => (condition ? more({ skip: true }) : api),
    runIf: (/** @type {unknown} */ condition) => (condition ? api : more({ skip: true })),
    extend: (/** @type {object} */ fixtures) =>
      Object.assign(
        more({ fixtures: { ...preset.fixtures, ...require('./fixtures.js').parseFixtures(fixtures) } }),
        preset.members,
      ),
  });
}

/** @param {Suite} root @param {Tools} tools @param {boolean} isConcurrent The config's default. */
function declarers(root, tools, isConcurrent) {
  /** @type {Suite | undefined} */
  let building = root;
  const current = () => {
    if (!building) throw new Error('Tests, suites and hooks cannot be declared once the tests have begun');
    return building;
  };
  root.concurrent = isConcurrent;

  /** @param {typeof Part} Kind @returns {Declare} */
  const declarer = (Kind) => (name, options, fn) => {
    const { skip, only, todo, fails, concurrent = current().concurrent, sequential, timeout, retry, repeats } = options;
    const part = Object.assign(new Kind(name, current(), fn), {
      pending: Boolean(skip),
      only: Boolean(only),
      todo: Boolean(todo || (!fn && !skip)),
      fails: Boolean(fails),
      concurrent: concurrent && !sequential,
      settings: { timeout, retries: retry?.count ?? retry, repeats },
    });
    if (part.todo && Kind === Suite) part.pending = true;
    optionsOf.set(current().add(part), options);
  };
  /** @param {import('../suite.js').HookKind} kind */
  const hook = (kind) => (/** @type {unknown} */ fn, /** @type {number} */ timeout) =>
    current().addHook(kind, fn, timeout);
  const lacking = (/** @type {string} */ name) => () => {
    throw require('../../../format/errors.js').unsupported(`Vitest's ${name}`);
  };

  const describe = chain(declarer(Suite), tools, {});
  const members = {
    describe,
    suite: describe,
    beforeAll: hook('before'),
    afterAll: hook('after'),
    beforeEach: hook('beforeEach'),
    afterEach: hook('afterEach'),
    aroundAll: lacking('aroundAll'),
    aroundEach: lacking('aroundEach'),
  };
  const onTest = { ...members, scoped: lacking('test.scoped'), override: lacking('test.override') };
  const test = Object.assign(chain(declarer(Part), tools, { members: onTest }), onTest);

  /** A suite's function runs only once the whole file has, and may await. @param {Suite} suite */
  async function collect(suite) {
    building = suite;
    await suite.fn?.call(undefined, test);
    for (const child of suite.children) if (child instanceof Suite) await collect(child);
    building = undefined;
  }
  return { api: { ...members, test, it: test, bench: lacking('bench') }, collect };
}

module.exports = { declarers, optionsOf };
