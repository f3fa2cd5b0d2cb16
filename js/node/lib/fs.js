// Node's `fs`.
const { jobs, perform } = require('native:fs');
const { defineLazily } = require('../../host/lazy.js');
const { pathOf, timeOf } = require('../fs/arguments.js');
const { callbackForm, named, names, syncForm } = require('../fs/calls.js');

/** @type {Record<string, any>} */
const fs = {};
for (const name of names) {
  if (name === 'nativeRealpath') continue;
  fs[name] = callbackForm(name);
  fs[`${name}Sync`] = syncForm(name);
}
fs._toUnixTimestamp = timeOf;
fs.realpath.native = callbackForm('nativeRealpath');
fs.realpathSync.native = syncForm('nativeRealpath');

/** @param {unknown} path */
fs.existsSync = function existsSync(path) {
  try {
    return perform([jobs.access, pathOf(path)]) === 0;
  } catch {
    return false;
  }
};

/** @param {unknown} path @param {(exists: boolean) => void} callback */
fs.exists = function exists(path, callback) {
  require('../../format/validate.js').validateFunction(callback, 'cb');
  try {
    fs.access(path, (/** @type {unknown} */ error) => callback(!error));
  } catch {
    callback(false);
  }
};
/** @param {unknown} path */
fs.exists[Symbol.for('nodejs.util.promisify.custom')] = (path) => new Promise((resolve) => fs.exists(path, resolve));

/** @param {unknown} path @param {unknown} [options] */
fs.createReadStream = (path, options) => new fs.ReadStream(path, options);
/** @param {unknown} path @param {unknown} [options] */
fs.createWriteStream = (path, options) => new fs.WriteStream(path, options);

/** @type {[() => any, string][]} */
const ELSEWHERE = [
  [() => require('../fs/watch.js'), 'watch'],
  [() => require('../fs/watch-file.js'), 'watchFile unwatchFile'],
  [() => require('../fs/disposable.js'), 'mkdtempDisposableSync'],
  [() => require('../fs/blob.js'), 'openAsBlob openAsBlobSync'],
];
for (const [load, list] of ELSEWHERE)
  for (const name of list.split(' '))
    fs[name] = named((/** @type {unknown[]} */ ...args) => load()[name](...args), name);
// Only macOS has these.
fs.lchmod = fs.lchmodSync = undefined;

function streams() {
  const classes = require('../fs/streams.js');
  classes.defaults.fs = fs;
  return classes;
}

defineLazily(
  fs,
  {
    constants: () => require('../fs/constants.js').constants,
    promises: () => require('./fs/promises.js'),
    Dir: () => require('../fs/dir.js').Dir,
    Dirent: () => require('../fs/stats.js').Dirent,
    Stats: () => require('../fs/stats.js').Stats,
    ReadStream: () => streams().ReadStream,
    WriteStream: () => streams().WriteStream,
    FileReadStream: () => streams().ReadStream,
    FileWriteStream: () => streams().WriteStream,
  },
  true,
);

module.exports = fs;
