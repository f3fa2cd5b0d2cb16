// A source with the options that say where it stands.
const { codedError, invalidArgType } = require('../../format/errors.js');
const { validateBoolean, validateFunction, validateInt32, validateString } = require('../../format/validate.js');
const { constants } = require('./contexts.js');

/** Past this, a source is given no column of its own. */
const MAX_INDENT = 1e5;

/** @param {Function} callback @param {() => unknown} owner @returns {(specifier: string, type?: string) => Promise<object>} */
const importerOf = (callback, owner) => async (specifier, type) => {
  const namespace = await callback(specifier, owner(), { __proto__: null, ...(type && { type }) }, 'evaluation');
  if (require('../lib/util/types.js').isModuleNamespaceObject(namespace)) return namespace;
  throw codedError(Error, 'ERR_VM_MODULE_NOT_MODULE', 'Provided module is not an instance of Module');
};

class Source {
  /** @param {any} options @param {string} defaultName @param {() => unknown} owner What import() names as its referrer. */
  constructor(options, defaultName, owner) {
    const { filename = defaultName, lineOffset = 0, columnOffset = 0, cachedData, produceCachedData = false } = options;
    validateString(filename, 'options.filename');
    validateInt32(lineOffset, 'options.lineOffset');
    validateInt32(columnOffset, 'options.columnOffset');
    if (cachedData !== undefined && !ArrayBuffer.isView(cachedData)) {
      throw invalidArgType('options.cachedData', ['Buffer', 'TypedArray', 'DataView'], cachedData);
    }
    validateBoolean(produceCachedData, 'options.produceCachedData');
    /** @type {string} */
    this.file = filename;
    this.firstLine = Math.min(lineOffset + 1, 2 ** 30);
    this.indent = ' '.repeat(columnOffset > 0 && columnOffset <= MAX_INDENT ? columnOffset : 0);
    /** There is no code cache, and these say so. */
    this.cacheReport = {
      ...(cachedData && { cachedDataRejected: true }),
      ...(produceCachedData && { cachedDataProduced: false }),
    };

    const { importModuleDynamically: callback } = options;
    if (callback === undefined || callback === constants.USE_MAIN_CONTEXT_DEFAULT_LOADER) return;
    validateFunction(callback, 'options.importModuleDynamically');
    require('../modules/esm.js').graph.importers.set(filename, importerOf(callback, owner));
  }

  /** The text as it stands at its column. @param {string} text */
  placed(text) {
    return this.indent + (text.startsWith('#!') ? `//${text.slice(2)}` : text);
  }

  /** Puts the line that an error comes from above its stack. @param {any} error @param {string} text */
  decorate(error, text) {
    if (!require('../lib/util/types.js').isNativeError(error) || decorated.has(error)) return;
    const { stack } = error;
    const start = typeof stack === 'string' ? stack.indexOf('\n    at ') : -1;
    const [, file, line, column] = (start >= 0 && TOP_FRAME.exec(`${stack}`.slice(start))) || [];
    const row = Number(line) - this.firstLine;
    const shown = file === this.file ? text.split(/\r?\n/)[row] : undefined;
    if (shown === undefined) return;
    decorated.add(error);
    const before = shown.slice(0, Math.max(0, Number(column) - 1 - (row ? 0 : this.indent.length)));
    const thrown = /\bthrow\s+(?:new\s+)?[\w$.]*$/.exec(before);
    const mark = `${before.slice(0, thrown?.index).replace(/[^\t]/g, ' ')}^`;
    Reflect.set(error, 'stack', `${file}:${line}\n${shown}\n${mark}\n\n${stack}`);
  }

  /** @param {import('./contexts.js').Realm} realm @param {string} text @param {string} [head] A line of ours that comes first. */
  compile([, compile], text, head = '', tail = '') {
    try {
      return compile(head + this.placed(text) + tail, this.file, this.firstLine - (head ? 1 : 0));
    } catch (error) {
      this.decorate(error, text);
      throw error;
    }
  }
}

const TOP_FRAME = /^\n {4}at (?:.*? \()?(.*):(-?\d+):(\d+)\)?(?:\n|$)/;
/** @type {WeakSet<object>} */
const decorated = new WeakSet();

module.exports = { Source };
