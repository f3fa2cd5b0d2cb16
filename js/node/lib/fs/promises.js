// Node's `fs/promises`.
const { defineLazily } = require('../../../host/lazy.js');
const { throwIfAborted } = require('../../../format/validate.js');
const { optionsOf } = require('../../fs/arguments.js');
const { names, promiseForm } = require('../../fs/calls.js');

/** @type {Record<string, any>} */
const promises = {};
// The calls on descriptors are FileHandle's.
for (const name of names) if (!/^(?:f|close$|native|(?:read|write)v?$)/.test(name)) promises[name] = promiseForm(name);
const plain = { ...promises };

/** @param {unknown} file @returns {file is Record<string, Function>} */
const isHandle = (file) => typeof file === 'object' && file instanceof require('../../fs/handle.js').FileHandle;

/** Writes what an iterable yields, each part as it comes. @param {any} file @param {any} parts @param {Record<string, any>} options */
async function writeParts(file, parts, { encoding, flag, flush, mode, signal }) {
  throwIfAborted(signal);
  const fd = typeof file === 'number' ? file : await plain.open(file, flag, mode);
  try {
    for await (const part of parts) await plain.writeFile(fd, part, { encoding, signal });
    throwIfAborted(signal);
    if (flush) await promiseForm('fsync')(fd);
  } finally {
    if (fd !== file) await promiseForm('close')(fd);
  }
}

/** @param {'writeFile' | 'appendFile'} name @param {string} flag @returns {(file: unknown, data: any, options?: unknown) => Promise<void>} */
const wholeWriter = (name, flag) => async (file, data, options) => {
  if (isHandle(file)) await file.writeFile(data, options);
  else if (typeof data !== 'object' || ArrayBuffer.isView(data) || !require('../../stream/status.js').isIterable(data))
    await plain[name](file, data, options);
  else await writeParts(file, data, { flag, ...optionsOf(options) });
};

Object.assign(promises, {
  /** @param {unknown[]} args */
  open: async (...args) => new (require('../../fs/handle.js').FileHandle)(await plain.open(...args)),
  /** @param {unknown} file @param {unknown} [options] */
  readFile: (file, options) => (isHandle(file) ? file.readFile(options) : plain.readFile(file, options)),
  writeFile: wholeWriter('writeFile', 'w'),
  appendFile: wholeWriter('appendFile', 'a'),
  realpath: promiseForm('nativeRealpath'),
  /** @param {unknown} patterns @param {unknown} [options] */
  glob: (patterns, options) => require('../../fs/glob.js').globAsIterator(patterns, options),
  /** @param {unknown} path @param {unknown} [options] */
  watch: (path, options) => require('../../fs/watch.js').watchAsIterator(path, options),
  /** @param {unknown} prefix @param {unknown} [options] */
  mkdtempDisposable: (prefix, options) => require('../../fs/disposable.js').mkdtempDisposable(prefix, options),
  async lchmod() {
    const { codedError } = require('../../../format/errors.js');
    throw codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The lchmod() method is not implemented');
  },
});
defineLazily(promises, { constants: () => require('../../fs/constants.js').constants }, true);

module.exports = promises;
