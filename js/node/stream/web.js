// Between Node's streams and the web's.
const { nextTick } = require('native:schedule');
const { abortError, invalidArgType } = require('../../format/errors.js');
const { ReadableStream } = require('../../webapi/streams/readable.js');
const { WritableStream } = require('../../webapi/streams/writable.js');
const { validateOneOf } = require('../../format/validate.js');
const { finished } = require('./finished.js');
const { dispose } = require('./lifecycle.js');
const status = require('./status.js');

/** @typedef {import('./inherit.js').Methods} Methods */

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
  if (!status.isWritableLike(stream)) throw invalidArgType('streamWritable', 'stream.Writable', stream);
  /** The write or close that the web stream waits for. @type {PromiseWithResolvers<void> | undefined} */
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

/** @param {Function} Readable @param {unknown} source @param {object} [options] */
function readableFromWeb(Readable, source, options) {
  if (!status.isWebReadable(source)) throw invalidArgType('readableStream', 'ReadableStream', source);
  return fromWeb(Readable, source, undefined, options);
}

/** @param {Function} Writable @param {unknown} target @param {object} [options] */
function writableFromWeb(Writable, target, options) {
  if (!status.isWebWritable(target)) throw invalidArgType('writableStream', 'WritableStream', target);
  return fromWeb(Writable, undefined, target, options);
}

/** @param {Function} Duplex @param {any} pair @param {object} [options] */
function duplexFromWeb(Duplex, pair, options) {
  if (!status.isWebReadable(pair?.readable)) throw invalidArgType('pair.readable', 'ReadableStream', pair?.readable);
  if (!status.isWebWritable(pair.writable)) throw invalidArgType('pair.writable', 'WritableStream', pair.writable);
  return fromWeb(Duplex, pair.readable, pair.writable, options);
}

module.exports = { duplexFromWeb, readableFromWeb, readableToWeb, writableFromWeb, writableToWeb };
