// The `jest` object. Each file has its own, as a module's name is relative to the file.

/** @typedef {InstanceType<typeof import('./modules.js').JestLoader>} JestLoader */

const MOCKER_CALLS = ['fn', 'spyOn', 'replaceProperty', 'isMockFunction'];
const TIMER_CALLS = (
  'advanceTimersByTime advanceTimersByTimeAsync advanceTimersToNextFrame advanceTimersToNextTimer ' +
  'advanceTimersToNextTimerAsync clearAllTimers getRealSystemTime getTimerCount now runAllImmediates runAllTicks ' +
  'runAllTimers runAllTimersAsync runOnlyPendingTimers runOnlyPendingTimersAsync setSystemTime setTimerTickMode'
).split(' ');

/** What is the same in every file. @param {any} environment @param {any} config @param {import('../suite.js').Suite} root */
function sharedCalls(environment, config, root) {
  const { moduleMocker } = environment;
  /** @type {any} */
  let timers;
  /** @type {Record<string, Function>} */
  const values = {
    mocked: (/** @type {unknown} */ value) => value,
    getSeed: () => 0,
    isEnvironmentTornDown: () => false,
  };
  for (const name of MOCKER_CALLS) if (moduleMocker[name]) values[name] = moduleMocker[name].bind(moduleMocker);
  for (const name of TIMER_CALLS) {
    values[name] = (/** @type {unknown[]} */ ...args) => {
      const clock = timers ?? environment.fakeTimersModern;
      if (!clock[name]) throw new TypeError(`jest.${name}() is not available with these fake timers`);
      return clock[name](...args);
    };
  }
  /** Each of these returns the object. @type {Record<string, Function>} */
  const chained = {
    clearAllMocks: () => moduleMocker.clearAllMocks(),
    resetAllMocks: () => moduleMocker.resetAllMocks(),
    restoreAllMocks: () => moduleMocker.restoreAllMocks(),
    setTimeout: (/** @type {number} */ timeout) => (root.settings.timeout = timeout),
    retryTimes: (/** @type {number} */ retries) => (root.settings.retries = retries),
    useRealTimers: () => timers?.useRealTimers(),
    /** Jest 27 takes a word. @param {any} [given] */
    useFakeTimers(given = config.timers) {
      const options = { ...config.fakeTimers, ...(typeof given === 'object' && given) };
      const next =
        given === 'legacy' || options.legacyFakeTimers ? environment.fakeTimers : environment.fakeTimersModern;
      if (next !== timers) timers?.useRealTimers();
      (timers = next).useFakeTimers(options);
    },
  };
  return { values, chained };
}

/** @param {JestLoader} loader @param {string} from */
function moduleCalls(loader, from) {
  /** @param {string} request @param {() => unknown} [factory] @param {{virtual?: boolean}} [options] */
  const mock = (request, factory, options) => {
    const id = loader.idOf(request, from, options?.virtual);
    loader.wanted.set(id, true);
    if (factory) loader.factories.set(id, factory);
    return id;
  };
  const unmock = (/** @type {string} */ request) => loader.wanted.set(loader.idOf(request, from), false);
  const generate = (/** @type {string} */ request) => loader.generate(request, from);
  const values = {
    requireActual: (/** @type {string} */ request) => loader.load(loader.resolve(request, from), from),
    requireMock: (/** @type {string} */ request) => loader.requireMock(request, from),
    createMockFromModule: generate,
    genMockFromModule: generate,
    /** @param {() => Promise<unknown>} fn */
    async isolateModulesAsync(fn) {
      const restore = loader.isolate();
      try {
        await fn();
      } finally {
        restore();
      }
    },
  };
  const chained = {
    mock,
    doMock: mock,
    unmock,
    dontMock: unmock,
    deepUnmock: unmock,
    unstable_unmockModule: unmock,
    unstable_mockModule: (/** @type {Parameters<typeof mock>} */ ...args) => loader.asyncFactories.add(mock(...args)),
    setMock: (/** @type {string} */ request, /** @type {unknown} */ value) => mock(request, () => value),
    enableAutomock: () => (loader.automock = true),
    disableAutomock: () => (loader.automock = false),
    resetModules: () => loader.reset(),
    onGenerateMock: (/** @type {any} */ callback) => loader.onGenerate.push(callback),
    /** @param {() => unknown} fn */
    isolateModules(fn) {
      const restore = loader.isolate();
      try {
        fn();
      } finally {
        restore();
      }
    },
  };
  return { values, chained };
}

/** Returns what gives a file its `jest`. @param {JestLoader} loader @param {any} environment @param {import('../suite.js').Suite} root */
function jestObjects(loader, environment, root) {
  const shared = sharedCalls(environment, loader.config, root);
  /** @type {Map<string, any>} */
  const made = new Map();
  return (/** @type {string} */ file) => {
    if (made.has(file)) return made.get(file);
    const own = moduleCalls(loader, file);
    /** @type {Record<string, Function>} */
    const jest = { ...shared.values, ...own.values };
    for (const [name, call] of Object.entries({ ...shared.chained, ...own.chained })) {
      jest[name] = (/** @type {unknown[]} */ ...args) => {
        Reflect.apply(call, undefined, args);
        return jest;
      };
    }
    made.set(file, jest);
    return jest;
  };
}

module.exports = { jestObjects };
