// node:module
const { builtinIds, builtinName } = require('../modules/builtins.js');
const { Module, makeRequire, place } = require('../modules/commonjs.js');
const { searchPaths } = require('../modules/packages.js');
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

module.exports = Object.assign(Module, {
  Module,
  builtinModules: builtinIds(),
  createRequire,
  globalPaths: require('../modules/resolve.js').globalPaths(),
  isBuiltin: (/** @type {unknown} */ id) => typeof id === 'string' && builtinName(id) !== undefined,
  syncBuiltinESMExports: () => require('../modules/facades.js').syncBuiltinESMExports(),
  wrap: (/** @type {string} */ source) => `(function (exports, require, module, __filename, __dirname) { ${source}\n});`,
  _nodeModulePaths: (/** @type {string} */ folder) => searchPaths(within(require('native:process').cwd(), folder)),
});
