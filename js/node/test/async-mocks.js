// `--async-mocks`: the promise that a mock returns may settle later, as the request that it stands for would.
const explorer = require('native:explorer');
const host = require('native:host');
const schedule = require('native:schedule');
const { withoutOurFrames } = require('../../format/stack.js');

/** A runner's own frames come first, and there are many. */
const MAX_FRAMES = 30;
/** A library's wait gives up after a second, which one late mock may take. It gets this long instead. */
const [USUAL_WAIT, LONG_WAIT] = [1000, 10_000];

/** @type {WeakSet<object>} */
const wrappers = new WeakSet();

/** The first frame of the project's own code. */
function caller() {
  const settings = /** @type {any} */ (Error);
  const { stackTraceLimit } = settings;
  settings.stackTraceLimit = MAX_FRAMES;
  const frames = withoutOurFrames(`${new Error().stack}`).split('\n').slice(1);
  settings.stackTraceLimit = stackTraceLimit;
  const place = frames
    .find((frame) => !frame.includes('/node_modules/'))
    ?.match(/(?:file:\/\/)?(\/[^()]*:\d+):\d+\)?$/)?.[1];
  return place?.replace(`${require('native:process').cwd()}/`, '');
}

/** What a mock's call returns, in place of `result`. The ordinary order leaves it alone. @param {any} result */
function perhapsLate(result) {
  if (!explorer.asyncMocks || host.promiseState(result) < 0 || !explorer.choose(2)) return result;
  const place = caller();
  explorer.explain(`the promise of the mock that was called${place ? ` at ${place}` : ''} settled late`);
  result.then(undefined, () => {});
  return new result.constructor((/** @type {Function} */ resolve) => schedule.asFromMock(() => resolve(result)));
}

/** @param {any} implementation */
function delayed(implementation) {
  if (typeof implementation !== 'function' || wrappers.has(implementation)) return implementation;
  const wrapper = new Proxy(implementation, { apply: (fn, self, args) => perhapsLate(Reflect.apply(fn, self, args)) });
  wrappers.add(wrapper);
  return wrapper;
}

/** Jest and Vitest give a mock every implementation and value through these methods. @template T @param {T} mock */
function delayResults(mock) {
  if (typeof mock !== 'function' || wrappers.has(mock)) return mock;
  wrappers.add(mock);
  for (const name of ['mockImplementation', 'mockImplementationOnce', 'withImplementation']) {
    const set = Reflect.get(mock, name);
    if (set)
      Reflect.set(mock, name, (/** @type {unknown} */ fn, /** @type {unknown[]} */ ...rest) =>
        set(delayed(fn), ...rest),
      );
  }
  return mock;
}

/** For Testing Library's `waitFor` and `findBy`. @param {Record<string, {exports: any} | undefined>} modules By their files. */
function lengthenWaits(modules) {
  for (const [file, module] of Object.entries(modules)) {
    const library = file.endsWith('/@testing-library/dom/dist/config.js') && module?.exports;
    if (library && library.getConfig().asyncUtilTimeout === USUAL_WAIT)
      library.configure({ asyncUtilTimeout: LONG_WAIT });
  }
}

module.exports = { LONG_WAIT, delayResults, delayed, lengthenWaits, perhapsLate };
