// The fixtures of `test.extend`. A function gets those that its first parameter names.
const { tokenizeCommonJs } = require('native:tokens');
const { Syntax } = require('../loader/syntax.js');

/** @typedef {Record<string, {value: unknown, auto?: boolean, scope?: string, shared?: Promise<unknown>}>} Fixtures */

/** @param {Record<string, any>} given @returns {Fixtures} */
function parseFixtures(given) {
  if (typeof given !== 'object') throw require('../../../format/errors.js').unsupported('test.extend with a name');
  const hasOptions = (/** @type {any} */ value) =>
    Array.isArray(value) && ['auto', 'injected', 'scope'].some((key) => key in Object(value[1]));
  return Object.fromEntries(
    Object.entries(given).map(([name, value]) => [
      name,
      hasOptions(value) ? { ...value[1], value: value[0] } : { value },
    ]),
  );
}

/** The keys that a function takes from one of its parameters. @param {Function} fn @param {number} position */
function keysTakenBy(fn, position) {
  const text = Function.prototype.toString.call(fn);
  const isMethod = /^(?:async\s+)?(?!function\b|async\b)[\w$]+\s*\(/.test(text);
  const source = `async function* _() {(${isMethod ? `{${text}}` : text})}`;
  const syntax = new Syntax(source, tokenizeCommonJs(source));
  let at = syntax.words.findIndex((word, index) => index > 7 && (word === '(' || word === '=>')) + 1;
  if (syntax.at(at - 1) !== '(') return [];
  while (position--) at = syntax.afterExpression(at) + 1;
  if (syntax.at(at) !== '{') return [];
  return syntax.words.filter((_, index) => syntax.parent[index] === at && /^[{,]$/.test(syntax.at(index - 1)));
}

/**
 * Runs a fixture's function up to its call of `use`, and leaves the rest to a cleanup.
 * @param {Function} fn @param {object} context @param {Function[]} cleanups
 */
const start = (fn, context, cleanups) =>
  new Promise((resolve, reject) => {
    const use = (/** @type {unknown} */ value) =>
      new Promise((release) => {
        cleanups.push(() => (release(undefined), finished));
        resolve({ value });
      });
    const finished = Promise.resolve().then(() => fn(context, use));
    finished.then(() => reject(new Error('A fixture returned without calling use()')), reject);
  });

/**
 * Puts into a test's context the fixtures that `fn` asks for, and those that they ask for.
 * @param {Fixtures} fixtures
 * @param {Function} fn
 * @param {number} position Of the context among its parameters.
 * @param {Record<string, unknown>} context
 * @param {import('../suite.js').Part} test
 */
async function provide(fixtures, fn, position, context, test) {
  /** @param {string} name @param {string[]} path */
  async function need(name, path) {
    if (!Object.hasOwn(fixtures, name) || Object.hasOwn(context, name)) return;
    if (path.includes(name)) throw new Error(`Circular fixture dependency: ${[...path, name].join(' -> ')}`);
    const fixture = fixtures[name];
    const { value, scope = 'test' } = fixture;
    if (typeof value !== 'function') return void (context[name] = value);
    for (const other of keysTakenBy(value, 0)) await need(other, [...path, name]);
    const made =
      scope === 'test'
        ? start(value, context, test.cleanups)
        : (fixture.shared ??= start(value, context, test.parent?.line[0].cleanups ?? []));
    context[name] = (await made).value;
  }
  const always = Object.keys(fixtures).filter(
    (name) => fixtures[name].auto || typeof fixtures[name].value !== 'function',
  );
  for (const name of [...always, ...keysTakenBy(fn, position)]) await need(name, []);
}

module.exports = { parseFixtures, provide };
