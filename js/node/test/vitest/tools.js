// The parts of the project's Vitest that `vitest` does not export. Up to Vitest 4 they are packages of their own, and
// later they are bundled.
const host = require('native:host');
const { folderOf } = require('../../modules/packages.js');
const { loadTool, refuse } = require('../project.js');

/** @typedef {(...names: string[]) => string} Find */
/**
 * @typedef {object} Tools
 * @property {() => void} setSafeTimers Notes the real timers, for `vi.waitFor` and the like.
 * @property {(specifier: string, value: unknown) => string} format For a `%s` in a title.
 * @property {(value: unknown) => string} display For a `$name` in a title.
 * @property {(value: unknown, options: object) => string} serialize For a snapshot.
 * @property {(settings: object) => unknown} createMockInstance
 */

/** How much of a value a title shows. */
const TITLE_OPTIONS = { truncate: 40 };

/** @param {Find} find @returns {Tools} */
function packagedTools(find) {
  const tool = (/** @type {string[]} */ ...names) => loadTool(find(...names));
  const display = () => tool('@vitest/utils/display', '@vitest/utils');
  return {
    setSafeTimers: () => tool('@vitest/utils/timers', '@vitest/utils').setSafeTimers(),
    format: (specifier, value) => display().format(specifier, value),
    display: (value) => display().objDisplay(value),
    serialize: (value, options) =>
      tool('@vitest/pretty-format', 'pretty-format').format(value, {
        plugins: tool('@vitest/snapshot').getSerializers(),
        ...options,
      }),
    createMockInstance: (settings) => tool('@vitest/spy').createMockInstance(settings),
  };
}

/** No entry exports the list of serializers, so it comes from the chunk that has it. @param {string} entry */
function serializersBehind(entry) {
  const chunk = /'\.(\/chunks\/plugins\.[^']+)'/.exec(host.readText(entry))?.[1];
  const exports = chunk ? Object.values(loadTool(folderOf(entry) + chunk)) : [];
  const get = exports.find(({ name }) => name === 'getSerializers');
  if (!get) throw refuse('Snapshots are not supported with this version of Vitest');
  return get();
}

/** @param {Find} find @returns {Tools} */
function bundledTools(find) {
  const entry = find('vitest/internal/browser');
  const { SpyModule, format, inspect, setSafeTimers, stringify } = loadTool(entry);
  const { truncate } = TITLE_OPTIONS;
  const shorten = (/** @type {string} */ text) => (text.length > truncate ? `${text.slice(0, truncate - 1)}…` : text);
  return {
    setSafeTimers,
    format: (specifier, value) => format([specifier, value], TITLE_OPTIONS),
    display: (value) => (typeof value === 'string' ? shorten(value) : inspect(value, TITLE_OPTIONS)),
    serialize: (value, options) =>
      stringify(value, Infinity, { maxLength: Infinity, plugins: serializersBehind(entry), ...options }),
    createMockInstance: SpyModule.createMockInstance,
  };
}

/** @param {Find} find @param {number} major */
const toolsOf = (find, major) => (major < 5 ? packagedTools(find) : bundledTools(find));

module.exports = { toolsOf };
