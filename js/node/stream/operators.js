// The iterator helpers of Readable: map, filter, reduce and their kin.
const { codedError, outOfRange } = require('../../format/errors.js');
const { throwIfAborted, validateAbortSignal, validateFunction, validateObject } = require('../../format/validate.js');
const { abortedBy, finished, onAbort } = require('./finished.js');

/** @typedef {{signal?: any, concurrency?: number, highWaterMark?: number}} Options */

const SKIP = Symbol('skip');
const END = Symbol('end');
const ignore = () => {};

/** @param {any} options @returns {Options} */
function checkOptions(options) {
  validateObject(options ?? {}, 'options');
  validateAbortSignal(options?.signal ?? undefined, 'options.signal');
  return options ?? {};
}

/** @param {unknown} value @param {string} name @param {number} least */
function checkCount(value, name, least) {
  const count = Math.floor(Number(value));
  if (!(count >= least)) throw outOfRange(name, `>= ${least}`, value);
  return count;
}

/** Where one coroutine waits for another. */
class Gate {
  /** @type {((value?: unknown) => void) | undefined} */
  open;
  wait() {
    return new Promise((resolve) => (this.open = resolve));
  }
}

/** Calls `fn` for each chunk, several at a time, and yields the results in order. */
class Mapping {
  /** @type {unknown[]} */
  results = [];
  active = 0;
  stopped = false;
  room = new Gate();
  news = new Gate();
  controller = new (require('../../webapi/events/abort.js').AbortController)();

  /** @param {AsyncIterable<unknown>} source @param {Function} fn @param {unknown} options */
  constructor(source, fn, options) {
    validateFunction(fn, 'fn');
    const { signal, concurrency, highWaterMark } = checkOptions(options);
    this.source = source;
    this.fn = fn;
    this.signal = signal;
    this.concurrency = checkCount(concurrency ?? 1, 'options.concurrency', 1);
    this.capacity = this.concurrency + checkCount(highWaterMark ?? this.concurrency - 1, 'options.highWaterMark', 0);
  }

  get full() {
    return this.active >= this.concurrency || this.results.length >= this.capacity;
  }

  makeRoom() {
    if (!this.stopped && !this.full) this.room.open?.();
  }

  /** @param {Promise<unknown>} result */
  add(result) {
    this.active++;
    result.then(
      () => (this.active--, this.makeRoom()),
      () => (this.stopped = true),
    );
    this.results.push(result);
  }

  async produce() {
    const { signal } = this.controller;
    try {
      for await (const chunk of this.source) {
        if (this.stopped) return;
        throwIfAborted(signal);
        try {
          const result = this.fn(chunk, { signal });
          if (result === SKIP) continue;
          this.add(Promise.resolve(result));
        } catch (error) {
          this.add(Promise.reject(error));
        }
        this.news.open?.();
        if (!this.stopped && this.full) await this.room.wait();
      }
      this.results.push(END);
    } catch (error) {
      this.add(Promise.reject(error));
    } finally {
      this.stopped = true;
      this.news.open?.();
    }
  }

  async *[Symbol.asyncIterator]() {
    const abort = () => this.controller.abort(this.signal.reason);
    const forgetSignal = onAbort(this.signal, abort);
    if (this.signal?.aborted) abort();
    this.produce();
    try {
      for (;;) {
        if (this.results.length === 0) await this.news.wait();
        const result = await this.results[0];
        if (result === END) return;
        throwIfAborted(this.signal);
        if (result !== SKIP) yield result;
        this.results.shift();
        this.makeRoom();
      }
    } finally {
      forgetSignal();
      this.stopped = true;
      this.room.open?.();
    }
  }
}

/** @param {any} stream @param {Function} fn @param {unknown} options */
function matching(stream, fn, options) {
  validateFunction(fn, 'fn');
  /** @param {unknown} chunk @param {unknown} context */
  const keep = async (chunk, context) => ((await fn(chunk, context)) ? chunk : SKIP);
  return new Mapping(stream, keep, options);
}

/** The chunks from index `start` up to `end`. @param {any} stream @param {number} start @param {number} end @param {Options} options */
async function* slice(stream, start, end, { signal }) {
  let index = 0;
  throwIfAborted(signal);
  for await (const chunk of stream) {
    throwIfAborted(signal);
    if (index >= start && index < end) yield chunk;
    if (++index >= end) return;
  }
}

/** @param {AsyncIterable<any>} groups */
async function* flatten(groups) {
  for await (const group of groups) yield* group;
}

/** The first five return async iterables, of which Readable makes streams. @type {import('./inherit.js').Methods} */
const operators = {
  map: (stream, fn, options) => new Mapping(stream, fn, options),
  filter: matching,
  flatMap: (stream, fn, options) => flatten(new Mapping(stream, fn, options)),
  drop: (stream, count, options) =>
    slice(stream, checkCount(Number(count) || 0, 'number', 0), Infinity, checkOptions(options)),
  take: (stream, count, options) =>
    slice(stream, 0, checkCount(Number(count) || 0, 'number', 0), checkOptions(options)),

  async find(stream, fn, options) {
    for await (const chunk of matching(stream, fn, options)) return chunk;
  },
  async some(stream, fn, options) {
    let found = false;
    for await (const chunk of matching(stream, fn, options)) if ((found = chunk !== SKIP)) break;
    return found;
  },
  async every(stream, fn, options) {
    validateFunction(fn, 'fn');
    return !(await operators.some(stream, async (/** @type {unknown[]} */ ...args) => !(await fn(...args)), options));
  },
  async forEach(stream, fn, options) {
    validateFunction(fn, 'fn');
    const visit = async (/** @type {unknown[]} */ ...args) => (await fn(...args), SKIP);
    await new Mapping(stream, visit, options)[Symbol.asyncIterator]().next();
  },
  async toArray(stream, options) {
    const { signal } = checkOptions(options);
    const chunks = [];
    for await (const chunk of stream) {
      throwIfAborted(signal);
      chunks.push(chunk);
    }
    return chunks;
  },
  async reduce(stream, reducer, ...args) {
    validateFunction(reducer, 'reducer');
    const { signal = new (require('../../webapi/events/abort.js').AbortController)().signal } = checkOptions(args[1]);
    if (signal.aborted) finished(stream.destroy(abortedBy(signal)), ignore);
    throwIfAborted(signal);
    let total = args.length ? args[0] : SKIP;
    for await (const chunk of stream) {
      throwIfAborted(signal);
      total = total === SKIP ? chunk : await reducer(total, chunk, { signal });
    }
    if (total !== SKIP) return total;
    throw codedError(TypeError, 'ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
  },
};

module.exports = { operators };
