// A project's Jest config, with its preset, for one test file.
const host = require('native:host');
const { folderOf } = require('../../modules/packages.js');
const { within } = require('../../modules/urls.js');
const {
  defaultOf,
  findConfig,
  findPackage,
  isFile,
  listOf,
  loadTool,
  manifestIn,
  refuse,
  refuseKeys,
  scriptWords,
} = require('../project.js');

const NAMES = ['js', 'ts', 'mjs', 'cjs', 'mts', 'cts', 'json'].map((extension) => `jest.config.${extension}`);
const UNSUPPORTED = ['resolver', 'runner', 'runtime', 'moduleLoader', 'snapshotResolver'];

/** @param {string} path */
async function read(path) {
  if (path.endsWith('.json')) return JSON.parse(host.readText(path));
  const config = defaultOf(loadTool(path));
  return typeof config === 'function' ? config() : config;
}

/** @param {any} value @param {string} root @returns {any} */
function expand(value, root) {
  if (typeof value === 'string') return value.replaceAll('<rootDir>', () => root);
  if (Array.isArray(value)) return value.map((each) => expand(each, root));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, expand(each, root)]));
}

/** @param {any} config @param {string} path */
async function withPreset(config, path) {
  const { preset, rootDir } = config;
  if (!preset) return config;
  // Its presets only set `transform`, and loading one loads the compiler.
  if (/^ts-jest\b/.test(preset)) return { ...config, transform: { ...config.transform, '\\.tsx?$': 'ts-jest' } };
  const name = expand(preset, rootDir);
  const file = findPackage(`${name}/jest-preset`, `${rootDir}/_`) ?? findPackage(name, `${rootDir}/_`);
  if (!file) throw refuse(`The preset '${preset}' in ${path} was not found`);
  const base = await read(file);
  const merged = { ...base, ...config };
  for (const key of ['setupFiles', 'setupFilesAfterEnv']) merged[key] = [...listOf(base[key]), ...listOf(config[key])];
  for (const key of ['moduleNameMapper', 'transform', 'globals'])
    merged[key] = { ...config[key], ...base[key], ...config[key] };
  return merged;
}

/** Whether a project of `projects` would run this file. @param {any} project @param {string} file @param {(...names: string[]) => string} find */
function takes(project, file, find) {
  const matches = (/** @type {string} */ pattern) => new RegExp(pattern).test(file);
  if (!listOf(project.roots ?? project.rootDir).some((root) => file.startsWith(`${within(project.rootDir, root)}/`)))
    return false;
  if (listOf(project.testPathIgnorePatterns).some(matches)) return false;
  if (project.testRegex) return listOf(project.testRegex).some(matches);
  return !project.testMatch || loadTool(find('jest-util')).globsToMatcher(project.testMatch)(file);
}

/** @param {any} given @param {string} path */
async function complete(given, path) {
  const rootDir = within(folderOf(path), given.rootDir ?? '.');
  const config = expand(await withPreset({ ...given, rootDir }, path), rootDir);
  refuseKeys(path, config, UNSUPPORTED);
  if (config.testRunner && !config.testRunner.includes('circus')) refuseKeys(path, config, ['testRunner']);
  return config;
}

/** @param {string} file @param {(...names: string[]) => string} find */
async function configFor(file, find) {
  const { root, path: found, manifest } = findConfig(file, 'jest', NAMES);
  const words = scriptWords(manifest, 'jest');
  const flag = (/** @type {string[]} */ ...names) => words.find((_, i) => names.includes(words[i - 1]));
  const named = flag('--config', '-c') ?? (typeof manifest?.jest === 'string' ? manifest.jest : undefined);
  const path = named ? within(root, named) : found;
  const where = path ?? `${root}/package.json`;
  let config = await complete(path ? await read(path) : (manifest?.jest ?? {}), where);
  for (const each of listOf(config.projects)) {
    // A project that is a folder has a config of its own, which would have been the nearest.
    const own = typeof each === 'string' && within(config.rootDir, each);
    if (own && !isFile(own)) continue;
    const given = own ? (own.endsWith('/package.json') ? manifestIn(folderOf(own)).jest : await read(own)) : each;
    const project = await complete(given, own || `${config.rootDir}/package.json`);
    if (!takes(project, file, find)) continue;
    config = { testTimeout: config.testTimeout, ...project };
    break;
  }
  return {
    globals: {},
    testEnvironmentOptions: {},
    fakeTimers: {},
    ...config,
    testEnvironment: flag('--env') ?? config.testEnvironment,
  };
}

module.exports = { configFor };
