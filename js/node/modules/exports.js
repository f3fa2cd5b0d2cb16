// The `exports` and `imports` maps of a package.json.
const { within } = require('./urls.js');

/** @typedef {import('./packages.js').Package} Package */
/**
 * @typedef {object} Lookup
 * @property {string[]} conditions
 * @property {string | undefined} importer The file that asked.
 * @property {(name: string, from: string) => string} inPackage Resolves a target of `imports` that names a package.
 */

const FORBIDDEN_STEP = /(?:^|[/\\])(?:(?:\.|%2e){1,2}|node_modules)(?:$|[/\\])/i;

/** @param {ErrorConstructor} Base @param {string} code @param {string} message @param {Lookup} lookup */
function failure(Base, code, message, { importer }) {
  const from = importer ? ` imported from ${importer}` : '';
  return require('../../format/errors.js').codedError(Base, code, message + from);
}

/**
 * The key that serves `request`, and what its star stands for. The longest start wins, then the longest key.
 * @param {object} map
 * @param {string} request
 * @returns {[string, string?] | undefined}
 */
function match(map, request) {
  if (Object.hasOwn(map, request) && !request.includes('*') && !request.endsWith('/')) return [request];
  let best = '';
  for (const key of Object.keys(map)) {
    const star = key.indexOf('*');
    if (star < 0 || star !== key.lastIndexOf('*') || request.length < key.length) continue;
    if (!request.startsWith(key.slice(0, star)) || !request.endsWith(key.slice(star + 1))) continue;
    if ((star - best.indexOf('*') || key.length - best.length) > 0) best = key;
  }
  const star = best.indexOf('*');
  return best ? [best, request.slice(star, request.length - (best.length - star - 1))] : undefined;
}

/**
 * @param {Package} owner
 * @param {'exports' | 'imports'} field
 * @param {any} map
 * @param {string} request
 * @param {Lookup} lookup
 */
function lookUp(owner, field, map, request, lookup) {
  const [key, star] = match(map, request) ?? [];
  if (key === undefined) return undefined;

  /** @param {unknown} target */
  const invalid = (target) => {
    const message = `Invalid "${field}" target ${JSON.stringify(target)} defined for '${key}' in the package config`;
    return failure(Error, 'ERR_INVALID_PACKAGE_TARGET', `${message} ${owner.file}`, lookup);
  };

  /** @param {string} target */
  const followText = (target) => {
    const filled = star === undefined ? target : target.split('*').join(star);
    if (field === 'imports' && !/^(?:\.{0,2}\/|[a-z][a-z\d+.-]*:)/i.test(target)) {
      return lookup.inPackage(filled, owner.file);
    }
    if (!target.startsWith('./') || FORBIDDEN_STEP.test(target.slice(2))) throw invalid(target);
    if (FORBIDDEN_STEP.test(star ?? '') || /%2f|%5c/i.test(filled)) {
      const message = `Invalid module "${request}" request is not a valid match in pattern "${key}" for the "${field}"`;
      throw failure(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', `${message} resolution of ${owner.file}`, lookup);
    }
    return within(owner.folder, decodeURIComponent(filled));
  };

  /** The first that is valid. @param {unknown[]} targets */
  const followList = (targets) => {
    /** @type {unknown} */
    let last = targets.length ? undefined : null;
    for (const target of targets) {
      try {
        const result = follow(target);
        if (result) return result;
        if (result === null) last = null;
      } catch (error) {
        if (/** @type {any} */ (error).code !== 'ERR_INVALID_PACKAGE_TARGET') throw error;
        last = error;
      }
    }
    if (last) throw last;
    return /** @type {null | undefined} */ (last);
  };

  /**
   * Null where the package shuts the request out, and undefined where no condition holds.
   * @param {any} target
   * @returns {string | null | undefined}
   */
  const follow = (target) => {
    if (typeof target === 'string') return followText(target);
    if (Array.isArray(target)) return followList(target);
    if (typeof target !== 'object') throw invalid(target);
    if (target === null) return null;
    for (const condition of Object.keys(target)) {
      const result = lookup.conditions.includes(condition) ? follow(target[condition]) : undefined;
      if (result !== undefined) return result;
    }
    return undefined;
  };

  return follow(map[key]);
}

/** @param {Package} owner @param {string} subpath Such as `.` or `./feature`. @param {Lookup} lookup */
function resolveExport(owner, subpath, lookup) {
  const { exports, file } = owner;
  const keys = typeof exports === 'object' && !Array.isArray(exports) ? Object.keys(exports ?? {}) : ['default'];
  const subpaths = keys.filter((key) => key[0] === '.').length;
  if (subpaths && subpaths < keys.length) {
    const message = `Invalid package config ${file}: "exports" cannot mix keys that start with '.' and conditions,`;
    throw failure(Error, 'ERR_INVALID_PACKAGE_CONFIG', message, lookup);
  }
  const path = lookUp(owner, 'exports', subpaths ? exports : { '.': exports }, subpath, lookup);
  if (path) return path;
  const problem =
    subpath === '.' ? 'No "exports" main defined' : `Package subpath '${subpath}' is not defined by "exports"`;
  throw failure(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', `${problem} in ${file}`, lookup);
}

/** @param {Package | null} owner @param {string} request Such as `#config`. @param {Lookup} lookup */
function resolveImport(owner, request, lookup) {
  if (request === '#' || request.endsWith('/')) {
    const message = `Invalid module "${request}" is not a valid internal imports specifier name`;
    throw failure(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message, lookup);
  }
  const path = owner?.imports && lookUp(owner, 'imports', Object(owner.imports), request, lookup);
  if (typeof path === 'string') return path;
  const message = `Package import specifier "${request}" is not defined${owner ? ` in package ${owner.file}` : ''}`;
  throw failure(TypeError, 'ERR_PACKAGE_IMPORT_NOT_DEFINED', message, lookup);
}

module.exports = { resolveExport, resolveImport, failure };
