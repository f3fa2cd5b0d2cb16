// Finds the file that a `require` or an `import` means.
const files = require('native:module_files');
const { folderOf, packageIn, scopeOf, searchPaths, typed } = require('./packages.js');
const { within } = require('./urls.js');

/** @typedef {import('./exports.js').Lookup} Lookup */
/** @typedef {{filename: string | null, paths?: string[], parent?: Parent | null}} Parent */

const { FILE, FOLDER, LINK } = files;
const LEGACY_EXTENSIONS = ['.js', '.json', '.node'];
const RELATIVE = /^\.\.?(?:\/|$)/;
const PACKAGE = /^((?:@[^/\\%]+\/)?[^./\\%@][^/\\%]*)(\/.*)?$/s;

const errors = () => require('../../format/errors.js');
const maps = () => require('./exports.js');
const cwd = () => require('native:process').cwd();

/** @type {Map<string, string>} */
const realFolders = new Map();

/** The real path of a file, or nothing if there is none. @param {string} path */
function fileAt(path) {
  const kind = files.kind(path);
  if (!(kind & FILE)) return undefined;
  if (kind & LINK) return files.realPath(path);
  const slash = path.lastIndexOf('/');
  const folder = path.slice(0, slash);
  let real = realFolders.get(folder);
  if (real === undefined) realFolders.set(folder, (real = files.realPath(folder)));
  return real === '/' ? path.slice(slash) : real + path.slice(slash);
}

/** See typescript.js. @param {string} request @param {string | undefined} from @param {boolean} isLastResort @returns {string | undefined} */
const typedFile = (request, from, isLastResort) =>
  typed.inUse && from ? require('./typescript.js').resolve(request, from, isLastResort) : undefined;

/** @param {string} path @param {string[]} extensions */
function withExtension(path, extensions) {
  for (const extension of extensions) {
    const file = fileAt(path + extension);
    if (file) return file;
  }
  return undefined;
}

/** The file that `main` or `index` makes of a folder. @param {string} folder @param {string[]} extensions */
function mainOf(folder, extensions) {
  const main = packageIn(folder)?.main;
  const path = typeof main === 'string' && main ? within(folder, main) : undefined;
  const named = path && (fileAt(path) ?? withExtension(path, extensions) ?? withExtension(`${path}/index`, extensions));
  return named ?? withExtension(`${folder}/index`, extensions);
}

/**
 * @param {'require' | 'import'} condition
 * @param {string | undefined} importer
 * @returns {Lookup}
 */
function lookupFor(condition, importer) {
  /** @type {Lookup} */
  const lookup = {
    conditions: ['default', 'node', condition, 'module-sync'],
    importer,
    inPackage: (request, from) => resolvePackage(request, from, lookup),
  };
  return lookup;
}

/** A package's own name, used from inside it. @param {string} request @param {string} from @param {Lookup} lookup */
function resolveSelf(request, from, lookup) {
  const scope = scopeOf(from);
  const name = scope?.name;
  if (scope?.exports == null || typeof name !== 'string' || !`${request}/`.startsWith(`${name}/`)) return undefined;
  return maps().resolveExport(scope, `.${request.slice(name.length)}`, lookup);
}

/**
 * A bare specifier by the rules of `import`. Returns a `node:` name, or a path that may not exist.
 * @param {string} request
 * @param {string} from The file that asks.
 * @param {Lookup} lookup
 */
function resolvePackage(request, from, lookup) {
  if (require('./builtins.js').builtinName(request)) return `node:${request}`;
  const [, name, rest = ''] = PACKAGE.exec(request) ?? [];
  if (!name) {
    const message = `Invalid module "${request}" is not a valid package name`;
    throw maps().failure(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message, lookup);
  }
  const own = resolveSelf(request, from, lookup);
  if (own) return own;
  for (const path of searchPaths(folderOf(from))) {
    const folder = `${path}/${name}`;
    const owner = packageIn(folder);
    if (owner?.exports != null) return maps().resolveExport(owner, `.${rest}`, lookup);
    if (!owner && !(files.kind(folder) & FOLDER)) continue;
    if (rest) return within(folder, decodeURIComponent(`.${rest}`));
    return mainOf(folder, LEGACY_EXTENSIONS) ?? `${folder}/index.js`;
  }
  throw maps().failure(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find package '${name}'`, lookup);
}

/** A specifier that is neither a path nor a URL, for `import`. @param {string} request @param {string} from */
function resolveBare(request, from) {
  const lookup = lookupFor('import', from);
  if (request[0] === '#') return maps().resolveImport(scopeOf(from), request, lookup);
  return resolvePackage(request, from, lookup);
}

/** NODE_PATH and the folders in the user's home. */
function globalPaths() {
  const { NODE_PATH = '', HOME } = require('../process/env.js').env;
  const listed = NODE_PATH.split(':').flatMap((/** @type {string} */ path) => (path ? [within(cwd(), path)] : []));
  return HOME ? [...listed, `${HOME}/.node_modules`, `${HOME}/.node_libraries`] : listed;
}

/** Where `require` looks. @param {string} request @param {Parent | null | undefined} parent */
function foldersFor(request, parent) {
  if (!RELATIVE.test(request)) return [...(parent?.paths ?? []), ...globalPaths()];
  return [parent?.filename?.[0] === '/' ? folderOf(parent.filename) : cwd()];
}

/** @param {string} request @param {Parent | null | undefined} parent */
function notFound(request, parent) {
  const requireStack = [];
  for (let module = parent; module?.filename; module = module.parent) requireStack.push(module.filename);
  const stack = requireStack.length ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  const error = new Error(`Cannot find module '${request}'${stack}`);
  return Object.assign(error, { code: 'MODULE_NOT_FOUND', requireStack });
}

/**
 * @param {string} request
 * @param {Parent | null | undefined} parent
 * @param {string[]} extensions
 * @param {unknown} [paths] Folders to start from, in place of the parent's.
 */
function resolveRequire(request, parent, extensions, paths) {
  const isPath = request[0] === '/' || RELATIVE.test(request);
  const from = parent?.filename?.[0] === '/' ? parent.filename : undefined;
  /** What a package's map names must exist just so. @param {string} target */
  const exactly = (target) => {
    const file = target.startsWith('node:') ? target : (fileAt(target) ?? typedFile(target, from, true));
    if (!file) throw notFound(target, parent);
    return file;
  };

  /** @param {string[]} folders */
  const search = (folders) => {
    const [, name, rest = ''] = (!isPath && PACKAGE.exec(request)) || [];
    for (const folder of folders) {
      if (!isPath && !(files.kind(folder) & FOLDER)) continue;
      const owner = name ? packageIn(`${folder}/${name}`) : undefined;
      if (owner?.exports != null)
        return exactly(maps().resolveExport(owner, `.${rest}`, lookupFor('require', undefined)));
      const path = within(folder, request);
      const onlyFolder = /(?:^|\/)\.{0,2}$/.test(request);
      const file =
        (onlyFolder ? undefined : (fileAt(path) ?? withExtension(path, extensions))) ?? mainOf(path, extensions);
      if (file) return file;
    }
    return undefined;
  };

  const preferred = paths === undefined && typedFile(request, from, false);
  if (preferred) return preferred;
  if (from && !isPath) {
    const lookup = lookupFor('require', from);
    const scope = request[0] === '#' ? scopeOf(from) : null;
    const target = scope?.imports ? maps().resolveImport(scope, request, lookup) : resolveSelf(request, from, lookup);
    if (target) return exactly(target);
  }
  let file;
  if (request[0] === '/') file = search(['/']);
  else if (paths === undefined) {
    file = isPath ? search(foldersFor(request, parent)) : (search(parent?.paths ?? []) ?? search(globalPaths()));
  } else {
    if (!Array.isArray(paths)) throw errors().invalidArgValue('options.paths', paths);
    const starts = paths.map((path) => within(cwd(), path));
    file = search(isPath ? starts : [...starts.flatMap(searchPaths), ...globalPaths()]);
  }
  if (paths === undefined) file ??= typedFile(request, from, true);
  if (!file) throw notFound(request, parent);
  return file;
}

module.exports = { fileAt, foldersFor, globalPaths, resolveBare, resolveRequire, typedFile };
