// A Writable's state machine: one write at a time, the backlog behind it, and the steps from end() to 'finish'.
const { nextTick } = require('native:schedule');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const { streamError } = require('./errors.js');
const { fail, noteError } = require('./lifecycle.js');
const { StreamState, badChunk, checkEncoding, viewAsBuffer } = require('./state.js');

/** @typedef {(error?: unknown) => void} Callback */
/** @typedef {{chunk: any, encoding: string, callback: Callback}} Write */

/** @typedef {{callback: Callback, count: number}} Streak Writes that succeeded at once with one callback, and share a tick. */

/** The callback of a write that was given none. */
const ignore = () => {};

/** @type {Record<string, (state: WritableState, value?: any) => void>} */
const ticks = {
  report: (state) => state.report(ignore, 1),
  reportStreak: (state, streak) => state.reportStreak(streak),
  finish: (state) => state.emitFinish(),
  rejectAll: (state) => state.rejectAll(),
};

class WritableState extends StreamState {
  /** @type {any} */
  #stream;
  /** @type {Streak | null} */
  #streak = null;
  /** A tick will call report(). */
  #reportDue = false;
  /** Those given to end(). @type {Callback[]} */
  #endCallbacks = [];
  /** The backlog starts at `bufferedIndex`. @type {Write[]} */
  buffered = [];
  bufferedIndex = 0;
  bufferProcessing = false;
  bufferedRequestCount = 0;
  corked = 0;
  writing = false;
  /** The size and the callback of the write that is under way. */
  writelen = 0;
  /** @type {Callback | null} */
  writecb = null;
  /** What _write() calls back. */
  onwrite = this.written.bind(this);
  /** The callbacks and steps that 'finish' has to wait for. */
  pendingcb = 0;
  needDrain = false;
  ending = false;
  finalCalled = false;
  prefinished = false;
  finished = false;
  /** False for the absent half of a Duplex. @type {boolean | undefined} */
  writable;

  /** @param {any} options @param {any} stream @param {boolean} [isDuplex] */
  constructor(options, stream, isDuplex) {
    super(options, isDuplex ? 'writable' : undefined);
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
    if (typeof callback !== 'function') callback = ignore;
    if (this.ending || this.destroyed) return this.#refuse(callback);

    const size = this.objectMode ? 1 : chunk.length;
    this.length += size;
    this.pendingcb++;
    if (this.writing || this.corked || this.errored || !this.constructed) {
      this.buffered.push({ chunk, encoding, callback });
      this.bufferedRequestCount++;
    } else {
      this.send(chunk, encoding, callback, size, false);
    }
    if (this.length < this.highWaterMark || this.length === 0) return !this.errored && !this.destroyed;
    this.needDrain = true;
    return false;
  }

  /** @param {Callback} callback */
  #refuse(callback) {
    const error = streamError(this.ending ? 'STREAM_WRITE_AFTER_END' : 'STREAM_DESTROYED', 'write');
    nextTick(callback, error);
    fail(this.#stream, error, true);
    return error;
  }

  /**
   * Calls _write() with a chunk, or _writev() with `many` writes.
   * @param {any} chunk @param {string} encoding @param {Callback} callback @param {number} size @param {boolean} many
   */
  send(chunk, encoding, callback, size, many) {
    this.writelen = size;
    this.writecb = callback;
    this.writing = this.sync = true;
    if (this.destroyed) this.written(streamError('STREAM_DESTROYED', 'write'));
    else if (many) this.#stream._writev(chunk, this.onwrite);
    else this.#stream._write(chunk, encoding, this.onwrite);
    this.sync = false;
  }

  /** Sends the backlog, as far as _write() keeps up. */
  flush() {
    if (!this.bufferedRequestCount || this.corked || this.bufferProcessing || this.destroyed || !this.constructed)
      return;
    this.bufferProcessing = true;
    if (this.bufferedRequestCount > 1 && this.#stream._writev) {
      const writes = this.#takeBacklog();
      const callbacks = writes.map((write) => write.callback).filter((callback) => callback !== ignore);
      /** @type {Callback} */
      const all = callbacks.length ? (error) => callbacks.forEach((callback) => callback(error)) : ignore;
      this.pendingcb -= writes.length - 1;
      const allBuffers = writes.every((write) => write.encoding === 'buffer');
      this.send(Object.assign(writes, { allBuffers }), '', all, this.length, true);
    } else {
      do {
        const { chunk, encoding, callback } = this.buffered[this.bufferedIndex++];
        this.bufferedRequestCount--;
        this.send(chunk, encoding, callback, this.objectMode ? 1 : chunk.length, false);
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

  // ---- After a write ----

  /** @param {unknown} error */
  written(error) {
    const { writecb: callback, sync } = this;
    if (!callback) return fail(this.#stream, streamError('MULTIPLE_CALLBACK'));
    this.writing = false;
    this.writecb = null;
    this.length -= this.writelen;
    this.writelen = 0;
    if (error) {
      noteError(this.#stream, error);
      if (sync) nextTick(this.#reportFailure.bind(this), callback, error);
      else this.#reportFailure(callback, error);
      return;
    }

    if (this.bufferedRequestCount) this.flush();
    if (!sync) {
      this.report(callback, 1);
    } else if (callback !== ignore) {
      if (this.#streak?.callback === callback) return void this.#streak.count++;
      this.#reportDue = true;
      nextTick(ticks.reportStreak, this, (this.#streak = { callback, count: 1 }));
    } else if (!this.#reportDue && (this.objectMode || (this.needDrain && this.length === 0))) {
      // With no callback only a 'drain' needs a tick, but Node takes one for objects too.
      this.#reportDue = true;
      nextTick(ticks.report, this);
    } else {
      this.pendingcb--;
      if (this.ending) this.tryFinish(true);
    }
  }

  /** Tells of writes that succeeded. @param {Callback} callback @param {number} count */
  report(callback, count) {
    this.#reportDue = false;
    if (this.needDrain && this.length === 0 && !this.ending && !this.destroyed) {
      this.needDrain = false;
      this.#stream.emit('drain');
    }
    for (; count > 0; count--) {
      this.pendingcb--;
      callback(null);
    }
    if (this.destroyed) this.rejectAll();
    if (this.ending) this.tryFinish(true);
  }

  /** @param {Streak} streak */
  reportStreak({ callback, count }) {
    this.#streak = null;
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
