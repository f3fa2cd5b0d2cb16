// WritableStream, its writer and its controller.
const errors = require('../../format/errors.js');
const { showAs } = require('../events/show.js');
const { defineInterface, INTERNAL, refuseScripts } = require('../interface.js');
const { invalidState, method, needObject, readStrategy, rejecting } = require('./common.js');
const { Pen, Sink } = require('./sink.js');

/** @type {(stream: unknown, name: string) => Sink} */
let needSink;

/** @param {any} underlying @param {any} strategy */
function makeSink(underlying, strategy) {
  needObject(underlying, 'sink');
  const [abort, close, start, write] = ['abort', 'close', 'start', 'write'].map((key) =>
    method(underlying, 'sink', key),
  );
  if (underlying.type !== undefined) throw errors.invalidArgValue('type', underlying.type, undefined, RangeError);
  return new Sink({ start, write, close, abort }, readStrategy(strategy, 1));
}

class WritableStream {
  /** @type {Sink} */
  #sink;

  static {
    needSink = (stream, name) => {
      if (typeof stream === 'object' && stream !== null && #sink in stream) return stream.#sink;
      throw errors.invalidArgType(name, 'WritableStream', stream);
    };
  }

  /** @param {any} [sink] @param {any} [strategy] */
  constructor(sink = {}, strategy = undefined) {
    this.#sink = sink === INTERNAL ? strategy : makeSink(sink, strategy);
    this.#sink.controller = new WritableStreamDefaultController(INTERNAL, this.#sink);
    this.#sink.start();
  }

  get locked() {
    return this.#sink.pen !== undefined;
  }

  get #unlocked() {
    if (this.#sink.pen) throw invalidState('WritableStream is locked');
    return this.#sink;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    return rejecting(() => this.#unlocked.abort(reason));
  }

  close() {
    return rejecting(() => this.#unlocked.close());
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }
}

class WritableStreamDefaultWriter {
  #pen;

  /** @param {unknown} stream */
  constructor(stream) {
    this.#pen = new Pen(needSink(stream, 'stream'));
  }

  get closed() {
    return this.#pen.closed.promise;
  }

  get desiredSize() {
    return this.#pen.held.desiredSize;
  }

  get ready() {
    return this.#pen.ready.promise;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    return rejecting(() => this.#pen.held.abort(reason));
  }

  close() {
    return rejecting(() => this.#pen.held.close());
  }

  releaseLock() {
    this.#pen.release();
  }

  /** @param {unknown} [chunk] */
  write(chunk = undefined) {
    return rejecting(() => this.#pen.held.write(chunk, this.#pen));
  }
}

class WritableStreamDefaultController {
  /** @type {Sink} */
  #sink;

  /** @param {unknown} [key] @param {any} [sink] */
  constructor(key = undefined, sink = undefined) {
    refuseScripts(key);
    this.#sink = sink;
  }

  get signal() {
    return this.#sink.signal;
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    this.#sink.fail(error);
  }
}

for (const Class of [WritableStream, WritableStreamDefaultWriter, WritableStreamDefaultController]) {
  defineInterface(Class);
}
showAs(WritableStream, (stream) => ({ locked: stream.locked, state: needSink(stream, 'this').state }));
showAs(WritableStreamDefaultController, []);

module.exports = { WritableStream, WritableStreamDefaultWriter, WritableStreamDefaultController, needSink };
