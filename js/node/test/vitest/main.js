// Runs a file that was written for Vitest. `expect`, `vi` and the environments come from the project's own `vitest`,
// which finds the state of its worker in a global.
const explorer = require('native:explorer');
const { defaultOf, findPackage, importTool, listOf, loadTool, refuse, toolFinder } = require('../project.js');
const { Suite, runFile } = require('../suite.js');
const { declarers } = require('./api.js');
const { configFor } = require('./config.js');
const { VitestLoader } = require('./modules.js');
const { addSnapshotMatchers } = require('./snapshots.js');
const { Tasks } = require('./tasks.js');
const { toolsOf } = require('./tools.js');
const { viObjects } = require('./vi.js');

/** @typedef {import('../suite.js').Part} Part */
/** @typedef {(...names: string[]) => string} Find */

const GLOBALS =
  'suite test describe it chai expect assert expectTypeOf assertType vitest vi beforeAll afterAll beforeEach afterEach ' +
  'onTestFinished onTestFailed';
/** Before Vitest 3, only these were faked by default. */
const OLD_FAKES = [
  'setTimeout',
  'clearTimeout',
  'setInterval',
  'clearInterval',
  'setImmediate',
  'clearImmediate',
  'Date',
];
const FLAGS = ['DEV', 'PROD', 'SSR'];

/** `import.meta.env`. @param {Record<string, string>} env */
const metaEnvOf = (env) =>
  new Proxy(env, {
    get: (_, /** @type {string} */ key) => (FLAGS.includes(key) ? Boolean(env[key]) : env[key]),
    set: (_, /** @type {string} */ key, value) =>
      Reflect.set(env, key, FLAGS.includes(key) ? (value ? '1' : '') : value),
  });

/** The text of `define` is code. @param {Record<string, unknown>} defines @param {object} env */
function applyDefines(defines, env) {
  for (const [name, text] of Object.entries(defines)) {
    const value = typeof text === 'string' ? require('native:host').evaluate(`(${text})`, name) : text;
    const path = name.replace(/^import\.meta\.(?=env\.)/, '').split('.');
    const key = /** @type {string} */ (path.pop());
    if (path[0] === 'import') continue;
    path.reduce((/** @type {any} */ at, step) => (at[step] ??= {}), name.startsWith('import.') ? { env } : globalThis)[
      key
    ] = value;
  }
}

/** @param {string} name @param {object} options @param {VitestLoader} loader @param {Find} find */
async function enterEnvironment(name, options, loader, find) {
  if (name === 'node') return;
  const isBuiltIn = ['jsdom', 'happy-dom', 'edge-runtime'].includes(name);
  const needed = name === 'edge-runtime' ? '@edge-runtime/vm' : isBuiltIn ? name : undefined;
  if (needed && !findPackage(needed, find('vitest'), 'import'))
    throw refuse(
      `The environment '${name}' needs a package that is not installed: run 'npm install --save-dev ${needed}'`,
    );
  const environment = isBuiltIn
    ? (await importTool(find('vitest/runtime', 'vitest/environments'))).builtinEnvironments[name]
    : defaultOf(
        await loader.import(/^[./]/.test(name) ? name : `vitest-environment-${name}`, `${loader.root}/_`, false),
      );
  await environment.setup(globalThis, options);
}

/** @param {Suite} root @param {any} config @param {VitestLoader} loader @param {Record<string, unknown>} provided */
async function runGlobalSetup(root, config, loader, provided) {
  for (const name of listOf(config.test.globalSetup)) {
    const exports = await loader.import(name, `${config.root}/_`, false);
    const provide = (/** @type {string} */ key, /** @type {unknown} */ value) => (provided[key] = value);
    const result = await (exports.setup ?? exports.default)?.({ provide, config: config.test });
    const tearDown = typeof result === 'function' ? result : exports.teardown;
    if (tearDown) root.cleanups.push(() => tearDown());
  }
}

/** @param {Suite} root @param {string} file @param {string} source @param {Find} find */
async function load(root, file, source, find) {
  const { env } = /** @type {any} */ (require('../../lib/process.js'));
  Object.assign(env, {
    VITEST: 'true',
    TEST: 'true',
    VITEST_WORKER_ID: '1',
    VITEST_POOL_ID: '1',
    NODE_ENV: env.NODE_ENV ?? 'test',
  });
  const config = await configFor(file);
  const pragma = (/** @type {string} */ name) =>
    new RegExp(`@(?:vitest|jest)-${name}\\s+(\\{.*\\}|[\\w@./-]+)`).exec(source)?.[1];
  const name = pragma('environment') ?? config.test.environment ?? 'node';
  Object.assign(
    env,
    { MODE: 'test', BASE_URL: config.base ?? '/', DEV: '1', PROD: '', SSR: name === 'node' ? '1' : '' },
    config.env,
  );

  const major = parseInt(loadTool(find('vitest/package.json')).version);
  const settings = {
    testTimeout: 5000,
    hookTimeout: 10_000,
    clearMocks: major >= 5,
    snapshotOptions: {},
    expect: {},
    sequence: {},
    ...config.test,
  };
  settings.fakeTimers = {
    loopLimit: 10_000,
    shouldClearNativeTimers: true,
    ...(major < 3 && { toFake: OLD_FAKES }),
    ...settings.fakeTimers,
  };
  const metaEnv = metaEnvOf(env);
  const providedContext = { ...settings.provide };
  const state = {
    config: settings,
    filepath: file,
    environment: { name },
    ctx: { pool: 'threads' },
    providedContext,
    metaEnv,
  };
  Object.defineProperty(globalThis, '__vitest_worker__', { value: state, configurable: true, writable: true });
  applyDefines(config.define ?? {}, metaEnv);

  const loader = new VitestLoader(config);
  loader.meta = { env: metaEnv };
  await runGlobalSetup(root, config, loader, providedContext);
  const options = pragma('environment-options');
  const environmentOptions = {
    ...settings.environmentOptions,
    ...(options && { [name.replace('happy-dom', 'happyDOM')]: JSON.parse(options) }),
  };
  await enterEnvironment(name, environmentOptions, loader, find);
  const tools = toolsOf(find, major);
  tools.setSafeTimers();

  const real = await importTool(find('vitest'));
  const { vi, chai } = real;
  Object.assign(chai.config, settings.chaiConfig);
  const tasks = new Tasks(file, real.createExpect);
  Object.defineProperty(globalThis, Symbol.for('expect-global'), { value: tasks.expect });
  const snapshots = addSnapshotMatchers(chai, file, settings.snapshotFormat, tools, tasks);
  const { api, collect } = declarers(root, tools, Boolean(settings.sequence.concurrent));
  /** @param {boolean} onlyOnFailure */
  const onEnd = (onlyOnFailure) => (/** @type {Function} */ fn) => {
    if (!tasks.current || tasks.current.ended) throw new Error('This hook can only be called inside a test');
    tasks.whenFinished(tasks.current, fn, onlyOnFailure);
  };
  loader.mockerFor = viObjects(vi, loader, find, tools);
  loader.api = { ...real, ...api, expect: tasks.expect, onTestFinished: onEnd(false), onTestFailed: onEnd(true) };
  if (settings.globals)
    for (const key of GLOBALS.split(' ')) Reflect.set(globalThis, key, Reflect.get(loader.api, key));

  root.settings.retries = settings.retry?.count ?? settings.retry;
  Object.defineProperty(root.rules, 'timeout', { get: () => settings.testTimeout });
  Object.defineProperty(root.rules, 'hookTimeout', { get: () => settings.hookTimeout });
  Object.assign(root.rules, {
    width: settings.maxConcurrency ?? 5,
    reversesAfterHooks: settings.sequence.hooks !== 'list',
    callFor: (/** @type {Part} */ runner, /** @type {Part} */ part) => [tasks.callFor(runner, part), undefined, []],
    afterBody: (/** @type {Part} */ test) => tasks.check(test),
    /** @param {Part} test */
    beforeTry(test) {
      if (settings.restoreMocks) vi.restoreAllMocks();
      if (settings.mockReset) vi.resetAllMocks();
      if (settings.clearMocks) vi.clearAllMocks();
      if (settings.unstubEnvs) vi.unstubAllEnvs();
      if (settings.unstubGlobals) vi.unstubAllGlobals();
      snapshots.forget(test);
      tasks.begin(test);
    },
  });

  const fromRoot = (/** @type {string} */ request) => loader.import(request, `${config.root}/_`, false);
  for (const path of listOf(settings.snapshotSerializers))
    tasks.expect.addSnapshotSerializer((await fromRoot(path)).default);
  for (const path of listOf(settings.setupFiles)) await fromRoot(path);
  await loader.loadAsync(file, file);
  await collect(root);
  if (explorer.asyncMocks) {
    const { LONG_WAIT, lengthenWaits } = require('../async-mocks.js');
    lengthenWaits(require('../../modules/commonjs.js').Module._cache);
    settings.expect.poll = { timeout: LONG_WAIT, ...settings.expect.poll };
  }
}

/** @param {string} file @param {string} source */
function run(file, source) {
  const find = toolFinder(file, 'vitest', ['vitest'], 'import');
  find('vitest');
  const root = new Suite('', undefined, undefined, {
    timeout: 0,
    callFor: (_, { fn }) => [/** @type {Function} */ (fn), undefined, []],
  });
  void runFile(
    root,
    () => load(root, file, source, find),
    () => true,
  );
}

module.exports = { run };
