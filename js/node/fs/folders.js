// The calls that make, list and remove folders.
const { flags, jobs, randomName } = require('native:fs');
const { validateBoolean, validateObject } = require('../../format/validate.js');
const given = require('./arguments.js');
const { Dirent, TYPES, typeIn } = require('./stats.js');

/** @typedef {import('./arguments.js').Path} Path */
/** @typedef {import('./arguments.js').Plan} Plan */

const { check, childOf, errno, failed, modeOf, nameIn, optionsOf, pathOf, rawNames } = given;
const paths = () => require('../lib/path.js');
const NAME_ATTEMPTS = 100;

/** An entry's type, or a negative errno. @param {Path} path @returns {Plan} */
function* typeAt(path, how = flags.AT_SYMLINK_NOFOLLOW) {
  const result = yield [jobs.stat, path, null, how, 0, 1];
  return failed(result) ? result : typeIn(result);
}

/** Returns the first folder that it made, nothing, or a negative errno. @param {string} path @param {number} mode @returns {Plan} */
function* makeWithParents(path, mode) {
  let result = yield [jobs.mkdir, path, null, 0, mode];
  let first;
  if (result === errno.ENOENT && paths().dirname(path) !== path) {
    first = yield* makeWithParents(paths().dirname(path), mode);
    if (failed(first)) return first;
    result = yield [jobs.mkdir, path, null, 0, mode];
  }
  if (!failed(result)) return first ?? path;
  return (yield* typeAt(path, 0)) === TYPES.Directory ? first : result;
}

/** Returns a name, its type, a name..., or a negative errno. @param {Path} folder @param {string | undefined} encoding @returns {Plan} */
function* list(folder, encoding) {
  const items = yield [jobs.list, folder, null, 0, rawNames(encoding)];
  if (failed(items)) return items;
  for (let at = 0; at < items.length; at += 2) {
    // Not every file system gives types.
    if (items[at + 1] === 0) items[at + 1] = Math.max(0, yield* typeAt(childOf(folder, items[at])));
    items[at] = nameIn(items[at], encoding);
  }
  return items;
}

/** Breadth first. @param {Path} root @param {Record<string, any>} options @param {string} syscall @returns {Plan} */
function* readFolders(root, { encoding, recursive, withFileTypes }, syscall) {
  const found = [];
  /** @type {[Path, Path][]} */
  const queue = [[root, '']];
  for (const [folder, relative] of queue) {
    const items = check(yield* list(folder, encoding), syscall, folder);
    for (let at = 0; at < items.length; at += 2) {
      const name = items[at];
      const shown = relative.length ? childOf(relative, name) : name;
      found.push(withFileTypes ? new Dirent(name, items[at + 1], folder) : shown);
      if (!recursive || items[at + 1] === TYPES.File) continue;
      const path =
        typeof folder === 'string' && typeof name === 'string' ? paths().join(folder, name) : childOf(folder, name);
      // As in Node, readdir() follows links to folders.
      const type =
        items[at + 1] === TYPES.SymbolicLink && syscall === 'scandir' ? yield* typeAt(path, 0) : items[at + 1];
      if (type === TYPES.Directory) queue.push([path, shown]);
    }
  }
  return found;
}

/** What someone else has removed meanwhile is no failure. @param {Path} path @param {number} type @returns {Plan} */
function* removeTree(path, type) {
  if (type === TYPES.Directory) {
    // As bytes, since a name need not be UTF-8.
    const items = yield [jobs.list, path, null, 0, 1];
    for (let at = 0; !failed(items) && at < items.length; at += 2) {
      const child = childOf(path, items[at]);
      yield* removeTree(child, items[at + 1] || (yield* typeAt(child)));
    }
  }
  const syscall = type === TYPES.Directory ? 'rmdir' : 'unlink';
  const result = yield [jobs[syscall], path];
  if (result !== errno.ENOENT) check(result, syscall, path);
}

/**
 * Node's SystemError, for a refusal that no system call made.
 * @param {string} code
 * @param {string} title
 * @param {{code: keyof typeof errno, message: string, path: string, syscall: string}} facts
 */
function refusal(code, title, facts) {
  const { message, path, syscall } = facts;
  const info = { ...facts, errno: -errno[facts.code] };
  const text = `${title}: ${syscall} returned ${facts.code} (${message}) ${path}`;
  const error = require('../../format/errors.js').codedError(Error, code, text);
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  error.stack = error.stack?.replace(/^Error/, error.name);
  return Object.assign(error, { info, errno: info.errno, syscall, path });
}

/** @type {import('./arguments.js').Calls} */
const calls = {
  *mkdir(path, options) {
    const { mode, recursive = false } = typeof options === 'object' ? (options ?? {}) : { mode: options };
    path = pathOf(path);
    validateBoolean(recursive, 'options.recursive');
    if (!recursive) return void check(yield [jobs.mkdir, path, null, 0, modeOf(mode, 0o777)], 'mkdir', path);
    return check(yield* makeWithParents(path.toString(), modeOf(mode, 0o777)), 'mkdir', path);
  },
  *mkdtemp(prefix, options) {
    const { encoding } = optionsOf(options);
    prefix = pathOf(prefix, 'prefix');
    for (let attempt = 1; ; attempt++) {
      const path = prefix + randomName();
      const result = yield [jobs.mkdir, path, null, 0, 0o700];
      if (result === errno.EEXIST && attempt < NAME_ATTEMPTS) continue;
      check(result, 'mkdtemp', `${prefix}XXXXXX`);
      return rawNames(encoding) ? nameIn(given.bytesOf(path, 'utf8', 'prefix').slice().buffer, encoding) : path;
    }
  },
  *readdir(path, options) {
    return yield* readFolders(pathOf(path), optionsOf(options), 'scandir');
  },
  *opendir(path, options) {
    path = pathOf(path);
    const entries = yield* readFolders(path, { ...optionsOf(options), withFileTypes: true }, 'opendir');
    return new (require('./dir.js').Dir)(path, entries);
  },
  *rmdir(path, options) {
    path = pathOf(path);
    if (options?.recursive !== undefined)
      throw require('../../format/errors.js').invalidArgValue(
        'options.recursive',
        options.recursive,
        'is no longer supported',
      );
    check(yield [jobs.rmdir, path], 'rmdir', path);
  },
  *rm(path, options = {}) {
    path = pathOf(path);
    validateObject(options, 'options');
    const { force = false, recursive = false } = options;
    validateBoolean(force, 'options.force');
    validateBoolean(recursive, 'options.recursive');
    const type = yield* typeAt(path);
    if (force && type === errno.ENOENT) return;
    if (check(type, 'lstat', path) === TYPES.Directory && !recursive)
      throw refusal('ERR_FS_EISDIR', 'Path is a directory', {
        code: 'EISDIR',
        message: 'is a directory',
        path: `${path}`,
        syscall: 'rm',
      });
    yield* removeTree(path, type);
  },
};

module.exports = { calls, list, refusal, typeAt };
