// Runs a file that was written for Jest. `expect`, the mock functions and the fake timers are the project's own.
const explorer = require('native:explorer');
const { scopeOf } = require('../../modules/packages.js');
const { mainRealm } = require('../../vm/contexts.js');
const { currentOwner } = require('../case.js');
const { defaultOf, findPackage, listOf, loadTool, toolFinder } = require('../project.js');
const { Part, Suite, runFile } = require('../suite.js');
const { configFor } = require('./config.js');
const { createEnvironment } = require('./environment.js');
const { declarers } = require('./globals.js');
const { JestLoader, ToolLoader } = require('./modules.js');
const { jestObjects } = require('./object.js');
const { addSnapshotMatchers } = require('./snapshots.js');

/** The hooks of a test share its `this`. @type {WeakMap<Part, object>} */
const contexts = new WeakMap();

/** Whether Jest would load it as an ES module, which it does only with a flag. @param {string} file @param {string} source @param {any} config */
function isEsm(file, source, config) {
  if (/\.m[jt]s$/.test(file) || listOf(config.extensionsToTreatAsEsm).some((name) => file.endsWith(name))) return true;
  return (
    /^(?:(?:const|let|var) .*= )?await\b/m.test(source) ||
    (scopeOf(file)?.type === 'module' && source.includes('unstable_mockModule'))
  );
}

/** @param {any} moduleMocker */
function delayMocks(moduleMocker) {
  const { delayResults } = require('../async-mocks.js');
  // Every mock function, of whatever origin, is made here.
  const make = moduleMocker._makeComponent.bind(moduleMocker);
  moduleMocker._makeComponent = (/** @type {unknown[]} */ ...args) => delayResults(make(...args));
}

/** @param {Suite} root @param {any} config */
async function runGlobalSetup(root, config) {
  const [setUp, tearDown] = [config.globalSetup, config.globalTeardown].map(
    (name) => name && defaultOf(loadTool(findPackage(name, `${config.rootDir}/_`) ?? name)),
  );
  await setUp?.(config, config);
  if (tearDown) root.cleanups.push(() => tearDown(config, config));
}

/** @param {Suite} root @param {string} file @param {string} source @param {(...names: string[]) => string} find */
async function load(root, file, source, find) {
  const { env } = /** @type {any} */ (require('../../lib/process.js'));
  env.NODE_ENV ??= 'test';
  env.JEST_WORKER_ID = '1';
  const config = { ...(await configFor(file, find)), find };
  await runGlobalSetup(root, config);
  const { environment, realm } = await createEnvironment(file, source, config, find);
  if (explorer.asyncMocks) delayMocks(environment.moduleMocker);

  const tools = realm === mainRealm ? undefined : new ToolLoader(realm);
  const tool = (/** @type {string} */ name) => (tools ? tools.load(find(name), file) : loadTool(find(name)));
  const expect = defaultOf(tool('expect'));
  /** @type {Part | undefined} */
  let latest;
  const snapshots = addSnapshotMatchers(expect, file, config, tool, () => {
    const owner = currentOwner();
    return owner instanceof Part && owner.concurrent ? owner : latest;
  });
  const { globals, close } = declarers(root, () => tool('jest-each').bind);
  const loader = new JestLoader(config, environment, realm, isEsm(file, source, config));
  loader.mockerFor = jestObjects(loader, environment, root);
  loader.globals = { ...globals, expect };
  const jest = loader.mockerFor(file);

  Object.assign(root.rules, {
    timeout: config.testTimeout ?? 5000,
    width: config.maxConcurrency ?? 5,
    /** @param {Part} test */
    beforeTry(test) {
      contexts.set((latest = test), {});
      snapshots.forget(test);
      expect.extractExpectedAssertionsErrors();
      expect.setState({ currentTestName: test.names.join(' '), testPath: file });
      if (config.resetModules) jest.resetModules();
      if (config.clearMocks) jest.clearAllMocks();
      if (config.resetMocks) jest.resetAllMocks();
      if (config.restoreMocks) jest.restoreAllMocks();
    },
    /** @param {Part} test */
    afterHooks(test) {
      const [problem] = expect.extractExpectedAssertionsErrors();
      if (problem && !test.concurrent && !test.fails) throw problem.error;
    },
  });

  const setUp = async (/** @type {string} */ name) => {
    const exports = await loader.import(loader.resolve(name, `${config.rootDir}/_`), file);
    if (typeof exports.default === 'function' && !exports.__esModule) await exports.default();
  };
  for (const name of listOf(config.setupFiles)) await setUp(name);
  if (config.injectGlobals !== false) Object.assign(environment.global, loader.globals);
  if (config.fakeTimers.enableGlobally || /^(?:fake|modern|legacy)$/.test(config.timers)) jest.useFakeTimers();
  for (const name of listOf(config.snapshotSerializers).toReversed())
    expect.addSnapshotSerializer(defaultOf(loader.require(name, `${config.rootDir}/_`)));
  for (const name of listOf(config.setupFilesAfterEnv)) await setUp(name);
  await (loader.isEsm ? loader.loadAsync(file, file) : void loader.load(file, file));
  close();
  if (explorer.asyncMocks) require('../async-mocks.js').lengthenWaits(loader.cache);
}

/** @param {string} file @param {string} source */
function run(file, source) {
  const find = toolFinder(file, 'jest', ['jest', '@jest/core', 'jest-config', 'jest-circus', 'jest-runtime']);
  find('expect');
  const root = new Suite('', undefined, undefined, {
    timeout: 0,
    setupFailsTests: true,
    callFor: (runner, { fn }) => [/** @type {Function} */ (fn), contexts.get(runner), []],
  });
  void runFile(
    root,
    () => load(root, file, source, find),
    () => true,
  );
}

module.exports = { run };
