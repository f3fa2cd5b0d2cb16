// finished(): one callback for a stream's end, error or early close. And abort signals, which build on it.
const { nextTick } = require('native:schedule');
const { abortError, invalidArgType } = require('../../shared/errors.js');
const { streamError } = require('./errors.js');
const status = require('./status.js');

const STREAM_KINDS = ['ReadableStream', 'WritableStream', 'Stream'];

/** @param {any} signal @param {string} name */
function checkSignal(signal, name) {
  if (signal !== undefined && !(Object(signal) === signal && 'aborted' in signal))
    throw invalidArgType(name, 'AbortSignal', signal);
}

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
    const [reads, writes] = [status.hasReadSide(stream), status.hasWriteSide(stream)];
    /** The sides that count, and whether each is through. */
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

  /** @param {'read' | 'write'} side */
  sideDone(side) {
    const { stream } = this;
    this[`${side}Done`] = true;
    if (stream.destroyed) this.awaitsClose = false;
    const [otherOpen, otherCounts, otherDone] =
      side === 'read' ? [stream.writable, this.writes, this.writeDone] : [stream.readable, this.reads, this.readDone];
    if (this.awaitsClose && (!otherOpen || otherCounts)) return;
    if (!otherCounts || otherDone) this.settle();
  }

  /** @param {boolean} strict Whether a side that is not through is an error. */
  closed(strict) {
    const { stream } = this;
    const error = status.writeError(stream) || status.readError(stream);
    if (error && error !== true) return this.settle(error);
    const unread = this.reads && !this.readDone && status.hasReadSide(stream, true) && !status.readFinished(stream);
    const unwritten = this.writes && !this.writeDone && !status.writeFinished(stream);
    if (strict && (unread || unwritten)) this.settle(streamError('STREAM_PREMATURE_CLOSE'));
    else this.settle();
  }

  /** Whether all that counts was over before the watch began. */
  get over() {
    const { stream, awaitsClose } = this;
    const [readable, writable] = [status.isReadable(stream), status.isWritable(stream)];
    const flushed = !stream._writableState?.pendingcb;
    if (!this.reads && (!awaitsClose || readable) && (this.writeDone || writable === false) && flushed) return true;
    return !this.writes && (!awaitsClose || writable) && (this.readDone || readable === false);
  }

  /** @param {{error?: boolean, signal?: any}} options */
  start({ error, signal }) {
    const { stream } = this;
    if (this.writes && !stream._writableState)
      for (const event of ['end', 'close']) this.listen(event, () => stream.writable || this.sideDone('write'));
    this.listen('end', () => this.sideDone('read'));
    this.listen('finish', () => this.sideDone('write'));
    if (error !== false) this.listen('error', this.settle);
    this.listen('close', () => this.closed(true));

    if (status.isClosed(stream)) nextTick(() => this.closed(true));
    else if (status.stateOf(stream)?.errorEmitted ? !this.awaitsClose : this.over) nextTick(() => this.closed(false));

    const abort = () => {
      const { callback } = this;
      this.stop();
      callback?.call(stream, abortedBy(signal));
    };
    if (signal?.aborted) nextTick(abort);
    else if (signal) this.forgetSignal = onAbort(signal, abort);
    return this.stop;
  }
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
  if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
  if (typeof callback !== 'function') throw invalidArgType('callback', 'function', callback);
  checkSignal(options.signal, 'options.signal');
  if (status.isNodeStream(stream)) return new Watch(stream, options, callback).start(options);
  if (!status.isWebStream(stream)) throw invalidArgType('stream', STREAM_KINDS, stream);
  return require('./web.js').webFinished(stream, options.signal, callback);
}

/** @param {any} signal @param {any} stream */
function destroyOnAbort(signal, stream) {
  checkSignal(signal, 'signal');
  const abort = () =>
    status.isNodeStream(stream)
      ? stream.destroy(abortedBy(signal))
      : require('./web.js').failWebStream(stream, abortedBy(signal));
  if (signal.aborted) abort();
  else finished(stream, onAbort(signal, abort));
  return stream;
}

/** @param {any} signal @param {any} stream */
function addAbortSignal(signal, stream) {
  checkSignal(signal ?? null, 'signal');
  if (!status.isNodeStream(stream) && !status.isWebStream(stream)) throw invalidArgType('stream', STREAM_KINDS, stream);
  return destroyOnAbort(signal, stream);
}

module.exports = { abortedBy, addAbortSignal, checkSignal, destroyOnAbort, finished, onAbort };
