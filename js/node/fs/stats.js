// What stat() and readdir() say of a file.

/** The top four bits of a mode, which a folder entry's d_type repeats. */
const TYPES = { FIFO: 1, CharacterDevice: 2, Directory: 4, BlockDevice: 6, File: 8, SymbolicLink: 10, Socket: 12 };
const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];
const TYPE = Symbol('type');

/** @param {any[]} fields Of a stat step. */
const typeIn = (fields) => Number(fields[1]) >> 12;

/** @param {any} stats @param {any[]} fields */
function setCounts(stats, fields) {
  stats.dev = fields[0];
  stats.mode = fields[1];
  stats.nlink = fields[2];
  stats.uid = fields[3];
  stats.gid = fields[4];
  stats.rdev = fields[5];
  stats.blksize = fields[6];
  stats.ino = fields[7];
  stats.size = fields[8];
  stats.blocks = fields[9];
}

class Stats {
  /** @param {number[]} fields */
  constructor(fields = []) {
    setCounts(this, fields);
    this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
    this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
    this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
    this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
  }
}

class BigIntStats {
  /** @param {any[]} fields */
  constructor(fields) {
    setCounts(this, fields);
    const times = TIMES.map((_, index) => BigInt(fields[10 + 2 * index]) * 10n ** 9n + BigInt(fields[11 + 2 * index]));
    TIMES.forEach((name, index) => Reflect.set(this, `${name}Ms`, times[index] / 10n ** 6n));
    TIMES.forEach((name, index) => Reflect.set(this, `${name}Ns`, times[index]));
  }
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
  addTypeTests(Class, (stats) => Number(stats.mode) >> 12);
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

module.exports = { BigIntStats, Dirent, Stats, TYPES, typeIn };
