// fs.Dir: a folder's entries, one at a time. They were all read when it was opened.
const { asFromPool, nextTick } = require('native:schedule');
const { codedError } = require('../../format/errors.js');
const { validateFunction } = require('../../format/validate.js');
const { asyncDispose } = require('../stream/inherit.js');

const BATCH = 32;

/** @typedef {(error: unknown, value?: unknown) => void} Callback */

class Dir {
  #path;
  /** @type {unknown[] | null} */
  #entries;
  #index = 0;

  /** @param {unknown} path @param {unknown[]} entries */
  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries;
  }

  get path() {
    return this.#path;
  }

  #open() {
    if (!this.#entries) throw codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries;
  }

  /**
   * Answers from a poll phase where Node would go to the disk, and else from a tick.
   * @param {() => unknown} act
   * @param {boolean} polls
   * @param {Callback} [callback]
   * @returns {Promise<unknown> | undefined}
   */
  #later(act, polls, callback) {
    if (callback === undefined) return new Promise((resolve) => this.#later(act, polls, (_, value) => resolve(value)));
    validateFunction(callback, 'callback');
    const answer = callback.bind(undefined, null, act());
    if (polls) asFromPool(answer);
    else nextTick(answer);
  }

  readSync() {
    return this.#open()[this.#index++] ?? null;
  }

  closeSync() {
    this.#open();
    this.#entries = null;
  }

  /** @param {Callback} [callback] */
  read(callback) {
    const polls = this.#index % BATCH === 0 || this.#index >= (this.#entries?.length ?? 0);
    return this.#later(() => this.readSync(), polls, callback);
  }

  /** @param {Callback} [callback] */
  close(callback) {
    return this.#later(() => this.closeSync(), true, callback);
  }

  async *entries() {
    try {
      for (let entry; (entry = await this.read());) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  async [asyncDispose]() {
    if (this.#entries) await this.close();
  }
}

module.exports = { Dir };
