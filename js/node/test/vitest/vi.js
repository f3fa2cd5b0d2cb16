// What `vi` has for modules. The rest of it is Vitest's own. Each file has its own, as a module's name is relative to
// the file.
const explorer = require('native:explorer');
const timers = require('native:node_timers');
const { findPackage, loadTool } = require('../project.js');

/** @typedef {InstanceType<typeof import('./modules.js').VitestLoader>} VitestLoader */
/** @typedef {(...names: string[]) => string} Find */

/** Returns what turns every function in an object into a mock. @param {any} vi @param {Find} find @param {(settings: object) => unknown} createMockInstance */
function automocker(vi, find, createMockInstance) {
  return (/** @type {object} */ object, /** @type {boolean | undefined} */ spy) => {
    const path = findPackage('@vitest/mocker', find('vitest'), 'import');
    // It became a package of its own in Vitest 2.1.
    if (!path) {
      const { mocker } = new (loadTool(find('vitest/execute')).VitestExecutor)({ root: '/' });
      return Object.assign(mocker, { spyModule: vi }).mockObject(object);
    }
    const options = {
      type: spy ? 'autospy' : 'automock',
      globalConstructors: { Object, Function, RegExp, Array, Map },
      spyOn: vi.spyOn,
      createMockInstance,
    };
    return loadTool(path).mockObject(options, object);
  };
}

/** Returns what gives a file its `vi`. @param {any} vi @param {VitestLoader} loader @param {Find} find @param {import('./tools.js').Tools} tools */
function viObjects(vi, loader, find, tools) {
  let adapt = (/** @type {unknown} */ mock) => mock;
  if (explorer.asyncMocks) {
    const { LONG_WAIT, delayResults, delayed } = require('../async-mocks.js');
    const { fn, spyOn } = vi;
    vi.fn = (/** @type {unknown} */ implementation) => delayResults(fn(delayed(implementation)));
    vi.spyOn = (/** @type {unknown[]} */ ...args) => delayResults(spyOn(...args));
    adapt = delayResults;
    for (const name of ['waitFor', 'waitUntil']) {
      const wait = vi[name];
      vi[name] = (/** @type {Function} */ callback, /** @type {number | object} */ options = {}) =>
        wait(callback, typeof options === 'number' ? options : { timeout: LONG_WAIT, ...options });
    }
  }
  loader.automock = automocker(vi, find, (settings) => adapt(tools.createMockInstance(settings)));
  Object.assign(vi, {
    mockObject: (/** @type {unknown} */ value, /** @type {any} */ options) =>
      Reflect.get(loader.automock({ value }, options?.spy), 'value'),
    resetModules() {
      loader.cache = Object.create(null);
      return this;
    },
    async dynamicImportSettled() {
      do {
        await Promise.allSettled(loader.pending);
        await new Promise((resolve) => timers.setImmediate(resolve));
      } while (loader.pending.size);
    },
  });

  return (/** @type {string} */ from) => {
    const unmock = (/** @type {string} */ request) => void loader.mocks.delete(loader.idOf(request, from));
    /** @param {string} request @param {Function | {spy?: boolean}} [how] */
    const mock = (request, how) => {
      if (typeof request !== 'string')
        throw require('../../../format/errors.js').invalidArgType('path', 'string', request);
      loader.mocks.set(loader.idOf(request, from), { request, from, how });
      return { [/** @type {any} */ (Symbol).dispose]: () => unmock(request) };
    };
    return {
      ...vi,
      mock,
      doMock: mock,
      unmock,
      doUnmock: unmock,
      importActual: async (/** @type {string} */ request) => loader.actual(loader.resolve(request, from), from),
      importMock: async (/** @type {string} */ request) => {
        const id = loader.idOf(request, from);
        return loader.mocks.has(id) ? loader.import(request, from, false) : loader.make({ request, from }, id, from);
      },
    };
  };
}

module.exports = { viObjects };
