// The inside of a readable stream: its state, its reader, and when its source is pulled.
const { Latch, Queue, attempt, ignore, invalidState } = require('./common.js');

/**
 * @typedef {object} Read What a reader does with each outcome.
 * @property {(chunk: any) => void} chunk
 * @property {(last?: any) => void} close
 * @property {(error: unknown) => void} error
 */
/**
 * @typedef {object} Steps Each is given the script's controller, or the reason.
 * @property {(controller: any) => unknown} [start]
 * @property {(controller: any) => unknown} [pull]
 * @property {(reason: any) => unknown} [cancel]
 */

/** A subclass holds the queue. */
class Source {
  /** @type {'readable' | 'closed' | 'errored'} */
  state = 'readable';
  /** @type {unknown} */
  failure;
  /** @type {Lock | undefined} */
  lock;
  /** @type {object | undefined} */
  controller;
  /** Made by whoever waits for the end without taking the lock. @type {PromiseWithResolvers<void> | undefined} */
  ended;
  disturbed = false;
  closing = false;
  holdsBytes = false;
  #started = false;
  #pulling = false;
  #pullAgain = false;

  /** @param {Steps} steps @param {number} mark */
  constructor(steps, mark) {
    this.steps = steps;
    this.mark = mark;
  }

  get queued() {
    return 0;
  }
  clear() {}
  /** @param {Read} _read */
  serve(_read) {}
  released() {}

  get isOpen() {
    return this.state === 'readable' && !this.closing;
  }

  get desiredSize() {
    return this.state === 'errored' ? null : this.state === 'closed' ? 0 : this.mark - this.queued;
  }

  get waiting() {
    return this.lock?.reads.length ?? 0;
  }

  get wantsMore() {
    return this.#started && this.isOpen && (this.waiting > 0 || this.mark > this.queued);
  }

  start() {
    const result = this.steps.start?.(this.controller);
    new Promise((resolve) => resolve(result)).then(
      () => {
        this.#started = true;
        this.pull();
      },
      (error) => this.fail(error),
    );
    return this;
  }

  pull() {
    if (!this.wantsMore) return;
    this.#pullAgain = this.#pulling;
    if (this.#pulling) return;
    this.#pulling = true;
    attempt(this.steps.pull, this.controller).then(
      () => {
        this.#pulling = false;
        if (this.#pullAgain) this.pull();
      },
      (error) => this.fail(error),
    );
  }

  /** The queue is empty for good. */
  finish() {
    this.state = 'closed';
    this.steps = {};
    this.ended?.resolve();
    this.lock?.closed.resolve();
    if (this.lock && !this.lock.byob) for (const read of this.lock.reads.takeAll()) read.close();
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'readable') return;
    this.clear();
    this.state = 'errored';
    this.failure = error;
    this.steps = {};
    this.ended?.reject(error);
    this.lock?.closed.reject(error);
    for (const read of this.lock?.reads.takeAll() ?? []) read.error(error);
  }

  /** @param {unknown} reason @returns {Promise<void>} */
  cancel(reason) {
    this.disturbed = true;
    if (this.state === 'closed') return Promise.resolve();
    if (this.state === 'errored') return Promise.reject(this.failure);
    const { cancel } = this.steps;
    this.finish();
    for (const read of this.lock?.reads.takeAll() ?? []) read.close();
    this.clear();
    return attempt(cancel, reason).then(ignore);
  }
}

/** The inside of a reader. */
class Lock {
  /** @type {Queue<Read>} */
  reads = new Queue();
  closed = new Latch();

  /** @param {Source} source @param {boolean} [byob] */
  constructor(source, byob = false) {
    if (source.lock) throw invalidState('ReadableStream is locked');
    /** @type {Source | undefined} */
    this.source = source;
    this.byob = byob;
    source.lock = this;
    if (source.state === 'closed') this.closed.resolve();
    else if (source.state === 'errored') this.closed.reject(source.failure);
  }

  /** Its source, unless it has been released. */
  get held() {
    if (!this.source) throw invalidState('The reader is not attached to a stream');
    return this.source;
  }

  /** @param {Read} read */
  read(read) {
    const source = this.held;
    source.disturbed = true;
    if (source.state === 'closed') read.close();
    else if (source.state === 'errored') read.error(source.failure);
    else source.serve(read);
  }

  release() {
    if (!this.source) return;
    this.closed.reject(invalidState('Reader released'));
    this.source.released();
    this.source = this.source.lock = undefined;
    for (const read of this.reads.takeAll()) read.error(invalidState('Releasing reader'));
  }
}

module.exports = { Source, Lock };
