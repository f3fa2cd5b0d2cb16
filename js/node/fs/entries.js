// The calls on one entry of the file system: its status, rights, times, names and links.
const { flags, jobs } = require('native:fs');
const { validateInteger } = require('../../format/validate.js');
const given = require('./arguments.js');
const { BigIntStats, StatFs, Stats, withNanoseconds } = require('./stats.js');

const { check, descriptorOf, errno, failed, modeOf, nameIn, optionsOf, pathOf, rawNames, timeOf } = given;
const NO_FOLLOW = flags.AT_SYMLINK_NOFOLLOW;

/** @type {import('./arguments.js').Calls} */
const calls = {
  *access(path, mode) {
    path = pathOf(path);
    validateInteger((mode ??= 0), 'mode', 0, 7);
    check(yield [jobs.access, path, null, 0, mode], 'access', path);
  },
  *statfs(path, options) {
    path = pathOf(path);
    return check(yield [jobs.statfs, path, StatFs.prototype, 0, options?.bigint ? 1 : 0], 'statfs', path);
  },
  *unlink(path) {
    path = pathOf(path);
    check(yield [jobs.unlink, path], 'unlink', path);
  },
  *rename(from, to) {
    [from, to] = [pathOf(from, 'oldPath'), pathOf(to, 'newPath')];
    check(yield [jobs.rename, from, to], 'rename', from, to);
  },
  *link(from, to) {
    [from, to] = [pathOf(from, 'existingPath'), pathOf(to, 'newPath')];
    check(yield [jobs.link, from, to], 'link', from, to);
  },
  *symlink(target, path) {
    [target, path] = [pathOf(target, 'target'), pathOf(path)];
    check(yield [jobs.symlink, path, target], 'symlink', target, path);
  },
  *readlink(path, options) {
    const { encoding } = optionsOf(options);
    path = pathOf(path);
    return nameIn(check(yield [jobs.readlink, path, null, 0, rawNames(encoding)], 'readlink', path), encoding);
  },
  /** What fs.realpath.native and the promise form do. */
  *nativeRealpath(path, options) {
    const { encoding } = optionsOf(options);
    path = pathOf(path);
    return nameIn(check(yield [jobs.realpath, path, null, 0, rawNames(encoding)], 'realpath', path), encoding);
  },
  /** This one resolves `..` before links, and blames the first part of the path that is missing. */
  *realpath(path, options) {
    const { encoding } = optionsOf(options);
    const whole = require('../lib/path.js').resolve(pathOf(path).toString());
    const result = yield [jobs.realpath, whole, null, 0, rawNames(encoding)];
    if (!failed(result)) return nameIn(result, encoding);
    let part = '';
    for (const name of whole.split('/').slice(1)) {
      part += `/${name}`;
      yield* calls.lstat(part);
      yield* calls.stat(part);
    }
    check(result, 'realpath', whole);
  },
};

// Each of these takes a path, or with `l` does not follow a link, or with `f` takes a descriptor.
for (const [prefix, targetOf, how] of /** @type {const} */ ([
  ['', pathOf, 0],
  ['l', pathOf, NO_FOLLOW],
  ['f', descriptorOf, 0],
])) {
  const statName = `${prefix}stat`;
  calls[statName] = function* (target, options) {
    target = targetOf(target);
    const big = options?.bigint;
    const result = yield [jobs.stat, target, (big ? BigIntStats : Stats).prototype, how, big ? 1 : 0];
    if (typeof result === 'object') return big ? withNanoseconds(result) : result;
    if (options?.throwIfNoEntry !== false || (result !== errno.ENOENT && result !== errno.ENOTDIR))
      check(result, statName, target);
  };
  calls[`${prefix}chown`] = function* (target, user, group) {
    target = targetOf(target);
    validateInteger(user, 'uid', -1, 2 ** 32 - 1);
    validateInteger(group, 'gid', -1, 2 ** 32 - 1);
    check(yield [jobs.chown, target, null, how, user, group], `${prefix}chown`, target);
  };
  calls[`${prefix}utimes`] = function* (target, accessed, modified) {
    target = targetOf(target);
    check(yield [jobs.utimes, target, null, how, timeOf(accessed), timeOf(modified)], `${prefix}utime`, target);
  };
  if (how === NO_FOLLOW) continue; // A link has no mode of its own.
  calls[`${prefix}chmod`] = function* (target, mode) {
    target = targetOf(target);
    check(yield [jobs.chmod, target, null, 0, modeOf(mode)], `${prefix}chmod`, target);
  };
}

module.exports = calls;
