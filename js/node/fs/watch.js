// fs.watch, and the iterator of fs/promises.
const { jobs, perform } = require('native:fs');
const { nextTick } = require('native:schedule');
const { abortError, codedError, invalidArgType, invalidArgValue, systemError } = require('../../format/errors.js');
const validate = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');
const paths = require('../lib/path.js');
const { bytesOf, errno, failed, nameIn, optionsOf, pathOf } = require('./arguments.js');
const { subscribe } = require('./changes.js');
const { TYPES, typeIn } = require('./stats.js');

const ENOSPC = -28;

/** @param {any} rule @param {string} name @returns {(path: string) => unknown} */
function testOf(rule, name) {
  if (typeof rule === 'function') return rule;
  if (rule instanceof RegExp) return (path) => path.search(rule) >= 0;
  if (typeof rule !== 'string') throw invalidArgType(name, ['string', 'RegExp', 'Function'], rule);
  if (!rule) throw invalidArgValue(name, rule, 'must be a non-empty string');
  const matches = require('../path/glob.js').matcher(rule);
  return rule.includes('/') ? matches : (path) => matches(paths.basename(path));
}

/** @param {unknown} rules @returns {(path: string) => boolean} */
function ignorer(rules) {
  const tests = Array.isArray(rules)
    ? rules.map((rule, at) => testOf(rule, `options.ignore[${at}]`))
    : rules == null
      ? []
      : [testOf(rules, 'options.ignore')];
  return (path) => tests.some((test) => test(path));
}

/** @param {number} result @param {string} syscall @param {string} path */
function watchError(result, syscall, path) {
  const error = Object.assign(systemError(result, syscall, path), { filename: path });
  if (result === ENOSPC) error.message = `ENOSPC: System limit for number of file watchers reached, watch '${path}'`;
  return error;
}

class FSWatcher extends EventEmitter {
  /** @type {{ref(keepsAlive: boolean): void, close(): void} | undefined} */
  #source;
  #closed = false;

  /** @param {import('./arguments.js').Path} path @param {Record<string, any>} options */
  constructor(path, { encoding, ignore, persistent = true, recursive, throwIfNoEntry = true }) {
    super();
    if (recursive != null) validate.validateBoolean(recursive, 'options.recursive');
    const ignores = ignorer(ignore);
    const shown = recursive ? paths.resolve(`${path}`) : `${path}`;
    /** @param {string} type @param {string | ArrayBuffer} name */
    const tell = (type, name) => {
      const bytes = typeof name === 'string' && encoding ? bytesOf(name, 'utf8', 'name').slice().buffer : name;
      if (!this.#closed) this.emit('change', type, nameIn(/** @type {string | ArrayBuffer} */ (bytes), encoding));
    };

    let result = recursive ? perform([jobs.stat, shown, null, 0]) : 0;
    const syscall = failed(result) ? 'stat' : 'watch';
    if (recursive && !failed(result) && typeIn(result) === TYPES.Directory) {
      const fail = (/** @type {Error} */ error) => this.emit('error', error);
      result = new (require('./watch-tree.js').Tree)(shown, Boolean(persistent), { ignores, tell, fail });
    } else if (!failed(result)) {
      result = subscribe(path, Boolean(persistent), (renames, bytes) => {
        const name = bytes.byteLength ? bytes : paths.basename(shown);
        if (ignore == null || !ignores(nameIn(name, 'utf8'))) tell(renames && !recursive ? 'rename' : 'change', name);
      });
    }
    if (!failed(result)) this.#source = result;
    else if (throwIfNoEntry || result !== errno.ENOENT) throw watchError(result, syscall, shown);
  }

  close() {
    if (this.#closed) return;
    this.#closed = true;
    this.#source?.close();
    nextTick(() => this.emit('close'));
  }

  ref() {
    this.#source?.ref(true);
    return this;
  }

  unref() {
    this.#source?.ref(false);
    return this;
  }
}

/** @param {unknown} path @param {any} [options] @param {any} [listener] */
function watch(path, options, listener) {
  if (typeof options === 'function') listener = options;
  options = optionsOf(options);
  const watcher = new FSWatcher(pathOf(path, 'filename'), options);
  if (listener) watcher.on('change', listener);
  const { signal } = options;
  const close = () => watcher.close();
  if (signal?.aborted) nextTick(close);
  else if (signal) {
    signal.addEventListener('abort', close);
    watcher.once('close', () => signal.removeEventListener('abort', close));
  }
  return watcher;
}

/** @param {unknown} path @param {any} [options] */
async function* watchAsIterator(path, options = {}) {
  const target = pathOf(path, 'filename');
  validate.validateObject(options, 'options');
  const { maxQueue = 2048, overflow = 'ignore', persistent = true, signal } = optionsOf(options);
  validate.validateBoolean(persistent, 'options.persistent');
  validate.validateInteger(maxQueue, 'options.maxQueue');
  validate.validateOneOf(overflow, 'options.overflow', ['ignore', 'error']);
  validate.throwIfAborted(signal);

  /** @type {object[]} */
  const queue = [];
  /** @type {Error | undefined} */
  let failure;
  let wake = () => {};
  /** @param {Error} error */
  const fail = (error) => ((failure ??= error), wake());
  const abort = () => fail(abortError(signal.reason));
  const watcher = new FSWatcher(target, options).on('error', fail);
  watcher.on('change', (/** @type {string} */ eventType, /** @type {unknown} */ filename) => {
    if (queue.length < maxQueue) queue.push({ __proto__: null, eventType, filename });
    else if (overflow === 'ignore') require('../process/warnings.js').emitWarning('fs.watch maxQueue exceeded');
    else fail(codedError(Error, 'ERR_FS_WATCH_QUEUE_OVERFLOW', `fs.watch() queued more than ${maxQueue} events`));
    wake();
  });
  signal?.addEventListener('abort', abort);
  try {
    while (!failure) {
      if (queue.length) yield queue.shift();
      else await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
    throw failure;
  } finally {
    watcher.close();
    signal?.removeEventListener('abort', abort);
  }
}

module.exports = { watch, watchAsIterator };
