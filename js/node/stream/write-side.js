// The writable side of a stream: its backlog, failures, and the steps from end() to 'finish'.
// writing.c sends the chunks, one at a time.
const { nextTick } = require('native:schedule');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const { streamError } = require('./errors.js');
const { fail, noteError } = require('./lifecycle.js');
const { Side, badChunk, checkEncoding, viewAsBuffer } = require('./side.js');

/** @typedef {(error?: unknown) => void} Callback */
/** @typedef {{chunk: any, encoding: string, callback: Callback}} Write */

const ignore = () => {};
const SILENT = { callback: undefined, count: 1 };

/** @type {Record<string, (side: WritableState, value?: any) => void>} */
const ticks = {
  report: (side, streak) => side.reportStreak(streak),
  finish: (side) => side.emitFinish(),
  rejectAll: (side) => side.rejectAll(),
};

class WritableState extends Side {
  /** @type {any} */
  #stream;
  /** Writes that succeeded at once with one callback, and so share a tick. @type {{callback: Callback | undefined, count: number} | null} */
  #streak = null;
  /** Those given to end(). @type {Callback[]} */
  #endCallbacks = [];
  /** The backlog starts at `bufferedIndex`. @type {Write[]} */
  buffered = [];
  bufferedIndex = 0;
  bufferProcessing = false;
  finalCalled = false;
  prefinished = false;
  finished = false;
  /** False for the absent half of a Duplex. @type {boolean | undefined} */
  writable;

  /** @param {any} options @param {any} stream @param {boolean} [isDuplex] */
  constructor(options, stream, isDuplex) {
    super(options, stream, isDuplex ? 'writable' : undefined);
    this.#stream = stream;
    this.decodeStrings = options?.decodeStrings !== false;
  }

  getBuffer() {
    return this.buffered.slice(this.bufferedIndex);
  }

  begin() {
    if (!this.writing) this.flush();
    this.tryFinish(false);
  }

  revive() {
    super.revive();
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }

  // ---- Writing ----

  /**
   * @param {any} chunk
   * @param {any} encoding
   * @param {any} callback
   * @returns {boolean | Error} Whether there is room for more, or why the write was refused.
   */
  write(chunk, encoding, callback) {
    if (chunk === null) throw streamError('STREAM_NULL_VALUES');
    if (!this.objectMode) {
      if (!encoding) encoding = this.defaultEncoding;
      else if (encoding !== 'buffer') checkEncoding(encoding);
      if (chunk instanceof Bytes) {
        encoding = 'buffer';
      } else if (typeof chunk !== 'string') {
        if (!ArrayBuffer.isView(chunk)) throw badChunk(chunk);
        chunk = viewAsBuffer(chunk);
        encoding = 'buffer';
      } else if (this.decodeStrings) {
        chunk = Buffer.from(chunk, encoding);
        encoding = 'buffer';
      }
    }
    return this.submit(chunk, encoding, callback);
  }

  /** Sends the backlog, as far as _write() keeps up. */
  flush() {
    if (!this.bufferedRequestCount || this.corked || this.bufferProcessing || this.destroyed || !this.constructed)
      return;
    this.bufferProcessing = true;
    if (this.bufferedRequestCount > 1 && this.#stream._writev) {
      const writes = this.#takeBacklog();
      const callbacks = writes.map((write) => write.callback).filter((callback) => callback !== ignore);
      /** @type {Callback | undefined} */
      const all = callbacks.length ? (error) => callbacks.forEach((callback) => callback(error)) : undefined;
      this.pendingcb -= writes.length - 1;
      const allBuffers = writes.every((write) => write.encoding === 'buffer');
      this.sendMany(Object.assign(writes, { allBuffers }), undefined, all);
    } else {
      do {
        const { chunk, encoding, callback } = this.buffered[this.bufferedIndex++];
        this.bufferedRequestCount--;
        this.send(chunk, encoding, callback === ignore ? undefined : callback);
      } while (this.bufferedRequestCount && !this.writing);
      if (this.bufferedIndex * 2 >= this.buffered.length) {
        this.buffered = this.getBuffer();
        this.bufferedIndex = 0;
      }
    }
    this.bufferProcessing = false;
  }

  #takeBacklog() {
    const writes = this.getBuffer();
    this.buffered = [];
    this.bufferedIndex = this.bufferedRequestCount = 0;
    return writes;
  }

  // ---- For writing.c ----

  /** @param {unknown} chunk @param {string} encoding @param {any} callback */
  hold(chunk, encoding, callback) {
    this.buffered.push({ chunk, encoding, callback: typeof callback === 'function' ? callback : ignore });
    this.bufferedRequestCount++;
  }

  /** @param {any} callback */
  refuse(callback) {
    const error = streamError(this.ending ? 'STREAM_WRITE_AFTER_END' : 'STREAM_DESTROYED', 'write');
    nextTick(typeof callback === 'function' ? callback : ignore, error);
    fail(this.#stream, error, true);
    return error;
  }

  /** @param {Callback} written */
  sentTooLate(written) {
    written(streamError('STREAM_DESTROYED', 'write'));
  }

  calledTwice() {
    fail(this.#stream, streamError('MULTIPLE_CALLBACK'));
  }

  /** @param {unknown} error @param {Callback} [callback] */
  failed(error, callback = ignore) {
    noteError(this.#stream, error);
    if (this.sync) nextTick(this.#reportFailure.bind(this), callback, error);
    else this.#reportFailure(callback, error);
  }

  /** @param {Callback | undefined} callback */
  reportLater(callback) {
    if (callback && this.#streak?.callback === callback) return void this.#streak.count++;
    nextTick(ticks.report, this, callback ? (this.#streak = { callback, count: 1 }) : SILENT);
    this.reportDue = true;
  }

  // ---- Reporting ----

  /** @param {{callback: Callback | undefined, count: number}} streak */
  reportStreak({ callback, count }) {
    if (callback) this.#streak = null;
    this.report(callback, count);
  }

  /** @param {Callback} callback @param {unknown} error */
  #reportFailure(callback, error) {
    this.pendingcb--;
    callback(error);
    this.rejectAll();
    fail(this.#stream, error);
  }

  /** The stream is being destroyed. */
  abandon() {
    if (this.bufferedRequestCount || this.#endCallbacks.length) nextTick(ticks.rejectAll, this);
  }

  rejectAll() {
    if (this.writing) return;
    for (let index = this.bufferedIndex; index < this.buffered.length; index++) {
      const { chunk, callback } = this.buffered[index];
      this.length -= this.objectMode ? 1 : chunk.length;
      callback(this.errored ?? streamError('STREAM_DESTROYED', 'write'));
    }
    for (const callback of this.#endCallbacks.splice(0))
      callback(this.errored ?? streamError('STREAM_DESTROYED', 'end'));
    this.#takeBacklog();
  }

  // ---- Ending ----

  /** @param {unknown} chunk @param {unknown} encoding @param {unknown} callback */
  end(chunk, encoding, callback) {
    const written = chunk == null || this.write(chunk, encoding, undefined);
    let error = typeof written === 'boolean' ? null : written;
    if (this.corked) {
      this.corked = 1;
      this.#stream.uncork();
    }
    if (!error && !this.ending && !this.errored) {
      this.ending = true;
      this.tryFinish(true);
      this.ended = true;
    } else if (!error && (this.finished || this.destroyed) && typeof callback === 'function') {
      error = streamError(this.finished ? 'STREAM_ALREADY_FINISHED' : 'STREAM_DESTROYED', 'end');
    }
    if (typeof callback !== 'function') return;
    if (error || this.errored || this.finished) nextTick(() => callback(error ?? this.errored));
    else this.#endCallbacks.push(/** @type {Callback} */ (callback));
  }

  get #drained() {
    if (!this.ending || !this.constructed || this.writing || this.length > 0 || this.bufferedRequestCount) return false;
    if (this.bufferProcessing) return false;
    return !(this.finished || this.destroyed || this.errored || this.errorEmitted || this.closeEmitted);
  }

  /** @param {boolean} later Whether 'finish' has to wait for a tick. */
  tryFinish(later) {
    if (!this.#drained) return;
    if (!this.prefinished && !this.finalCalled) {
      this.finalCalled = true;
      if (typeof this.#stream._final === 'function') this.#callFinal();
      else this.#emitPrefinish();
    }
    if (this.pendingcb > 0) return;
    if (later) {
      this.pendingcb++;
      nextTick(() => (this.#drained ? this.emitFinish() : this.pendingcb--));
    } else if (this.#drained) {
      this.pendingcb++;
      this.emitFinish();
    }
  }

  #emitPrefinish() {
    this.prefinished = true;
    this.#stream.emit('prefinish');
  }

  #callFinal() {
    /** @type {Callback} */
    const done = (error) => {
      if (this.prefinished) return fail(this.#stream, error ?? streamError('MULTIPLE_CALLBACK'));
      this.pendingcb--;
      if (error) {
        for (const callback of this.#endCallbacks.splice(0)) callback(error);
        fail(this.#stream, error, this.sync);
      } else if (this.#drained) {
        this.#emitPrefinish();
        this.pendingcb++;
        nextTick(ticks.finish, this);
      }
    };
    this.sync = true;
    this.pendingcb++;
    try {
      this.#stream._final(done);
    } catch (error) {
      done(error);
    }
    this.sync = false;
  }

  emitFinish() {
    this.pendingcb--;
    this.finished = true;
    for (const callback of this.#endCallbacks.splice(0)) callback(null);
    this.#stream.emit('finish');
    const other = this.#stream._readableState;
    if (this.autoDestroy && (!other || (other.autoDestroy && (other.endEmitted || other.readable === false))))
      this.#stream.destroy();
  }
}

module.exports = { WritableState };
