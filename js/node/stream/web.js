// Between Node's streams and the web's.
const { nextTick } = require('native:schedule');
const { abortError, invalidArgType } = require('../../shared/errors.js');
const { ReadableStream, sourceOf } = require('../../shared/streams/readable.js');
const { WritableStream, needSink } = require('../../shared/streams/writable.js');
const { validateOneOf } = require('../../shared/validate.js');
const { abortedBy, finished, onAbort } = require('./finished.js');
const { dispose } = require('./lifecycle.js');
const status = require('./status.js');

/** @typedef {import('./inherit.js').Methods} Methods */

/** @param {unknown} stream */
const insideOf = (stream) => sourceOf(stream) ?? needSink(stream, 'stream');

/** @param {unknown} stream @param {unknown} error */
const failWebStream = (stream, error) => insideOf(stream).fail(error);

/** finished() for a web stream. @param {unknown} stream @param {any} signal @param {Function | null} callback */
function webFinished(stream, signal, callback) {
  /** @param {unknown[]} outcome */
  const settle = (...outcome) => {
    const waiting = callback;
    stop();
    waiting?.apply(stream, outcome);
  };
  const stop = () => ((callback = null), forgetSignal());
  const forgetSignal = onAbort(signal, () => settle(abortedBy(signal)));
  if (signal?.aborted) nextTick(settle, abortedBy(signal));
  const inside = insideOf(stream);
  const ended = (inside.ended ??= Promise.withResolvers());
  if (inside.state === 'closed') ended.resolve();
  if (inside.state === 'errored') ended.reject(inside.failure);
  ended.promise.then(
    () => nextTick(settle),
    (error) => nextTick(settle, error),
  );
  return stop;
}

/** To the web, a stream that is cut short has been aborted. @param {any} error */
const asWebError = (error) => (error?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? abortError(error) : error);

/** @param {any} stream @param {{strategy?: object, type?: string}} [options] */
function readableToWeb(stream, options) {
  if (typeof stream?._readableState !== 'object') throw invalidArgType('streamReadable', 'stream.Readable', stream);
  const { readableObjectMode: objects, readableHighWaterMark: highWaterMark } = stream;
  const type = options?.type;
  validateOneOf(type, 'options.type', ['bytes', undefined]);
  let cancelled = false;
  /** @type {Methods} */
  const source = {
    start(controller) {
      finished(stream.pause(), { writable: false }, (/** @type {unknown} */ error) => {
        if (error) return controller.error(asWebError(error));
        if (cancelled) return;
        controller.close();
        controller.byobRequest?.respond(0);
      });
      stream.on('data', (/** @type {unknown} */ chunk) => {
        if (cancelled) return;
        // A copy, since a Buffer may share its memory with others.
        controller.enqueue(!objects && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
    },
    pull: () => void stream.resume(),
    cancel(reason) {
      cancelled = true;
      dispose(stream, reason);
    },
  };
  if (type) return new ReadableStream({ ...source, type }, { highWaterMark });
  const size = objects ? undefined : (/** @type {{length: number}} */ chunk) => chunk.length;
  return new ReadableStream(source, options?.strategy ?? { highWaterMark, size });
}

/** @param {any} stream */
function writableToWeb(stream) {
  if (!status.hasWriteSide(stream)) throw invalidArgType('streamWritable', 'stream.Writable', stream);
  /** The write or close that the web side waits for. @type {PromiseWithResolvers<void> | undefined} */
  let waiting;
  const wait = () => (waiting = Promise.withResolvers()).promise;
  /** @type {Methods} */
  const sink = {
    start(controller) {
      stream.on('drain', () => waiting?.resolve());
      finished(stream, { readable: false }, (/** @type {unknown} */ error) => {
        if (error) waiting?.reject(asWebError(error));
        else waiting?.resolve();
        controller.error(asWebError(error) ?? abortError());
      });
    },
    write: (chunk) => (stream.write(chunk) || !stream.writableNeedDrain ? undefined : wait()),
    close: () => (stream.writableEnded ? undefined : (stream.end(), wait())),
    abort: (reason) => dispose(stream, reason),
  };
  const size = stream.writableObjectMode
    ? undefined
    : (/** @type {any} */ chunk) => chunk?.byteLength ?? chunk?.length ?? 1;
  return new WritableStream(sink, { highWaterMark: stream.writableHighWaterMark, size });
}

/** @param {any} Class @param {any} readable @param {any} writable @param {object} [options] */
function fromWeb(Class, readable, writable, options) {
  const [reader, writer] = [readable?.getReader(), writable?.getWriter()];
  /** Leaves the promise's job, so that what the callback throws is not swallowed. @param {Promise<unknown>} promise @param {(error?: unknown) => void} callback */
  const report = (promise, callback) =>
    promise.then(
      () => nextTick(callback),
      (error) => nextTick(callback, error),
    );
  /** @type {Methods} */
  const hooks = {
    read() {
      reader
        .read()
        .then((/** @type {IteratorResult<unknown>} */ { done, value }) => this.push(done ? null : value))
        .catch(fail);
    },
    write: (chunk, _encoding, callback) => report(writer.write(chunk), callback),
    final: (callback) => report(writer.close(), callback),
    destroy(error, callback) {
      const stopping = [reader?.cancel(error), error ? writer?.abort(error) : writer?.close()];
      report(Promise.allSettled(stopping), () => callback(error));
    },
  };
  const stream = new Class({ allowHalfOpen: false, ...options, ...hooks });
  /** @param {unknown} error */
  const fail = (error) => dispose(stream, error);
  reader?.closed.catch(fail);
  writer?.closed.catch(fail);
  return stream;
}

/** @param {unknown} source @param {object} [options] */
function readableFromWeb(source, options) {
  if (!status.isWebReadable(source)) throw invalidArgType('readableStream', 'ReadableStream', source);
  return fromWeb(require('./readable.js'), source, undefined, options);
}

/** @param {unknown} target @param {object} [options] */
function writableFromWeb(target, options) {
  if (!status.isWebWritable(target)) throw invalidArgType('writableStream', 'WritableStream', target);
  return fromWeb(require('./writable.js'), undefined, target, options);
}

/** @param {any} pair @param {object} [options] */
function duplexFromWeb(pair, options) {
  if (!status.isWebReadable(pair?.readable)) throw invalidArgType('pair.readable', 'ReadableStream', pair?.readable);
  if (!status.isWebWritable(pair.writable)) throw invalidArgType('pair.writable', 'WritableStream', pair.writable);
  return fromWeb(require('./duplex.js'), pair.readable, pair.writable, options);
}

module.exports = {
  duplexFromWeb,
  failWebStream,
  readableFromWeb,
  readableToWeb,
  webFinished,
  writableFromWeb,
  writableToWeb,
};
