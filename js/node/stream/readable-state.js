// A Readable's state machine: its queue, reading ahead, flowing and pausing, and its end.
const { nextTick } = require('native:schedule');
const { outOfRange } = require('../../format/errors.js');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const { streamError } = require('./errors.js');
const { fail } = require('./lifecycle.js');
const { StreamState, badChunk, viewAsBuffer } = require('./state.js');

const MAX_READ_SIZE = 2 ** 30;
/** The queue is not moved down for fewer free slots than this. */
const MIN_COMPACTION = 1024;

/** @type {Record<string, (state: ReadableState) => void>} */
const ticks = {
  readable: (state) => state.emitReadable(),
  readAhead: (state) => state.readAhead(),
  end: (state) => state.emitEnd(),
  resume: (state) => state.emitResume(),
  review: (state) => state.reviewListeners(),
};

class ReadableState extends StreamState {
  /** @type {any} */
  #stream;
  /** The end came while nobody listened. */
  #endUnannounced = false;
  /** The queued chunks start at `bufferIndex`. @type {any[]} */
  buffer = [];
  bufferIndex = 0;
  /** Null until somebody consumes the stream. @type {boolean | null} */
  flowing = null;
  /** @type {boolean | null} */
  paused = null;
  /** _read() has been called, and has not pushed yet. */
  reading = false;
  /** A tick will read ahead. */
  readingMore = false;
  /** The consumer has run dry, so the next chunk is announced by 'readable'. */
  needReadable = false;
  emittedReadable = false;
  dataListening = false;
  readableListening = false;
  resumeScheduled = false;
  dataEmitted = false;
  endEmitted = false;
  /** @type {any[]} */
  pipes = [];
  /** The pipes whose 'drain' is awaited. @type {Set<object> | null} */
  awaitDrainWriters = null;
  multiAwaitDrain = false;
  /** @type {any} */
  decoder = null;
  /** @type {string | null} */
  encoding = null;
  /** False for the absent half of a Duplex. @type {boolean | undefined} */
  readable;

  /** @param {any} options @param {any} stream @param {boolean} [isDuplex] */
  constructor(options, stream, isDuplex) {
    super(options, isDuplex ? 'readable' : undefined);
    this.#stream = stream;
    if (options?.encoding) this.decodeAs(options.encoding);
  }

  get pipesCount() {
    return this.pipes.length;
  }

  begin() {
    if (this.needReadable) this.scheduleReadAhead();
  }

  revive() {
    super.revive();
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  /** @param {string} encoding */
  decodeAs(encoding) {
    this.decoder = new (require('../lib/string_decoder.js').StringDecoder)(encoding);
    this.encoding = this.decoder.encoding;
    let text = '';
    while (this.buffer.length > 0) text += this.decoder.write(this.dequeue());
    this.length = 0;
    if (text) this.enqueue(text, false);
  }

  // ---- The queue ----

  /** @param {any} chunk @param {boolean} front */
  enqueue(chunk, front) {
    this.length += this.objectMode ? 1 : chunk.length;
    if (!front) this.buffer.push(chunk);
    else if (this.bufferIndex > 0) this.buffer[--this.bufferIndex] = chunk;
    else this.buffer.unshift(chunk);
  }

  /** The queue must not be empty. */
  dequeue() {
    const { buffer, bufferIndex } = this;
    const chunk = buffer[bufferIndex];
    this.length -= this.objectMode ? 1 : chunk.length;
    buffer[bufferIndex] = null;
    if (++this.bufferIndex === buffer.length) {
      buffer.length = this.bufferIndex = 0;
    } else if (bufferIndex > MIN_COMPACTION && bufferIndex * 2 > buffer.length) {
      this.buffer = buffer.slice(this.bufferIndex);
      this.bufferIndex = 0;
    }
    return chunk;
  }

  /** Takes bytes or characters, which may be part of a chunk or several. @param {number} count No more than is queued. */
  take(count) {
    if (this.buffer[this.bufferIndex].length === count) return this.dequeue();
    const parts = [];
    for (let left = count, chunk; left > 0 && this.buffer.length > 0; left -= chunk.length) {
      chunk = this.dequeue();
      if (chunk.length > left) this.enqueue(chunk.slice(left), true);
      parts.push(chunk.length > left ? chunk.slice(0, left) : chunk);
    }
    return parts.length === 1 ? parts[0] : this.decoder ? parts.join('') : Buffer.concat(parts, count);
  }

  /** How much a read would get now. @param {number | undefined} size */
  available(size) {
    const { length } = this;
    if (this.buffer.length === 0 || (size !== undefined && size <= 0)) return 0;
    if (this.objectMode) return 1;
    if (size === undefined) return this.flowing || !this.decoder ? this.buffer[this.bufferIndex].length : length;
    return size <= length ? size : this.ended ? length : 0;
  }

  hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  // ---- From the source ----

  /**
   * push(), or unshift() for the `front`.
   * @param {any} chunk @param {string | undefined} encoding @param {boolean} front
   * @returns {boolean} Whether there is room for more.
   */
  accept(chunk, encoding, front) {
    if (chunk === null) return this.#acceptEnd();
    const { objectMode } = this;
    if (!objectMode) {
      if (!(chunk instanceof Bytes)) chunk = this.#convert(chunk, encoding || this.defaultEncoding, front);
      if (chunk === null) return false;
      if (chunk.length === 0) return front ? this.hasRoom() : this.#acceptNothing();
    }
    if (front ? this.endEmitted : this.ended) {
      fail(this.#stream, streamError(front ? 'STREAM_UNSHIFT_AFTER_END_EVENT' : 'STREAM_PUSH_AFTER_EOF'));
      return false;
    }
    if (this.destroyed || this.errored) return false;
    if (!front) {
      if (this.decoder) {
        if (objectMode ? !encoding : typeof chunk !== 'string') chunk = this.decoder.write(chunk);
        if (!chunk && !objectMode) return this.#acceptNothing();
      }
      this.reading = false;
    }

    if (!this.sync && this.flowing && this.length === 0 && this.dataListening) {
      this.awaitDrainWriters = null;
      this.dataEmitted = true;
      this.#stream.emit('data', chunk);
    } else {
      this.enqueue(chunk, front);
      if (this.needReadable) this.scheduleReadable();
    }
    if (!this.readingMore) this.scheduleReadAhead();
    return this.hasRoom();
  }

  /** To a Buffer, or to text in the stream's encoding; null if it is refused. @param {unknown} chunk @param {string} encoding @param {boolean} front */
  #convert(chunk, encoding, front) {
    if (typeof chunk === 'string') {
      if (encoding === this.encoding) return chunk;
      const bytes = Buffer.from(chunk, encoding);
      return front && this.encoding ? bytes.toString(this.encoding) : bytes;
    }
    if (ArrayBuffer.isView(chunk)) return viewAsBuffer(chunk);
    if (chunk === undefined) return '';
    fail(this.#stream, badChunk(chunk));
    return null;
  }

  #acceptNothing() {
    this.reading = false;
    this.scheduleReadAhead();
    return this.hasRoom();
  }

  #acceptEnd() {
    this.reading = false;
    if (this.ended) return false;
    const last = this.decoder?.end();
    if (last) this.enqueue(last, false);
    this.ended = true;
    if (this.sync) {
      if (this.flowing || this.needReadable || this.#stream.listenerCount('readable') > 0) this.scheduleReadable();
      else this.#endUnannounced = true;
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      this.emitReadable();
    }
    return false;
  }

  // ---- To the consumer ----

  /** @param {number} [size] Without one, whatever there is. */
  read(size) {
    if (size !== undefined && size > this.highWaterMark) {
      if (size > MAX_READ_SIZE) throw outOfRange('size', '<= 1GiB', size);
      this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
    }
    if (size !== 0) this.emittedReadable = this.#endUnannounced = false;
    if (this.ended && this.length === 0) {
      this.scheduleEnd();
      return null;
    }
    if (size === 0 && this.needReadable && !this.hasRoom()) {
      this.scheduleReadable();
      return null;
    }

    let count = this.length === 0 ? 0 : this.available(size);
    if (this.ended) {
      if (count === 0) return null;
    } else if (this.needReadable || this.length === 0 || this.length - count < this.highWaterMark) {
      if (this.pull()) count = this.available(size);
    }
    const chunk = count === 0 ? null : this.objectMode ? this.dequeue() : this.take(count);

    if (chunk !== null) this.awaitDrainWriters = null;
    else if (this.length <= this.highWaterMark) this.needReadable = true;
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      // A read that got just what it asked for leaves the end to the next.
      else if (size !== count) this.scheduleEnd();
    }
    if (chunk !== null && !this.errorEmitted && !this.closeEmitted) {
      this.dataEmitted = true;
      this.#stream.emit('data', chunk);
    }
    return chunk;
  }

  /** Calls _read() if it may be called. Returns whether that has answered already. */
  pull() {
    if (this.reading || !this.constructed || this.destroyed || this.errored) return false;
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      fail(this.#stream, error);
    }
    this.sync = false;
    return !this.reading;
  }

  flow() {
    const stream = this.#stream;
    while (this.flowing && stream.read() !== null);
  }

  // ---- What waits for a tick ----

  scheduleReadable() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(ticks.readable, this);
  }

  emitReadable() {
    if (!this.destroyed && !this.errored && (this.length > 0 || this.ended)) {
      this.#stream.emit('readable');
      this.emittedReadable = false;
    }
    if (!this.flowing && !this.ended && this.length <= this.highWaterMark) this.needReadable = true;
    this.flow();
  }

  scheduleReadAhead() {
    if (this.readingMore || this.reading || !this.constructed) return;
    this.readingMore = true;
    nextTick(ticks.readAhead, this);
  }

  readAhead() {
    for (let before = -1; this.length !== before; this.#stream.read(0)) {
      const wanted = this.length < this.highWaterMark || (this.flowing && this.length === 0);
      if (!wanted || this.ended || this.reading) break;
      before = this.length;
    }
    this.readingMore = false;
  }

  scheduleEnd() {
    if (!this.endEmitted) nextTick(ticks.end, this);
  }

  emitEnd() {
    if (this.errored || this.closeEmitted || this.endEmitted || this.length > 0) return;
    const stream = this.#stream;
    this.endEmitted = true;
    stream.emit('end');
    if (stream.writable && stream.allowHalfOpen === false) {
      nextTick(() => stream.writable && !stream.writableEnded && !stream.destroyed && stream.end());
    } else if (this.autoDestroy) {
      const other = stream._writableState;
      if (!other || (other.autoDestroy && (other.finished || other.writable === false))) stream.destroy();
    }
  }

  // ---- Flowing and pausing ----

  resume() {
    if (!this.flowing) {
      this.flowing = !this.readableListening;
      if (!this.resumeScheduled) nextTick(ticks.resume, this);
      this.resumeScheduled = true;
    }
    this.paused = false;
  }

  emitResume() {
    if (!this.reading) this.#stream.read(0);
    this.resumeScheduled = false;
    this.#stream.emit('resume');
    this.flow();
    if (this.flowing && !this.reading) this.#stream.read(0);
  }

  pause() {
    if (this.flowing !== false) {
      this.flowing = false;
      this.#stream.emit('pause');
    }
    this.paused = true;
  }

  /** @param {unknown} event */
  listenerAdded(event) {
    const stream = this.#stream;
    if (event === 'data') {
      this.dataListening = true;
      this.readableListening ||= stream.listenerCount('readable') > 0;
      if (this.flowing !== false) stream.resume();
    } else if (event === 'readable' && !this.endEmitted && !this.readableListening) {
      this.readableListening = this.needReadable = true;
      this.flowing = this.emittedReadable = false;
      if (this.length > 0 || this.#endUnannounced) this.scheduleReadable();
      if (this.length === 0 && !this.reading) nextTick(() => stream.read(0));
    }
  }

  scheduleReview() {
    nextTick(ticks.review, this);
  }

  /** After a 'readable' listener has gone, the others decide whether the stream flows. */
  reviewListeners() {
    this.readableListening = this.#stream.listenerCount('readable') > 0;
    if (this.resumeScheduled && this.paused === false) this.flowing = true;
    else if (this.dataListening) this.#stream.resume();
    else if (!this.readableListening) this.flowing = null;
  }
}

module.exports = { ReadableState };
