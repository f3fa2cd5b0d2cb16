// What a test runner needs from the project around a test file: its config files and its installed packages.
const host = require('native:host');
const files = require('native:module_files');
const { folderOf } = require('../modules/packages.js');

/** @param {string} path */
const isFile = (path) => (files.kind(path) & files.FILE) !== 0;

/** The folders above a file, the nearest first. The root is ''. @param {string} file */
function* foldersAbove(file) {
  for (let path = file; path;) yield (path = path.slice(0, path.lastIndexOf('/')));
}

/** The fields of a folder's package.json, or nothing. @param {string} folder @returns {any} */
const manifestIn = (folder) =>
  isFile(`${folder}/package.json`) ? JSON.parse(host.readText(`${folder}/package.json`)) : undefined;

/**
 * The nearest config: a file with one of these names, or a package.json with this key. The search ends at the first
 * package that depends on the runner, or at the top of the repository. `root` is the config's folder, or else the
 * nearest package's.
 * @param {string} file
 * @param {string} runner
 * @param {string[]} names
 * @returns {{root: string, path?: string, manifest?: any}}
 */
function findConfig(file, runner, names) {
  let nearest;
  for (const root of foldersAbove(file)) {
    const manifest = manifestIn(root);
    const path = names.map((name) => `${root}/${name}`).find(isFile);
    if (path || manifest?.[runner]) return { root, path, manifest };
    nearest ??= manifest && { root, manifest };
    if (manifest?.devDependencies?.[runner] || manifest?.dependencies?.[runner] || files.kind(`${root}/.git`)) break;
  }
  return nearest ?? { root: folderOf(file) };
}

/** The file that a request means, or nothing. @param {string} request @param {string} from */
function findPackage(request, from, condition = 'require') {
  const rules = { extensions: ['.js', '.cjs', '.mjs', '.ts', '.json'], conditions: ['node', condition, 'default'] };
  try {
    return require('./loader/resolve.js').resolve(request, from, rules);
  } catch {
    return undefined;
  }
}

/**
 * Returns what finds a package that a runner brings along. That need not be at the top of node_modules, so the search
 * starts from the runner's own packages.
 * @param {string} file The test.
 * @param {string} runner
 * @param {string[]} chain Packages of which each depends on the next.
 */
function toolFinder(file, runner, chain, condition = 'require') {
  const starts = [file];
  for (const name of chain) starts.unshift(findPackage(`${name}/package.json`, starts[0]) ?? starts[0]);
  return (/** @type {string[]} */ ...names) => {
    for (const name of names) {
      for (const from of starts) {
        const found = findPackage(name, from, condition);
        if (found) return found;
      }
    }
    const install = names[0].startsWith('jest-environment') ? names[0] : runner;
    throw refuse(
      `The package '${names[0]}' is not installed above ${file}. phased takes matchers, spies and environments ` +
        `from the project's own node_modules: run 'npm install --save-dev ${install}'`,
    );
  };
}

/** Ends the program, or the whole search, with status 2: the file cannot be run at all. @param {string} message */
function refuse(message) {
  require('native:explorer').refuse(message);
  host.write(2, `phased: ${message}\n`);
  return host.exit(2);
}

/** @param {string} path @param {object} config @param {string[]} keys */
function refuseKeys(path, config, keys) {
  const key = keys.find((each) => Reflect.get(config, each));
  if (key) throw refuse(`The key '${key}' in ${path} is not supported`);
}

/** Loads a file as Node would, apart from the test's modules. @param {string} file @returns {any} */
const loadTool = (file) => require('../modules/commonjs.js').Module._load(file, null);

/** The same by `import()`. @param {string} url @returns {Promise<any>} */
const importTool = (url) =>
  new Promise((resolve, reject) => {
    const { toUrl } = require('../modules/urls.js');
    require('../modules/esm.js').graph.import(url.replace(/^\/.*/s, toUrl), '/', undefined, resolve, reject);
  });

/** The words of a package's `test` script that follow the runner's name. @param {any} manifest @param {string} runner @returns {string[]} */
function scriptWords(manifest, runner) {
  const [, rest = ''] =
    new RegExp(`(?:^|[\\s/_])${runner}(?:\\.js)? ([^&|;]*)`).exec(manifest?.scripts?.test ?? '') ?? [];
  return rest.split(/[\s=]+/).map((word) => word.replace(/^['"]|['"]$/g, ''));
}

/** What a module exports as `default`, or else all of it. @param {any} exports */
const defaultOf = (exports) =>
  exports && Object(exports) === exports && 'default' in exports ? exports.default : exports;

/** One value, or a list of them, as a list. @template T @param {T | T[] | undefined} value @returns {T[]} */
const listOf = (value) => (Array.isArray(value) ? value : value == null ? [] : [value]);

module.exports = {
  defaultOf,
  findConfig,
  findPackage,
  foldersAbove,
  importTool,
  isFile,
  listOf,
  loadTool,
  scriptWords,
  manifestIn,
  refuse,
  refuseKeys,
  toolFinder,
};
