// Finds the file that a request means in a test, where extensions may be left out and the conditions are the runner's.
const { builtinName } = require('../../modules/builtins.js');
const { resolveExport, resolveImport } = require('../../modules/exports.js');
const { folderOf, packageIn, scopeOf, searchPaths } = require('../../modules/packages.js');
const { fileAt, resolveRequire } = require('../../modules/resolve.js');
const { toPath, within } = require('../../modules/urls.js');

/**
 * @typedef {object} Rules
 * @property {string[]} extensions
 * @property {string[]} conditions
 * @property {string[]} [folders] Further places for packages.
 */

const PATH = /^(?:\/|\.\.?(?:\/|$))/;
const PACKAGE = /^((?:@[^/]+\/)?[^/]+)(.*)$/s;

/** By the `exports` of the package that it names, if there are any. @param {string} request @param {string} from @param {import('../../modules/exports.js').Lookup} lookup */
function exported(request, from, lookup) {
  const [, name, rest] = /** @type {string[]} */ (PACKAGE.exec(request));
  const scope = scopeOf(from);
  if (request[0] === '#') return scope?.imports ? resolveImport(scope, request, lookup) : undefined;
  let owner = scope?.name === name && scope.exports != null ? scope : undefined;
  for (const folder of searchPaths(folderOf(from))) owner ??= packageIn(`${folder}/${name}`);
  return owner?.exports == null ? undefined : resolveExport(owner, `.${rest}`, lookup);
}

/**
 * A real path, or `node:` and the name of a built-in. Throws if there is none.
 * @param {string} request
 * @param {string} from The file that asks.
 * @param {Rules} rules
 * @returns {string}
 */
function resolve(request, from, rules) {
  if (builtinName(request)) return `node:${builtinName(request)}`;
  if (request.startsWith('file:')) request = toPath(request);
  const { extensions, conditions, folders = [] } = rules;
  const lookup = { conditions, importer: from, inPackage: (/** @type {string} */ name) => resolve(name, from, rules) };
  const target = PATH.test(request) ? request : (exported(request, from, lookup) ?? request);
  if (target.startsWith('node:')) return target;
  try {
    const parent = { filename: from, paths: [...searchPaths(folderOf(from)), ...folders] };
    return (PATH.test(target) && fileAt(within(folderOf(from), target))) || resolveRequire(target, parent, extensions);
  } catch (error) {
    const path = require('../../../modules/typescript/resolve.js').resolve(target, from);
    if (path) return /** @type {string} */ (fileAt(path));
    throw error;
  }
}

module.exports = { PATH, resolve };
