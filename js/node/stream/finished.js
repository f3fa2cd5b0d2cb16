// finished(): one callback for a stream's end, error or early close. And abort signals, which build on it.
const { inContext, nextTick } = require('native:schedule');
const { abortError, invalidArgType } = require('../../format/errors.js');
const { validateAbortSignal, validateFunction, validateObject } = require('../../format/validate.js');
const { streamError } = require('./errors.js');
const status = require('./status.js');

const STREAM_KINDS = ['ReadableStream', 'WritableStream', 'Stream'];

/** @param {any} signal */
const abortedBy = (signal) => abortError(signal.reason);

/** Calls `listener` if the signal aborts later, until the result is called. @param {any} signal @param {() => void} listener */
function onAbort(signal, listener) {
  signal?.addEventListener('abort', listener, { once: true });
  return () => signal?.removeEventListener('abort', listener);
}

class Watch {
  /** @type {[string, (value?: any) => void][]} */
  listeners = [];
  forgetSignal = () => {};

  /** @param {any} stream @param {any} options @param {Function | null} callback */
  constructor(stream, options, callback) {
    this.stream = stream;
    this.callback = callback;
    const [reads, writes] = [status.isReadableLike(stream), status.isWritableLike(stream)];
    /** The halves that count, and whether each is through. */
    this.reads = options.readable ?? reads;
    this.writes = options.writable ?? writes;
    this.readDone = status.readFinished(stream, false);
    this.writeDone = status.writeFinished(stream, false);
    this.awaitsClose = status.willEmitClose(stream) && this.reads === reads && this.writes === writes;
  }

  /** @param {unknown[]} outcome */
  settle = (...outcome) => {
    const { callback } = this;
    this.callback = null;
    this.forgetSignal();
    callback?.apply(this.stream, outcome);
  };

  stop = () => {
    this.callback = null;
    this.forgetSignal();
    for (const [event, listener] of this.listeners) this.stream.removeListener(event, listener);
  };

  /** @param {string} event @param {(value?: any) => void} listener */
  listen(event, listener) {
    this.listeners.push([event, listener]);
    this.stream.on(event, listener);
  }

  /** @param {'read' | 'write'} half */
  halfDone(half) {
    const { stream } = this;
    this[`${half}Done`] = true;
    if (stream.destroyed) this.awaitsClose = false;
    const [otherOpen, otherCounts, otherDone] =
      half === 'read' ? [stream.writable, this.writes, this.writeDone] : [stream.readable, this.reads, this.readDone];
    if (this.awaitsClose && (!otherOpen || otherCounts)) return;
    if (!otherCounts || otherDone) this.settle();
  }

  /** What to call back with, as things stand. @param {boolean} closed Whether it is too late for a half that is not through. */
  outcome(closed) {
    const { stream } = this;
    const error = status.writeError(stream) || status.readError(stream);
    if (error && error !== true) return [error];
    const unread =
      this.reads && !this.readDone && status.isReadableLike(stream, true) && !status.readFinished(stream, false);
    const unwritten = this.writes && !this.writeDone && !status.writeFinished(stream, false);
    return closed && (unread || unwritten) ? [streamError('STREAM_PREMATURE_CLOSE')] : [];
  }

  /** Whether all that counts was over before the watch began. */
  get over() {
    const { stream, awaitsClose } = this;
    if (status.isClosed(stream)) return true;
    if (status.stateOf(stream)?.errorEmitted) return !awaitsClose;
    const [readable, writable] = [status.isReadable(stream), status.isWritable(stream)];
    const flushed = !stream._writableState?.pendingcb;
    if (!this.reads && (!awaitsClose || readable) && (this.writeDone || writable === false) && flushed) return true;
    return !this.writes && (!awaitsClose || writable) && (this.readDone || readable === false);
  }

  /** @param {{error?: boolean, signal?: any}} options */
  start({ error, signal }) {
    const { stream } = this;
    if (this.over) {
      if (error !== false) this.listen('error', () => {});
      nextTick(this.settle, ...this.outcome(Boolean(status.isClosed(stream))));
    } else if (signal?.aborted) {
      nextTick(this.settle, abortedBy(signal));
    } else {
      const closed = () => this.settle(...this.outcome(true));
      if (status.isClientRequest(stream)) this.listen('abort', closed);
      else if (this.writes && !stream._writableState)
        for (const event of ['end', 'close']) this.listen(event, () => stream.writable || this.halfDone('write'));
      if (!this.awaitsClose && typeof stream.aborted === 'boolean') this.listen('aborted', closed);
      this.listen('end', () => this.halfDone('read'));
      this.listen('finish', () => this.halfDone('write'));
      if (error !== false) this.listen('error', this.settle);
      this.listen('close', closed);
      this.forgetSignal = onAbort(signal, () => {
        const { callback } = this;
        this.stop();
        callback?.call(stream, abortedBy(signal));
      });
    }
    return this.stop;
  }
}

/** The inner state of a web stream. @param {unknown} stream */
const insideOf = (stream) =>
  require('../../webapi/streams/readable.js').sourceOf(stream) ??
  require('../../webapi/streams/writable.js').needSink(stream, 'stream');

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

/**
 * @param {any} stream
 * @param {any} options
 * @param {any} [callback]
 * @returns {() => void} Removes the listeners.
 */
function finished(stream, options, callback) {
  if (callback === undefined) [options, callback] = [null, options];
  options ??= {};
  validateObject(options, 'options');
  validateFunction(callback, 'callback');
  validateAbortSignal(options.signal, 'options.signal');
  callback = inContext(callback);
  if (status.isNodeStream(stream)) return new Watch(stream, options, callback).start(options);
  if (!status.isWebStream(stream)) throw invalidArgType('stream', STREAM_KINDS, stream);
  return webFinished(stream, options.signal, callback);
}

/** @param {any} signal @param {any} stream */
function destroyOnAbort(signal, stream) {
  validateAbortSignal(signal, 'signal');
  const abort = () =>
    status.isNodeStream(stream) ? stream.destroy(abortedBy(signal)) : insideOf(stream).fail(abortedBy(signal));
  if (signal.aborted) abort();
  else finished(stream, onAbort(signal, abort));
  return stream;
}

/** @param {any} signal @param {any} stream */
function addAbortSignal(signal, stream) {
  validateAbortSignal(signal ?? null, 'signal');
  if (!status.isNodeStream(stream) && !status.isWebStream(stream)) throw invalidArgType('stream', STREAM_KINDS, stream);
  return destroyOnAbort(signal, stream);
}

module.exports = { abortedBy, addAbortSignal, destroyOnAbort, finished, onAbort };
