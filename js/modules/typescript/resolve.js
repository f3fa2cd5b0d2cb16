// The file that an import means by TypeScript's rules, where those go beyond the platform's.
const files = require('native:module_files');
const { configFor, within } = require('./config.js');

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.json'];
/** The sources of which the compiler would make a file with each extension. @type {Record<string, string[] | undefined>} */
const SOURCES = { '.js': ['.ts', '.tsx', '.js', '.jsx'], '.jsx': ['.tsx', '.jsx'], '.mjs': ['.mts'], '.cjs': ['.cts'] };

const isFile = (/** @type {string} */ path) => (files.kind(path) & files.FILE) !== 0;

/** The file that a path stands for. @param {string} path */
function complete(path) {
  const dot = path.lastIndexOf('.');
  const stem = path.slice(0, dot);
  const source = SOURCES[path.slice(dot)]?.find((extension) => isFile(stem + extension));
  if (source) return stem + source;
  if (dot > path.lastIndexOf('/') && isFile(path)) return path;
  const added = path.endsWith('/') ? undefined : EXTENSIONS.find((extension) => isFile(path + extension));
  if (added) return path + added;
  if (!(files.kind(path) & files.FOLDER)) return undefined;
  const folder = path.replace(/\/$/, '');
  return mainOf(folder) ?? EXTENSIONS.map((extension) => `${folder}/index${extension}`).find(isFile);
}

/** @param {string} folder @returns {string | undefined} */
function mainOf(folder) {
  const file = `${folder}/package.json`;
  const main = isFile(file) && JSON.parse(require('native:host').readText(file))?.main;
  const path = typeof main === 'string' && within(folder, main);
  return path && path.startsWith(`${folder}/`) ? complete(path) : undefined;
}

/** Where `paths` and `baseUrl` say that a name may be. @param {string} request @param {string} from */
function aliasesOf(request, from) {
  const { options, pathsFolder } = configFor(from);
  /** @type {{baseUrl?: string, paths?: [string, string[]][]}} */
  const { baseUrl, paths = [] } = options;
  let best = { length: -1, targets: baseUrl ? [request] : [] };
  for (const [pattern, targets] of paths) {
    const [start, end] = pattern.split('*');
    if (pattern === request) best = { length: Infinity, targets };
    if (end === undefined || start.length <= best.length || request.length < start.length + end.length) continue;
    if (!request.startsWith(start) || !request.endsWith(end)) continue;
    const star = request.slice(start.length, request.length - end.length);
    best = { length: start.length, targets: targets.map((target) => target.replace('*', () => star)) };
  }
  return best.targets.map((target) => within(baseUrl ?? pathsFolder ?? '', target));
}

/**
 * Nothing where the platform is to look, as for a package.
 * @param {string} request A path, or a name that may be an alias.
 * @param {string} from The file that asks.
 */
function resolve(request, from) {
  if (/^(?:\/|\.\.?(?:\/|$))/.test(request)) {
    const path = within(from.slice(0, from.lastIndexOf('/')), request);
    return complete(/(?:^|\/)\.{0,2}$/.test(request) ? `${path}/` : path);
  }
  for (const path of aliasesOf(request, from)) {
    const file = complete(path);
    if (file) return file;
  }
  return undefined;
}

module.exports = { complete, resolve };
