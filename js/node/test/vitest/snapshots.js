// Vitest's snapshot matchers, in place of those that would write.
const host = require('native:host');
const { folderOf } = require('../../modules/packages.js');
const { within } = require('../../modules/urls.js');
const { isFile } = require('../project.js');
const { Snapshots, tidy } = require('../snapshots.js');

/** @param {any} received @param {unknown} promise */
function thrownBy(received, promise) {
  if (promise && typeof received !== 'function') return received;
  try {
    received();
  } catch (error) {
    return error;
  }
  throw new Error("snapshot function didn't throw");
}

/**
 * @param {any} chai
 * @param {string} file
 * @param {object | undefined} options For pretty-format.
 * @param {import('./tools.js').Tools} tools
 * @param {InstanceType<typeof import('./tasks.js').Tasks>} tasks
 */
function addSnapshotMatchers(chai, file, options, tools, tasks) {
  const { flag, addMethod } = chai.util;
  const format = (/** @type {unknown} */ value) =>
    tools.serialize(value, {
      ...{ escapeRegex: true, escapeString: false, printFunctionName: false, printBasicPrototype: false },
      ...options,
    });
  const snapshots = new Snapshots(file, {
    runner: 'vitest',
    key: (names, hint) => [...names, ...(hint ? [hint] : [])].join(' > '),
    format,
    fits(received, properties) {
      try {
        chai.expect(received).toMatchObject(properties);
        return true;
      } catch {
        return false;
      }
    },
  });
  /** @param {string} name @param {(received: any, args: any[], assertion: object) => string | undefined} check */
  const add = (name, check) =>
    addMethod(
      chai.Assertion.prototype,
      name,
      /** @this {object} @param {unknown[]} args */ function (...args) {
        if (flag(this, 'negate')) throw new Error(`${name} cannot be used with "not"`);
        const problem = check(flag(this, 'object'), args, this);
        if (problem) throw new Error(problem);
      },
    );
  for (const [name, isInline] of /** @type {const} */ ([
    ['Snapshot', false],
    ['InlineSnapshot', true],
  ])) {
    /** @type {Parameters<typeof add>[1]} */
    const check = (received, args, assertion) =>
      snapshots.check(tasks.testOf(flag(assertion, 'vitest-test')), received, args, isInline);
    add(`toMatch${name}`, check);
    add(`toThrowErrorMatching${name}`, (received, args, assertion) =>
      check(thrownBy(received, flag(assertion, 'promise')), args, assertion),
    );
    if (!isInline) add('matchSnapshot', check);
  }
  add('toMatchFileSnapshot', (received, [name]) => {
    const path = within(folderOf(file), name);
    if (!isFile(path)) return `${path} has not been recorded, and phased writes no snapshots. Run vitest first`;
    const actual = tidy(typeof received === 'string' ? received : format(received));
    return actual === tidy(host.readText(path)) ? undefined : `The value differs from ${path}\n\nReceived:\n${actual}`;
  });
  return snapshots;
}

module.exports = { addSnapshotMatchers };
