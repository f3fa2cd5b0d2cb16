// The inside of a writable stream, and of its writer.
const { Latch, Queue, SizedQueue, attempt, defer, invalidState } = require('./common.js');

/** @typedef {import('./common.js').Deferred} Deferred */
/**
 * @typedef {object} Steps
 * @property {(controller: any) => unknown} [start]
 * @property {(chunk: any, controller: any) => unknown} [write]
 * @property {() => unknown} [close]
 * @property {(reason: any) => unknown} [abort]
 */

class Sink {
  /** A stream is `erroring` until the step that is running has ended. */
  state = /** @type {'writable' | 'erroring' | 'errored' | 'closed'} */ ('writable');
  /** @type {unknown} */
  failure;
  /** @type {Pen | undefined} */
  pen;
  /** @type {object | undefined} */
  controller;
  /** @type {Deferred | undefined} */
  closing;
  /** Made by whoever waits for the end without taking the lock. @type {PromiseWithResolvers<void> | undefined} */
  ended;
  full = false;
  #steps;
  #strategy;
  #chunks = new SizedQueue();
  /** @type {Queue<Deferred>} */
  #writes = new Queue();
  #busy = true; // starting, writing or closing
  /** @type {{done: Deferred, reason: unknown, late: boolean} | undefined} */
  #aborting;
  /** @type {import('../events/abort.js').AbortController | undefined} */
  #aborter;
  /** @type {{reason: unknown} | undefined} */
  #aborted;

  /** @param {Steps} steps @param {import('./common.js').Strategy} strategy */
  constructor(steps, strategy) {
    this.#steps = steps;
    this.#strategy = strategy;
    this.#weigh();
  }

  get desiredSize() {
    if (this.state === 'closed') return 0;
    return this.state === 'writable' ? this.#strategy.mark - this.#chunks.total : null;
  }

  get signal() {
    this.#aborter ??= new (require('../events/abort.js').AbortController)();
    if (this.#aborted) this.#aborter.abort(this.#aborted.reason);
    return this.#aborter.signal;
  }

  get isOver() {
    return this.state === 'closed' || this.state === 'errored';
  }

  start() {
    const result = this.#steps.start?.(this.controller);
    this.#await(new Promise((resolve) => resolve(result)));
  }

  /**
   * Goes on once a step has ended.
   * @param {Promise<unknown>} step
   * @param {Deferred} [caller]
   * @param {() => void} [succeeded]
   */
  #await(step, caller, succeeded) {
    this.#busy = true;
    step.then(
      () => {
        this.#busy = false;
        caller?.resolve();
        succeeded?.();
        this.#advance();
      },
      (error) => {
        this.#busy = false;
        caller?.reject(error);
        if (caller && caller === this.closing) {
          this.#aborting?.done.reject(error);
          this.#aborting = undefined;
        }
        if (this.state === 'writable') this.fail(error);
        else this.#advance();
      },
    );
  }

  #advance() {
    if (this.#busy || this.isOver) return;
    if (this.state === 'erroring') {
      this.#finishFailing();
    } else if (this.#chunks.entries.length) {
      this.#busy = true;
      const caller = this.#writes.shift();
      this.#await(attempt(this.#steps.write, this.#chunks.entries.first.chunk, this.controller), caller, () => {
        this.#chunks.shift();
        this.#weigh();
      });
    } else if (this.closing) {
      this.#busy = true;
      this.#await(attempt(this.#steps.close), this.closing, () => {
        this.#aborting?.done.resolve();
        this.#aborting = this.failure = undefined;
        this.state = 'closed';
        this.ended?.resolve();
        this.#steps = {};
        this.pen?.closed.resolve();
      });
    }
  }

  #weigh() {
    if (this.closing || this.state !== 'writable') return;
    const full = this.#chunks.total >= this.#strategy.mark;
    if (full && !this.full) this.pen?.ready.reset();
    else if (!full && this.full) this.pen?.ready.resolve();
    this.full = full;
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.failure = error;
    this.pen?.ready.reject(error);
    this.#advance();
  }

  #finishFailing() {
    const { abort } = this.#steps;
    const aborting = this.#aborting;
    this.state = 'errored';
    this.ended?.reject(this.failure);
    this.#steps = {};
    this.#aborting = undefined;
    this.#chunks.clear();
    for (const write of this.#writes.takeAll()) write.reject(this.failure);

    const tell = () => {
      this.closing?.reject(this.failure);
      this.pen?.closed.rejectIfPending(this.failure);
    };
    if (!aborting || aborting.late) {
      aborting?.done.reject(this.failure);
      tell();
      return;
    }
    attempt(abort, aborting.reason).then(
      () => (aborting.done.resolve(), tell()),
      (error) => (aborting.done.reject(error), tell()),
    );
  }

  /** @param {unknown} chunk @param {Pen} pen */
  write(chunk, pen) {
    const { size } = this.#strategy;
    let weight = 1;
    try {
      if (this.state === 'writable' && !this.closing) weight = size(chunk);
    } catch (error) {
      this.fail(error);
    }
    if (pen !== this.pen) return Promise.reject(invalidState('Mismatched WritableStreams'));
    if (this.state !== 'errored' && this.closing) return Promise.reject(invalidState('WritableStream is closed'));
    if (this.state !== 'writable') return Promise.reject(this.failure);

    const done = defer();
    this.#writes.push(done);
    try {
      this.#chunks.push(chunk, weight);
    } catch (error) {
      this.fail(error);
    }
    this.#weigh();
    this.#advance();
    return done.promise;
  }

  close() {
    if (this.isOver || this.closing) return Promise.reject(invalidState('WritableStream is closed'));
    const { promise } = (this.closing = defer());
    if (this.full && this.state === 'writable') this.pen?.ready.resolve();
    this.#advance();
    return promise;
  }

  /** @param {unknown} reason @returns {Promise<void>} */
  abort(reason) {
    if (!this.isOver) {
      this.#aborted ??= { reason };
      this.#aborter?.abort(reason);
    }
    if (this.isOver) return Promise.resolve();
    const { done } = (this.#aborting ??= { done: defer(), reason, late: this.state === 'erroring' });
    this.fail(reason);
    return done.promise;
  }
}

class Pen {
  ready = new Latch();
  closed = new Latch();

  /** @param {Sink} sink */
  constructor(sink) {
    if (sink.pen) throw invalidState('WritableStream is locked');
    /** @type {Sink | undefined} */
    this.sink = sink;
    sink.pen = this;
    if (sink.state === 'erroring' || sink.state === 'errored') this.ready.reject(sink.failure);
    else if (!sink.full || sink.closing) this.ready.resolve();
    if (sink.state === 'closed') this.closed.resolve();
    else if (sink.state === 'errored') this.closed.reject(sink.failure);
  }

  /** Its sink, unless it has been released. */
  get held() {
    if (!this.sink) throw invalidState('Writer is not bound to a WritableStream');
    return this.sink;
  }

  release() {
    if (!this.sink) return;
    const error = invalidState('Writer has been released');
    this.ready.reject(error);
    this.closed.reject(error);
    this.sink = this.sink.pen = undefined;
  }
}

module.exports = { Sink, Pen };
