// TransformStream: a writable stream whose chunks become those of a readable one.
const errors = require('../../format/errors.js');
const { showAs } = require('../events/show.js');
const { defineInterface, INTERNAL, refuseScripts } = require('../interface.js');
const { attempt, defer, invalidState, method, needObject, readStrategy } = require('./common.js');
const { streamOf } = require('./readable.js');
const { Sink } = require('./sink.js');
const { ValueSource } = require('./value-source.js');
const { WritableStream } = require('./writable.js');

class Transformer {
  /** While the readable side has enough. @type {import('./common.js').Deferred | undefined} */
  blocked = defer();
  /** Flushing or cancelling, of which there is only one. @type {Promise<void> | undefined} */
  #ending;
  #transform;

  /** @param {any} given @param {unknown} writableStrategy @param {unknown} readableStrategy */
  constructor(given, writableStrategy, readableStrategy) {
    needObject(given, 'transformer');
    const [cancel, flush, start, transform] = ['cancel', 'flush', 'start', 'transform'].map((key) =>
      method(given, 'transformer', key),
    );
    for (const key of ['readableType', 'writableType']) {
      if (given[key] === undefined) continue;
      throw errors.invalidArgValue(`transformer.${key}`, given[key], undefined, RangeError);
    }
    const started = defer();
    this.controller = new TransformStreamDefaultController(INTERNAL, this);
    this.#transform = transform ?? ((/** @type {unknown} */ chunk) => this.enqueue(chunk));

    /** @type {ValueSource} */
    this.source = new ValueSource(
      {
        start: () => started.promise,
        pull: () => this.#unblock(),
        cancel: (reason) => this.#end(cancel, reason, this.sink, (error) => this.#failWritable(error)),
      },
      readStrategy(readableStrategy, 0),
    );
    /** @type {Sink} */
    this.sink = new Sink(
      {
        start: () => started.promise,
        write: (chunk) => this.#write(chunk),
        close: () => {
          const close = () => this.source.close();
          return this.#end(flush, this.controller, this.source, (error) => this.source.fail(error), close);
        },
        abort: (reason) => this.#end(cancel, reason, this.source, (error) => this.source.fail(error)),
      },
      readStrategy(writableStrategy, 1),
    );
    this.writable = new WritableStream(INTERNAL, this.sink);
    this.readable = streamOf(this.source);
    started.resolve(start?.(this.controller));
  }

  #unblock() {
    this.blocked?.resolve();
    this.blocked = undefined;
  }

  /** @param {unknown} chunk */
  async #write(chunk) {
    if (this.blocked) await this.blocked.promise;
    if (this.sink.state === 'erroring') throw this.sink.failure;
    try {
      await this.#transform(chunk, this.controller);
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  /**
   * Runs the last callback for one side, and passes the outcome to the other.
   * @param {((argument: any) => unknown) | undefined} callback
   * @param {unknown} argument
   * @param {{state: string, failure: unknown}} other
   * @param {(error: unknown) => void} failOther
   * @param {(argument: unknown) => void} [endOther]
   */
  #end(callback, argument, other, failOther, endOther = failOther) {
    if (this.#ending) return this.#ending;
    const { promise, resolve, reject } = defer();
    this.#ending = promise;
    attempt(callback, argument).then(
      () => (other.state === 'errored' ? reject(other.failure) : resolve(endOther(argument))),
      (error) => (failOther(error), reject(error)),
    );
    return promise;
  }

  /** @param {unknown} error */
  #failWritable(error) {
    this.sink.fail(error);
    this.#unblock();
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.source.isOpen) throw invalidState('Unable to enqueue');
    try {
      this.source.enqueue(chunk);
    } catch (error) {
      this.#failWritable(error);
      throw this.source.failure;
    }
    if (!this.source.wantsMore) this.blocked ??= defer();
  }

  /** @param {unknown} error */
  fail(error) {
    this.source.fail(error);
    this.#failWritable(error);
  }

  terminate() {
    this.source.close();
    this.#failWritable(invalidState('TransformStream has been terminated'));
  }
}

class TransformStream {
  #inside;

  static {
    showAs(this, (stream) => {
      const { readable, writable, blocked } = stream.#inside;
      return { readable, writable, backpressure: Boolean(blocked) };
    });
  }

  /** @param {any} [transformer] @param {unknown} [writableStrategy] @param {unknown} [readableStrategy] */
  constructor(transformer = {}, writableStrategy = undefined, readableStrategy = undefined) {
    this.#inside = new Transformer(transformer, writableStrategy, readableStrategy);
  }

  get readable() {
    return this.#inside.readable;
  }

  get writable() {
    return this.#inside.writable;
  }
}

class TransformStreamDefaultController {
  /** @type {Transformer} */
  #inside;

  /** @param {unknown} [key] @param {any} [inside] */
  constructor(key = undefined, inside = undefined) {
    refuseScripts(key);
    this.#inside = inside;
  }

  get desiredSize() {
    return this.#inside.source.desiredSize;
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    this.#inside.enqueue(chunk);
  }

  /** @param {unknown} [reason] */
  error(reason = undefined) {
    this.#inside.fail(reason);
  }

  terminate() {
    this.#inside.terminate();
  }
}

defineInterface(TransformStream);
defineInterface(TransformStreamDefaultController);
showAs(TransformStreamDefaultController, []);

module.exports = { TransformStream, TransformStreamDefaultController };
