// fs.watchFile, which compares a file's status at intervals.
const { jobs, simulated, submit } = require('native:fs');
const { clearTimeout, setTimeout } = require('native:node_timers');
const { nextTick } = require('native:schedule');
const { validateFunction, validateUint32 } = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');
const { resolve } = require('../lib/path.js');
const { failed, pathOf } = require('./arguments.js');
const { BigIntStats, Stats, withNanoseconds, zeroStats } = require('./stats.js');

const COMPARED = 'dev mode uid gid ino size mtimeMs ctimeMs birthtimeMs mtimeNs ctimeNs'.split(' ');

/** A simulated run copies a file when it is watched. A later copy would have a new inode, and look like a change. @param {string} path */
function makePrivate(path) {
  const subscription = require('./changes.js').subscribe(path, false, () => {});
  if (typeof subscription !== 'number') subscription.close();
}

class StatWatcher extends EventEmitter {
  #path;
  #interval;
  #big;
  #references;
  /** @type {any} */
  #timer;
  #stopped = false;
  /** The last status that was had. @type {any} */
  #known;
  /** The last look's errno, or 0. @type {number | undefined} */
  #error;

  /** @param {string} path @param {Record<string, any>} options */
  constructor(path, { bigint, interval = 5007, persistent = true }) {
    super();
    validateUint32(interval, 'interval');
    this.#path = path;
    this.#interval = Math.min(interval, 2 ** 31 - 1);
    this.#big = Boolean(bigint);
    this.#references = persistent ? 1 : 0;
    this.#known = zeroStats(this.#big);
    if (simulated) makePrivate(path);
    this.#look();
  }

  #look() {
    const { prototype } = this.#big ? BigIntStats : Stats;
    submit([jobs.stat, this.#path, prototype, 0, Number(this.#big)], (result) => this.#compare(result));
  }

  /** @param {any} result */
  #compare(result) {
    if (this.#stopped) return;
    this.#timer = setTimeout(() => this.#look(), this.#interval);
    if (!this.#references) this.#timer.unref();
    const [previous, previousError] = [this.#known, this.#error];
    this.#error = failed(result) ? result : 0;
    if (this.#error) {
      if (this.#error !== previousError) this.emit('change', zeroStats(this.#big), previous);
      return;
    }
    this.#known = this.#big ? withNanoseconds(result) : result;
    if (previousError === undefined) return;
    if (previousError || COMPARED.some((name) => result[name] !== previous[name]))
      this.emit('change', result, previous);
  }

  stop() {
    if (this.#stopped) return;
    this.#stopped = true;
    clearTimeout(this.#timer);
    nextTick(() => this.emit('stop'));
  }

  /** Each listener counts, so it takes as many calls of unref() as there are listeners. */
  ref() {
    this.#references = Math.min(this.#references + 1, Math.max(1, this.listenerCount('change')));
    this.#timer?.ref();
    return this;
  }

  unref() {
    if (this.#references && !--this.#references) this.#timer?.unref();
    return this;
  }
}

/** @type {Map<string, StatWatcher>} */
const watchers = new Map();

/** @param {unknown} file @param {any} options @param {any} [listener] */
function watchFile(file, options, listener) {
  const path = resolve(`${pathOf(file)}`);
  if (options === null || typeof options !== 'object') [options, listener] = [{}, options];
  validateFunction(listener, 'listener');
  const existing = watchers.get(path);
  const watcher = (existing ?? new StatWatcher(path, options)).on('change', listener);
  watchers.set(path, watcher);
  if (existing && (options.persistent ?? true)) existing.ref();
  return watcher;
}

/** @param {unknown} file @param {any} [listener] */
function unwatchFile(file, listener) {
  const path = resolve(`${pathOf(file)}`);
  const watcher = watchers.get(path);
  if (!watcher) return;
  const before = watcher.listenerCount('change');
  if (typeof listener === 'function') watcher.removeListener('change', listener);
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') < before) watcher.unref();
  if (watcher.listenerCount('change')) return;
  watcher.stop();
  watchers.delete(path);
}

module.exports = { unwatchFile, watchFile };
