// node:module
const { defineLazily } = require('../../host/lazy.js');
const { builtinIds, builtinName } = require('../modules/builtins.js');
const { Module, hooks, makeRequire, place } = require('../modules/commonjs.js');
const { scopeOf, searchPaths } = require('../modules/packages.js');
const { foldersFor, globalPaths, resolveRequire } = require('../modules/resolve.js');
const { toPath, within } = require('../modules/urls.js');

/** @param {any} filename An absolute path, or a file: URL as a string or an object. */
function createRequire(filename) {
  const text = typeof filename === 'string' ? filename : filename?.href;
  if (typeof text !== 'string' || !/^(?:\/|file:)/.test(text)) {
    const reason = 'must be a file URL object, file URL string, or absolute path string';
    throw require('../../format/errors.js').invalidArgValue('filename', filename, reason);
  }
  const path = text[0] === '/' ? text : toPath(text);
  const file = within('/', path.endsWith('/') ? `${path}noop.js` : path);
  return makeRequire(place(new Module(file), file));
}

const cwd = () => require('native:process').cwd();
const sourceMaps = () => require('../modules/source-maps.js');

const WRAPPER = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];

/** @param {string} source @returns {string} */
const wrap = (source) => exported.wrapper[0] + source + exported.wrapper[1];

hooks.wrap = (source) =>
  exported.wrap === wrap && `${exported.wrapper}` === `${WRAPPER}`
    ? undefined
    : exported.wrap(source.replace(/^#!/, '//'));

/** @param {string} request @param {string[]} [folders] */
function findPath(request, folders) {
  for (const folder of request[0] === '/' ? ['/'] : (folders ?? [])) {
    try {
      const parent = { filename: null, paths: [within(cwd(), folder)] };
      const starts = /^\.\.?(?:\/|$)/.test(request) ? [folder] : undefined;
      return resolveRequire(request, parent, Object.keys(Module._extensions), starts);
    } catch (error) {
      if (Object(error).code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  return false;
}

/** @param {unknown} specifier A string or a URL, as `base` is. @param {unknown} [base] @returns {string | undefined} */
function findPackageJSON(specifier, base = `${cwd()}/`) {
  const [request, from] = [specifier, base].map((name) =>
    `${name}`.startsWith('file:') ? toPath(`${name}`) : `${name}`,
  );
  const folder = from.slice(0, from.lastIndexOf('/')) || '/';
  if (/^[./]/.test(request)) return scopeOf(`${within(folder, request)}/package.json`)?.file;
  const name = /^(?:@[^/]*\/)?[^/]*/.exec(request)?.[0];
  const file = searchPaths(folder)
    .map((path) => `${path}/${name}/package.json`)
    .find(require('native:module_files').kind);
  if (file) return file;
  const message = `Cannot find package '${name}' imported from ${from}`;
  throw require('../../format/errors.js').codedError(Error, 'ERR_MODULE_NOT_FOUND', message);
}

const compileCacheStatus = Object.freeze({ __proto__: null, FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

const getCompileCacheDir = () => require('native:cache').bytecodeFolder();

/** The cache is on from the start, in a folder of its own choice. */
function enableCompileCache() {
  const directory = getCompileCacheDir();
  if (directory) return { status: compileCacheStatus.ALREADY_ENABLED, directory };
  return { status: compileCacheStatus.DISABLED, message: 'The compile cache is turned off, or has no private folder' };
}

/** @type {any} */
const exported = Object.assign(Module, {
  Module,
  builtinModules: builtinIds(),
  constants: Object.freeze({ __proto__: null, compileCacheStatus }),
  createRequire,
  enableCompileCache,
  /** Each entry is written at once, so none waits. */
  flushCompileCache() {},
  getCompileCacheDir,
  findPackageJSON,
  globalPaths: globalPaths(),
  isBuiltin: (/** @type {unknown} */ id) => typeof id === 'string' && builtinName(id) !== undefined,
  runMain: (file = require('./process.js').argv[1]) => void Module._load(within(cwd(), file), null, true),
  syncBuiltinESMExports: () => require('../modules/facades.js').syncBuiltinESMExports(),
  wrap,
  wrapper: [...WRAPPER],
  _findPath: findPath,
  _initPaths: () => void (exported.globalPaths = globalPaths()),
  _nodeModulePaths: (/** @type {string} */ folder) => searchPaths(within(cwd(), folder)),
  /** Tools delete from it what they want found again. Nothing is kept here that outlasts `_cache`. */
  _pathCache: Object.create(null),
  _preloadModules: (/** @type {string[]} */ requests) => require('../modules/entry.js').preload(requests),
  _resolveLookupPaths: (/** @type {string} */ request, /** @type {any} */ parent) =>
    builtinName(request) ? null : foldersFor(request, parent),
});

defineLazily(
  exported,
  {
    SourceMap: () => sourceMaps().SourceMap,
    findSourceMap: () => sourceMaps().findSourceMap,
    getSourceMapsSupport: () => sourceMaps().getSourceMapsSupport,
    setSourceMapsSupport: () => sourceMaps().setSourceMapsSupport,
  },
  true,
);

module.exports = exported;
