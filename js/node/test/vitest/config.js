// A project's Vitest config. Vite itself is not loaded, and neither are its plugins.
const host = require('native:host');
const { builtinName } = require('../../modules/builtins.js');
const { folderOf } = require('../../modules/packages.js');
const { within } = require('../../modules/urls.js');
const { NO_MOCKER } = require('../loader/hoist.js');
const { Loader, isInstalled } = require('../loader/loader.js');
const { namespaceOf } = require('../loader/namespace.js');
const { resolve } = require('../loader/resolve.js');
const { findConfig, importTool, isFile, listOf, loadTool, refuse, scriptWords } = require('../project.js');

const EXTENSIONS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];
const NAMES = ['vitest', 'vite'].flatMap((name) => EXTENSIONS.map((extension) => `${name}.config${extension}`));
const VITE = /^(?:vite|vitest\/config)$/;
const PLUGIN = /plugin|^vite-|\/vite$/;
/** phased does their work itself, or they have none in a test. */
const NEEDLESS_PLUGIN =
  /^(?:@vitejs\/plugin-react(?:-swc|-oxc)?|vite-tsconfig-paths|vite-plugin-(?:dts|checker)|@tailwindcss\/vite)$/;

/** As Vite merges two configs. @param {any} base @param {any} more @returns {any} */
function mergeConfig(base, more) {
  if (base == null || more == null) return more ?? base;
  if (Array.isArray(base) || Array.isArray(more)) return [...listOf(base), ...listOf(more)];
  if (base.constructor !== Object || more.constructor !== Object) return more;
  return Object.fromEntries(Object.keys({ ...base, ...more }).map((key) => [key, mergeConfig(base[key], more[key])]));
}

/** The variables of a folder's .env files. @param {string} mode @param {string} folder @param {string | string[]} [prefixes] */
function loadEnv(mode, folder, prefixes = 'VITE_') {
  const paths = ['', '.local', `.${mode}`, `.${mode}.local`].map((end) => `${folder}/.env${end}`).filter(isFile);
  const all = paths.flatMap((path) => Object.entries(require('../../lib/util.js').parseEnv(host.readText(path))));
  all.push(...Object.entries(require('../../lib/process.js').env));
  return Object.fromEntries(all.filter(([name]) => listOf(prefixes).some((prefix) => name.startsWith(prefix))));
}

const same = (/** @type {unknown} */ config) => config;
const defaultExclude = ['**/node_modules/**', '**/.git/**'];
const defaultInclude = ['**/*.{test,spec}.?(c|m)[jt]s?(x)'];
const helpers = {
  defineConfig: same,
  defineProject: same,
  mergeConfig,
  loadEnv,
  normalizePath: same,
  defaultExclude,
  defaultInclude,
  coverageConfigDefaults: { exclude: [] },
  configDefaults: { include: defaultInclude, exclude: defaultExclude, coverage: { exclude: [] } },
};

class ConfigLoader extends Loader {
  mockerFor() {}

  /** @param {string} request @param {string} from */
  resolve(request, from) {
    return resolve(request, from, { extensions: [...EXTENSIONS, '.json'], conditions: ['node', 'import', 'default'] });
  }

  /** @param {string} request @param {string} from */
  require(request, from) {
    if (VITE.test(request)) return helpers;
    if (request[0] === '.' || !PLUGIN.test(request))
      return builtinName(request) ? loadTool(request) : this.load(this.resolve(request, from), from);
    const plugin = () => (NEEDLESS_PLUGIN.test(request) ? [] : { name: request, transform: true });
    return new Proxy(plugin, { get: (_, key) => (key === 'then' ? undefined : plugin) });
  }

  /** @param {string} request @param {string} from */
  async import(request, from) {
    if (VITE.test(request) || (request[0] !== '.' && PLUGIN.test(request)))
      return namespaceOf(this.require(request, from));
    const id = this.resolve(request, from);
    return isInstalled(id) ? importTool(id) : this.loadAsync(id, from);
  }
}

/** @param {string} path */
async function read(path) {
  const { default: config } = await new ConfigLoader(NO_MOCKER, '').loadAsync(path, path);
  return (await (typeof config === 'function' ? config({ mode: 'test', command: 'serve' }) : config)) ?? {};
}

/** The config of the first inline project that takes the file. @param {any} config @param {string} file */
function projectFor(config, file) {
  const projects = listOf(config.test.projects ?? config.test.workspace).filter((each) => typeof each === 'object');
  for (const project of projects) {
    const merged = project.extends ? mergeConfig(config, project) : project;
    const root = within(config.root, project.test?.root ?? project.root ?? '.');
    const folder = within(root, merged.test?.dir ?? '.');
    const matches = (/** @type {string} */ glob) =>
      require('../../lib/path.js').matchesGlob(file, within(folder, glob));
    const { include = ['**'], exclude = [] } = merged.test ?? {};
    if (include.some(matches) && !exclude.some(matches)) return { ...merged, root, test: { ...merged.test } };
  }
  return config;
}

/** @param {string} file */
async function configFor(file) {
  const { root: folder, path: found, manifest } = findConfig(file, 'vitest', NAMES);
  const words = scriptWords(manifest, 'vitest');
  const flag = (/** @type {string[]} */ ...names) => words.find((_, i) => names.includes(words[i - 1]));
  const named = flag('--config', '-c');
  const path = named ? within(folder, named) : found;
  const given = path ? await read(path) : {};
  const root = within(path ? folderOf(path) : folder, given.test?.root ?? given.root ?? '.');
  const config = projectFor({ ...given, root, test: { ...given.test } }, file);
  const { test } = config;
  if (words.includes('--globals')) test.globals = true;
  test.environment = flag('--environment') ?? test.environment;

  const key = test.browser?.enabled
    ? 'browser'
    : ['runner', 'resolveSnapshotPath', 'snapshotEnvironment'].find((name) => test[name]);
  if (key) throw refuse(`The key 'test.${key}' in ${path} is not supported`);
  for (const plugin of listOf(config.plugins).flat(Infinity))
    if (plugin?.transform || plugin?.load || plugin?.resolveId || plugin?.config)
      host.write(2, `phased: ${path}: the Vite plugin '${plugin.name}' is not run\n`);
  return { ...config, env: { ...loadEnv('test', within(root, config.envDir ?? '.'), config.envPrefix), ...test.env } };
}

module.exports = { configFor };
