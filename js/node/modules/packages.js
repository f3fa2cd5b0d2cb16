// package.json files, each read once.
const host = require('native:host');
const files = require('native:module_files');

/**
 * @typedef {object} Package
 * @property {string} folder
 * @property {string} file
 * @property {unknown} name
 * @property {unknown} main
 * @property {unknown} type
 * @property {unknown} exports
 * @property {unknown} imports
 */

const TYPED = ['.ts', '.mts', '.cts', '.tsx', '.jsx'];

/** @type {Map<string, Package>} */
const packages = new Map();
/** @type {Map<string, Package | null>} */
const scopes = new Map();

/** @param {string} path Absolute. */
const folderOf = (path) => path.slice(0, path.lastIndexOf('/')) || '/';

/** @param {string} folder */
function packageIn(folder) {
  const file = `${folder === '/' ? '' : folder}/package.json`;
  if (packages.has(folder) || !(files.kind(file) & files.FILE)) return packages.get(folder);
  const text = host.readText(file);
  let fields;
  try {
    fields = JSON.parse(text);
  } catch (error) {
    const message = `Invalid package config ${file}: ${/** @type {Error} */ (error).message}`;
    throw require('../../format/errors.js').codedError(Error, 'ERR_INVALID_PACKAGE_CONFIG', message);
  }
  const { name, main, type, exports, imports } = fields ?? {};
  packages.set(folder, { folder, file, name, main, type, exports, imports });
  return packages.get(folder);
}

/**
 * The package that a file or folder is in.
 * @param {string} path Absolute.
 * @returns {Package | null}
 */
function scopeOf(path) {
  if (path === '/') return null;
  const folder = folderOf(path);
  let scope = scopes.get(folder);
  if (scope === undefined) {
    scope = folder.endsWith('/node_modules') ? null : (packageIn(folder) ?? scopeOf(folder));
    scopes.set(folder, scope);
  }
  return scope;
}

/**
 * What a file's name or package says that it is. Nothing where only its syntax can tell.
 * @param {string} file
 * @returns {'module' | 'commonjs' | 'json' | undefined}
 */
function formatOf(file) {
  if (file.endsWith('.mjs')) return 'module';
  if (file.endsWith('.cjs')) return 'commonjs';
  if (file.endsWith('.json')) return 'json';
  const extension = file.lastIndexOf('.') > file.lastIndexOf('/');
  const type = !extension || file.endsWith('.js') ? scopeOf(file)?.type : undefined;
  return type === 'module' || type === 'commonjs' ? type : undefined;
}

/** Whether it is TypeScript or JSX. @param {string} file */
const isTyped = (file) => TYPED.includes(file.slice(file.lastIndexOf('.')).toLowerCase());

/** `inUse` is set once such a file has been loaded. Until then, every request goes by Node's rules alone. */
const typed = { inUse: false };

/** The node_modules folders to search from `folder`, nearest first. @param {string} folder Absolute. */
function searchPaths(folder) {
  const paths = [];
  for (let at = folder; at.length > 1; at = at.slice(0, at.lastIndexOf('/'))) {
    if (!at.endsWith('/node_modules')) paths.push(`${at}/node_modules`);
  }
  paths.push('/node_modules');
  return paths;
}

module.exports = { folderOf, packageIn, scopeOf, formatOf, isTyped, searchPaths, typed };
