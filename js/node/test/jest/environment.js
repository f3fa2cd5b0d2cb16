// The global object that a Jest file runs in, with its mock functions and fake timers.
const { defineLazily } = require('../../../host/lazy.js');
const { mainRealm, realmOf } = require('../../vm/contexts.js');
const { defaultOf, findPackage, loadTool } = require('../project.js');

/** @typedef {(...names: string[]) => string} Find */

/** The `@name value` lines of a file's first comment. @param {string} source @returns {Record<string, string | undefined>} */
function pragmasOf(source) {
  const [block = ''] = /^\s*\/\*[^]*?\*\//.exec(source) ?? [];
  return Object.fromEntries(
    [...block.slice(0, -2).matchAll(/@([\w-]+) +(.*\S)/g)].map(([, name, value]) => [name, value]),
  );
}

/** Node's needs no realm of its own, as a process runs only one file. @param {any} config @param {Find} find */
function nodeEnvironment(config, find) {
  const global = Object.assign(globalThis, config.globals);
  const timers = () => loadTool(find('@jest/fake-timers'));
  /** @type {any} */
  const environment = {
    global,
    moduleMocker: new (loadTool(find('jest-mock')).ModuleMocker)(global),
    exportConditions: () => config.testEnvironmentOptions.customExportConditions ?? ['node', 'node-addons'],
  };
  const timerConfig = {
    idToRef: (/** @type {number} */ id) => ({
      id,
      ref() {
        return this;
      },
      unref() {
        return this;
      },
    }),
    refToId: (/** @type {any} */ timer) => timer?.id,
  };
  defineLazily(environment, {
    fakeTimersModern: () => new (timers().ModernFakeTimers)({ config, global }),
    fakeTimers: () =>
      new (timers().LegacyFakeTimers)({ config, global, moduleMocker: environment.moduleMocker, timerConfig }),
  });
  return environment;
}

/** @param {string} file @param {string} source @param {any} config @param {Find} find */
async function createEnvironment(file, source, config, find) {
  const docblockPragmas = pragmasOf(source);
  const name = docblockPragmas['jest-environment'] ?? config.testEnvironment ?? 'node';
  Object.assign(config.testEnvironmentOptions, JSON.parse(docblockPragmas['jest-environment-options'] ?? '{}'));
  if (/^(?:jest-environment-)?node$/.test(name))
    return { environment: nodeEnvironment(config, find), realm: mainRealm };

  const isShort = /^[\w-]+$/.test(name) && !name.startsWith('jest-environment-');
  const path = isShort ? find(`jest-environment-${name}`) : (findPackage(name, `${config.rootDir}/_`) ?? find(name));
  const Environment = defaultOf(loadTool(path));
  // Jest 27 passes the project's config itself.
  const both = { testURL: 'http://localhost', ...config, projectConfig: config, globalConfig: config };
  const environment = new Environment(both, {
    console: require('../../lib/console.js'),
    docblockPragmas,
    testPath: file,
  });
  environment.global.console = require('../../lib/console.js');
  await environment.setup();
  return { environment, realm: realmOf(environment.getVmContext()) };
}

module.exports = { createEnvironment };
