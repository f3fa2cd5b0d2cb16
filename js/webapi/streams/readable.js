// ReadableStream and its readers.
const errors = require('../../format/errors.js');
const { showAs } = require('../events/show.js');
const { defineInterface, dictionary, INTERNAL } = require('../interface.js');
const { ignore, invalidState, method, needObject, readStrategy, rejecting } = require('./common.js');
const { Lock } = require('./source.js');

/** @typedef {import('./source.js').Source} Source */

/** @type {(value: unknown) => Source | undefined} */
let sourceOf;

/** @param {unknown} stream @param {string} name */
function needSource(stream, name) {
  const source = sourceOf(stream);
  if (!source) throw errors.invalidArgType(name, 'ReadableStream', stream);
  return source;
}

/** @param {any} underlying @param {any} strategy @returns {Source} */
function makeSource(underlying, strategy) {
  needObject(underlying, 'source');
  const [cancel, pull, start] = ['cancel', 'pull', 'start'].map((key) => method(underlying, 'source', key));
  const { type, autoAllocateChunkSize: allocation } = underlying;
  if (type === undefined) {
    return new (require('./value-source.js').ValueSource)({ start, pull, cancel }, readStrategy(strategy, 1));
  }
  if (`${type}` !== 'bytes') throw errors.invalidArgValue('source.type', type);
  if (strategy?.size !== undefined) throw errors.invalidArgValue('strategy.size', strategy.size, undefined, RangeError);
  if (allocation !== undefined && !(allocation >= 1 && allocation < Infinity)) {
    throw errors.invalidArgValue('source.autoAllocateChunkSize', allocation);
  }
  const { ByteSource } = require('./byte-source.js');
  return new ByteSource({ start, pull, cancel }, readStrategy(strategy, 0).mark, Math.trunc(allocation ?? 0));
}

class ReadableStream {
  /** @type {Source} */
  #source;

  static {
    sourceOf = (value) => (typeof value === 'object' && value !== null && #source in value ? value.#source : undefined);
  }

  /** @param {any} [source] @param {any} [strategy] */
  constructor(source = {}, strategy = undefined) {
    this.#source = source === INTERNAL ? strategy : makeSource(source, strategy);
    this.#source.start();
  }

  /** @param {any} iterable */
  static from(iterable) {
    return streamOf(require('./iterate.js').sourceFrom(iterable));
  }

  get locked() {
    return this.#source.lock !== undefined;
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    return rejecting(() => {
      if (this.#source.lock) throw invalidState('ReadableStream is locked');
      return this.#source.cancel(reason);
    });
  }

  /** @param {any} [options] */
  getReader(options = undefined) {
    const { mode } = dictionary(options, 'options');
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` !== 'byob') throw errors.invalidArgValue('options.mode', mode);
    return new ReadableStreamBYOBReader(this);
  }

  /** @param {any} transform @param {any} [options] */
  pipeThrough(transform, options = undefined) {
    const readable = transform?.readable;
    needSource(readable, 'transform.readable');
    require('./pipe.js').pipe(this.#source, transform.writable, options).catch(ignore);
    return readable;
  }

  /** @param {unknown} destination @param {any} [options] */
  pipeTo(destination, options = undefined) {
    return rejecting(() => require('./pipe.js').pipe(this.#source, destination, options));
  }

  tee() {
    return require('./tee.js').tee(this.#source).map(streamOf);
  }

  /** @param {any} [options] */
  values(options = undefined) {
    const { preventCancel } = dictionary(options, 'options');
    return require('./iterate.js').iteratorOver(new Lock(this.#source), Boolean(preventCancel));
  }
}

/** Starts a source, and gives it its stream. @param {Source} source */
const streamOf = (source) => new ReadableStream(INTERNAL, source);

/**
 * @param {(read: import('./source.js').Read) => void} ask
 * @returns {Promise<{value: any, done: boolean}>}
 */
const reading = (ask) =>
  new Promise((resolve, error) =>
    ask({
      chunk: (value) => resolve({ done: false, value }),
      close: (value) => resolve({ done: true, value }),
      error,
    }),
  );

class ReadableStreamDefaultReader {
  #lock;

  /** @param {unknown} stream */
  constructor(stream) {
    this.#lock = new Lock(needSource(stream, 'stream'));
  }

  read() {
    return reading((read) => this.#lock.read(read));
  }

  releaseLock() {
    this.#lock.release();
  }

  get closed() {
    return this.#lock.closed.promise;
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    return rejecting(() => this.#lock.held.cancel(reason));
  }
}

class ReadableStreamBYOBReader {
  #lock;

  /** @param {unknown} stream */
  constructor(stream) {
    const source = needSource(stream, 'stream');
    if (!source.holdsBytes && !source.lock) throw errors.invalidArgValue('stream', stream, 'must be a byte stream');
    this.#lock = new Lock(source, true);
  }

  /** @param {any} view @param {any} [options] */
  read(view, options = undefined) {
    return reading((read) => {
      require('./byte-source.js').checkView(view, 'view');
      const least = Math.trunc(dictionary(options, 'options').min ?? 1);
      if (!(least > 0)) throw errors.invalidArgValue('options.min', least, 'must be greater than 0');
      if (least > (view.length ?? view.byteLength)) throw errors.outOfRange('options.min', '<= view.length', least);
      const source = /** @type {import('./byte-source.js').ByteSource} */ (this.#lock.held);
      source.disturbed = true;
      if (source.state === 'errored') read.error(source.failure);
      else source.serveInto(view, least, read);
    });
  }

  releaseLock() {
    this.#lock.release();
  }

  get closed() {
    return this.#lock.closed.promise;
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    return rejecting(() => this.#lock.held.cancel(reason));
  }
}

for (const Class of [ReadableStream, ReadableStreamDefaultReader, ReadableStreamBYOBReader]) defineInterface(Class);
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});
showAs(ReadableStream, (stream) => {
  const { state, holdsBytes } = needSource(stream, 'this');
  return { locked: stream.locked, state, supportsBYOB: holdsBytes };
});

module.exports = { ReadableStream, ReadableStreamDefaultReader, ReadableStreamBYOBReader, sourceOf, streamOf };
