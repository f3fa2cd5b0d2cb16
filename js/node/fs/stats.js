// What stat() and readdir() say of a file.

/** The top four bits of a mode, which a folder entry's d_type repeats. */
const TYPES = { FIFO: 1, CharacterDevice: 2, Directory: 4, BlockDevice: 6, File: 8, SymbolicLink: 10, Socket: 12 };
const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];
const FIELDS = 'dev mode nlink uid gid rdev blksize ino size blocks atimeMs mtimeMs ctimeMs birthtimeMs'.split(' ');
const TYPE = Symbol('type');

/** @param {{mode: number | bigint}} stats */
const typeIn = (stats) => Number(stats.mode) >> 12;

// A stat step makes the instances of these.
class Stats {
  /** @param {unknown[]} values */
  constructor(...values) {
    FIELDS.forEach((name, at) => Reflect.set(this, name, values[at]));
  }
}
class BigIntStats {}
class StatFs {}

/** Finishes what a step has made of a BigIntStats. @param {any} stats */
function withNanoseconds(stats) {
  for (const name of TIMES) stats[`${name}Ns`] += stats[`${name}Ms`] * 10n ** 6n;
  return stats;
}

/** Stands for a file that is not there. @param {boolean} big */
function zeroStats(big) {
  if (!big) return new Stats(...FIELDS.map(() => 0));
  const names = [...FIELDS, ...TIMES.map((name) => `${name}Ns`)];
  return Object.assign(new BigIntStats(), Object.fromEntries(names.map((name) => [name, 0n])));
}

class Dirent {
  /** @param {unknown} name @param {number} type @param {unknown} parentPath */
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    // As fs.constants numbers them.
    Reflect.set(this, TYPE, DIRENT_TYPES.indexOf(type));
  }
}
const { File, Directory, SymbolicLink, FIFO, Socket, CharacterDevice, BlockDevice } = TYPES;
const DIRENT_TYPES = [0, File, Directory, SymbolicLink, FIFO, Socket, CharacterDevice, BlockDevice];

/** @param {Function} Class @param {(self: any) => number} typeOf */
function addTypeTests(Class, typeOf) {
  for (const [name, type] of Object.entries(TYPES)) {
    const value = /** @this {object} */ function () {
      return typeOf(this) === type;
    };
    Object.defineProperty(Class.prototype, `is${name}`, { value, writable: true, configurable: true });
  }
}

addTypeTests(Dirent, (entry) => DIRENT_TYPES[entry[TYPE]]);
for (const Class of [Stats, BigIntStats]) {
  addTypeTests(Class, typeIn);
  for (const name of TIMES) {
    Object.defineProperty(Class.prototype, name, {
      enumerable: true,
      configurable: true,
      get() {
        return (this[name] = new Date(Math.round(Number(this[`${name}Ms`]))));
      },
      set(value) {
        Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

module.exports = { BigIntStats, Dirent, StatFs, Stats, TYPES, typeIn, withNanoseconds, zeroStats };
