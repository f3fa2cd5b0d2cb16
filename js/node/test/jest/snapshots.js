// Jest's snapshot matchers.
const { Snapshots } = require('../snapshots.js');

const PLUGINS = ['ReactTestComponent', 'ReactElement', 'DOMElement', 'DOMCollection', 'Immutable'];

const mockSerializer = {
  test: (/** @type {any} */ value) => Boolean(value?._isMockFunction),
  /** @param {any} mock @param {any} config @param {string} indentation @param {number} depth @param {unknown[]} refs @param {Function} print */
  serialize(mock, config, indentation, depth, refs, print) {
    const name = mock.getMockName();
    const head = `[MockFunction${name === 'jest.fn()' ? '' : ` ${name}`}]`;
    if (!mock.mock.calls.length) return head;
    const inner = indentation + config.indent;
    const field = (/** @type {string} */ key) =>
      `${inner}"${key}": ${print(mock.mock[key], config, inner, depth, refs)},\n`;
    return `${head} {\n${field('calls')}${field('results')}${indentation}}`;
  },
};

/** The message of what a function throws, or of a rejection. @param {any} received @param {string} promise @param {number} major */
function thrownMessage(received, promise, major) {
  let error = received;
  if (!promise) {
    try {
      received();
      return undefined;
    } catch (thrown) {
      error = thrown;
    }
  }
  let message = error?.message;
  for (; major >= 30 && error?.cause !== undefined; error = error.cause)
    message += `\nCause: ${error.cause?.message ?? error.cause}`;
  return message;
}

/**
 * @param {any} expect
 * @param {string} file
 * @param {any} config
 * @param {(name: string) => any} tool
 * @param {() => import('../suite.js').Part | undefined} currentTest
 */
function addSnapshotMatchers(expect, file, config, tool, currentTest) {
  /** @type {object[]} */
  const added = [];
  const major = () => parseInt(tool('expect/package.json').version);
  const snapshots = new Snapshots(file, {
    runner: 'jest',
    key: (names, hint) => names.join(' ') + (hint ? `: ${hint}` : ''),
    format(value) {
      const { format, plugins: known } = tool('pretty-format');
      const plugins = [...added, ...PLUGINS.map((name) => known[name]), mockSerializer, known.AsymmetricMatcher];
      const defaults = major() >= 29 && { escapeString: false, printBasicPrototype: false };
      return format(value, {
        escapeRegex: true,
        printFunctionName: false,
        plugins,
        ...defaults,
        ...config.snapshotFormat,
      });
    },
    fits(received, properties) {
      const { assertionCalls } = expect.getState();
      try {
        expect(received).toMatchObject(properties);
        return true;
      } catch {
        return false;
      } finally {
        expect.setState({ assertionCalls });
      }
    },
  });
  /** @param {boolean} isInline @param {boolean} ofError */
  const matcher = (isInline, ofError) =>
    /** @this {any} @param {unknown} received @param {unknown[]} args */
    function (received, ...args) {
      if (this.isNot) throw new Error('Snapshot matchers cannot be used with not');
      const value = ofError ? thrownMessage(received, this.promise, major()) : received;
      const problem =
        ofError && value === undefined
          ? 'Received function did not throw'
          : snapshots.check(currentTest(), value, args, isInline);
      return { pass: !problem, message: () => problem };
    };
  expect.extend({
    toMatchSnapshot: matcher(false, false),
    toMatchInlineSnapshot: matcher(true, false),
    toThrowErrorMatchingSnapshot: matcher(false, true),
    toThrowErrorMatchingInlineSnapshot: matcher(true, true),
  });
  expect.addSnapshotSerializer = (/** @type {object} */ plugin) => void added.unshift(plugin);
  return snapshots;
}

module.exports = { addSnapshotMatchers };
