// fs.cp(): copies a file, a link or a tree.
const { flags, jobs } = require('native:fs');
const { codedError } = require('../../format/errors.js');
const { validateBoolean, validateFunction, validateObject } = require('../../format/validate.js');
const paths = require('../lib/path.js');
const { check, errno, pathOf } = require('./arguments.js');
const contents = require('./contents.js');
const entries = require('./entries.js');
const folders = require('./folders.js');
const { BigIntStats } = require('./stats.js');

/** @typedef {import('./arguments.js').Plan} Plan */

/** @satisfies {Record<string, [keyof typeof errno, string]>} */
const REFUSALS = {
  CP_DIR_TO_NON_DIR: ['EISDIR', 'Cannot overwrite non-directory with directory'],
  CP_EEXIST: ['EEXIST', 'Target already exists'],
  CP_EINVAL: ['EINVAL', 'Invalid src or dest'],
  CP_FIFO_PIPE: ['EINVAL', 'Cannot copy a FIFO pipe'],
  CP_NON_DIR_TO_DIR: ['ENOTDIR', 'Cannot overwrite directory with non-directory'],
  CP_SOCKET: ['EINVAL', 'Cannot copy a socket file'],
  EISDIR: ['EISDIR', 'Path is a directory'],
};
const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

/** @param {keyof typeof REFUSALS} kind @param {string} message @param {string} path */
function refuse(kind, message, path) {
  const [code, title] = REFUSALS[kind];
  throw folders.refusal(`ERR_FS_${kind}`, title, { message, path, syscall: 'cp', code });
}

/** @param {any} a @param {any} b */
const same = (a, b) => a.ino === b?.ino && a.dev === b.dev;

/** Tells only its identity and type. @param {string} path @param {boolean} follows @returns {Plan} */
function* statIfThere(path, follows) {
  const result = yield [jobs.stat, path, BigIntStats.prototype, follows ? 0 : flags.AT_SYMLINK_NOFOLLOW, 1, 1];
  return result === errno.ENOENT ? undefined : check(result, follows ? 'stat' : 'lstat', path);
}

/** By identity, since links give a folder many names. @param {string} from @param {any} source @param {string} to @returns {Plan} */
function* refuseIfInside(from, source, to) {
  for (let path = paths.resolve(to); path !== '/';) {
    path = paths.dirname(path);
    if (same(source, yield* statIfThere(path, true)))
      refuse('CP_EINVAL', `cannot copy ${from} to a subdirectory of self ${to}`, to);
  }
}

/** @param {string} from @param {string} to @param {Record<string, any>} options @param {boolean} top @returns {Plan} */
function* copy(from, to, options, top) {
  const wanted = !options.filter || options.filter(from, to);
  if (!(typeof wanted?.then === 'function' ? yield wanted : wanted)) return;
  const source = yield* entries[options.dereference ? 'stat' : 'lstat'](from, { bigint: true });
  const target = yield* statIfThere(to, options.dereference);
  if (same(source, target)) refuse('CP_EINVAL', 'src and dest cannot be the same', to);
  if (target && source.isDirectory() && !target.isDirectory())
    refuse('CP_DIR_TO_NON_DIR', `cannot overwrite non-directory ${to} with directory ${from}`, to);
  if (target?.isDirectory() && !source.isDirectory())
    refuse('CP_NON_DIR_TO_DIR', `cannot overwrite directory ${to} with non-directory ${from}`, to);
  if (source.isSocket()) refuse('CP_SOCKET', `cannot copy a socket file: ${to}`, to);
  if (source.isFIFO()) refuse('CP_FIFO_PIPE', `cannot copy a FIFO pipe: ${to}`, to);
  if (source.isDirectory() && top) {
    yield* refuseIfInside(from, source, to);
    if (!options.recursive) refuse('EISDIR', `${from} is a directory (not copied)`, from);
  }
  if (top && !target) yield* folders.calls.mkdir(paths.dirname(to), { recursive: true });

  if (source.isDirectory()) {
    if (!target) yield* folders.calls.mkdir(to);
    const items = check(yield* folders.list(from, 'utf8'), 'opendir', from);
    for (let at = 0; at < items.length; at += 2)
      yield* copy(paths.join(from, items[at]), paths.join(to, items[at]), options, false);
    if (!target) yield* entries.chmod(to, Number(source.mode));
  } else if (source.isSymbolicLink()) {
    const text = yield* entries.readlink(from);
    if (target?.isSymbolicLink()) yield* entries.unlink(to);
    yield* entries.symlink(options.verbatimSymlinks ? text : paths.resolve(paths.dirname(from), text), to);
  } else if (!target || options.force) {
    if (target) yield* entries.unlink(to);
    yield* contents.copyFile(from, to, options.mode);
    if (options.preserveTimestamps) yield* entries.utimes(to, source.atime, source.mtime);
  } else if (options.errorOnExist) {
    refuse('CP_EEXIST', `${to} already exists`, to);
  }
}

/** @param {unknown} from @param {unknown} to @param {any} options @returns {Plan} */
function* cp(from, to, options = {}) {
  validateObject(options, 'options');
  options = { ...SWITCHES, ...options };
  for (const name in SWITCHES) validateBoolean(options[name], `options.${name}`);
  if (options.filter !== undefined) validateFunction(options.filter, 'options.filter');
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  yield* copy(pathOf(from, 'src').toString(), pathOf(to, 'dest').toString(), options, true);
}

module.exports = { cp };
