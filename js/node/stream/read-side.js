// The readable side of a stream: its queue, and when it asks for more and tells of what it has.
const { nextTick } = require('native:schedule');
const { outOfRange } = require('../../shared/errors.js');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const { streamError } = require('./errors.js');
const { fail } = require('./lifecycle.js');
const { Side, badChunk, viewAsBuffer } = require('./side.js');

const LARGEST_READ = 2 ** 30;
const COMPACT_AFTER = 1024;

/** @type {Record<string, (side: ReadableState) => void>} */
const ticks = {
  announce: (side) => side.announce(),
  readAhead: (side) => side.readAhead(),
  end: (side) => side.emitEnd(),
  resume: (side) => side.emitResume(),
  review: (side) => side.reviewListeners(),
};

class ReadableState extends Side {
  /** @type {any} */
  #stream;
  /** The end came while nobody listened. */
  #endUnannounced = false;
  /** The queue starts at `bufferIndex`. @type {any[]} */
  buffer = [];
  bufferIndex = 0;
  /** @type {any[]} */
  pipes = [];
  /** The pipes whose 'drain' is awaited. @type {Set<object> | null} */
  awaitDrainWriters = null;
  multiAwaitDrain = false;
  /** @type {boolean | null} */
  flowing = null;
  /** @type {boolean | null} */
  paused = null;
  /** False for the absent half of a Duplex. @type {boolean | undefined} */
  readable;
  ended = false;
  endEmitted = false;
  reading = false;
  readingMore = false;
  needReadable = false;
  emittedReadable = false;
  readableListening = false;
  dataListening = false;
  resumeScheduled = false;
  dataEmitted = false;
  /** @type {any} */
  decoder = null;
  /** @type {string | null} */
  encoding = null;

  /** @param {any} options @param {any} stream @param {boolean} [isDuplex] */
  constructor(options, stream, isDuplex) {
    super(options, isDuplex ? 'readable' : undefined);
    this.#stream = stream;
    if (options?.encoding) this.decodeAs(options.encoding);
  }

  get pipesCount() {
    return this.pipes.length;
  }

  get hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  begin() {
    if (this.needReadable) this.planReadAhead();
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
    const text = this.buffer.slice(this.bufferIndex).reduce((all, chunk) => all + this.decoder.write(chunk), '');
    this.buffer = text ? [text] : [];
    this.bufferIndex = 0;
    this.length = text.length;
  }

  // ---- From the source ----

  /** push(), or unshift() for the `front`. @param {any} chunk @param {string | undefined} encoding @param {boolean} front */
  accept(chunk, encoding, front) {
    if (chunk === null) return this.#acceptEnd();
    if (!this.objectMode) {
      if (!(chunk instanceof Bytes)) chunk = this.#convert(chunk, encoding || this.defaultEncoding, front);
      if (chunk === null) return false;
      if (chunk.length === 0) return front ? this.hasRoom : this.#acceptNothing();
    }
    if (front ? this.endEmitted : this.ended) {
      fail(this.#stream, streamError(front ? 'STREAM_UNSHIFT_AFTER_END_EVENT' : 'STREAM_PUSH_AFTER_EOF'));
      return false;
    }
    if (this.destroyed || this.errored) return false;
    if (!front) {
      this.reading = false;
      if (this.decoder && (this.objectMode ? !encoding : typeof chunk !== 'string')) {
        chunk = this.decoder.write(chunk);
        if (!chunk && !this.objectMode) return this.#acceptNothing();
      }
    }
    if (!this.sync && this.flowing && this.length === 0 && this.dataListening) {
      if (this.awaitDrainWriters?.size) this.awaitDrainWriters.clear();
      this.dataEmitted = true;
      this.#stream.emit('data', chunk);
    } else {
      this.#enqueue(chunk, front);
      if (this.needReadable) this.planAnnouncement();
    }
    if (!this.readingMore) this.planReadAhead();
    return this.hasRoom;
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
    this.planReadAhead();
    return this.hasRoom;
  }

  #acceptEnd() {
    this.reading = false;
    if (this.ended) return false;
    const rest = this.decoder?.end();
    if (rest) this.#enqueue(rest, false);
    this.ended = true;
    if (this.sync) {
      if (this.flowing || this.needReadable || this.#stream.listenerCount('readable') > 0) this.planAnnouncement();
      else this.#endUnannounced = true;
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      this.announce();
    }
    return false;
  }

  // ---- The queue ----

  /** @param {any} chunk @param {boolean} front */
  #enqueue(chunk, front) {
    this.length += this.objectMode ? 1 : chunk.length;
    if (!front) this.buffer.push(chunk);
    else if (this.bufferIndex > 0) this.buffer[--this.bufferIndex] = chunk;
    else this.buffer.unshift(chunk);
  }

  /** Takes the first chunk, or its first `most` units. @param {number} most */
  #takeFirst(most) {
    const buffer = this.buffer;
    const chunk = buffer[this.bufferIndex];
    if (!this.objectMode && chunk.length > most) {
      buffer[this.bufferIndex] = chunk.slice(most);
      return chunk.slice(0, most);
    }
    if (buffer.length === 1) return buffer.pop();
    buffer[this.bufferIndex++] = null;
    if (this.bufferIndex === buffer.length) {
      buffer.length = this.bufferIndex = 0;
    } else if (this.bufferIndex > COMPACT_AFTER && this.bufferIndex * 2 > buffer.length) {
      buffer.splice(0, this.bufferIndex);
      this.bufferIndex = 0;
    }
    return chunk;
  }

  /** @param {number} count No more than is queued. */
  #take(count) {
    this.length -= count;
    const first = this.#takeFirst(count);
    if (this.objectMode || first.length === count) return first;
    const parts = [first];
    for (let left = count - first.length; left > 0; left -= parts[parts.length - 1].length)
      parts.push(this.#takeFirst(left));
    return this.decoder ? parts.join('') : Buffer.concat(parts, count);
  }

  /** How much a read of `size` would get now. @param {number} size NaN for whatever there is. */
  #available(size) {
    if (size <= 0 || this.length === 0) return 0;
    if (this.objectMode) return 1;
    if (size !== size) return this.flowing || !this.decoder ? this.buffer[this.bufferIndex].length : this.length;
    return size <= this.length ? size : this.ended ? this.length : 0;
  }

  // ---- To the consumer ----

  /** @param {number} size NaN for whatever there is. */
  read(size) {
    if (size > this.highWaterMark) {
      if (size > LARGEST_READ) throw outOfRange('size', '<= 1GiB', size);
      this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
    }
    if (size !== 0) this.emittedReadable = this.#endUnannounced = false;
    if (this.ended && this.length === 0) return this.#planEnd();
    if (size === 0 && this.needReadable && !this.hasRoom) {
      this.planAnnouncement();
      return null;
    }

    let count = this.length && this.#available(size);
    if (count === 0 && this.ended) return null;
    const hungry = this.needReadable || this.length === 0 || this.length - count < this.highWaterMark;
    if (hungry && this.constructed && !(this.reading || this.ended || this.destroyed || this.errored)) {
      this.#pull();
      if (!this.reading) count = this.#available(size);
    }

    const chunk = count > 0 && this.length > 0 ? this.#take(count) : null;
    if (chunk === null) this.needReadable ||= this.length <= this.highWaterMark;
    else if (this.awaitDrainWriters?.size) this.awaitDrainWriters.clear();
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (size !== (chunk === null ? 0 : count)) this.#planEnd();
    }
    if (chunk !== null && !this.errorEmitted && !this.closeEmitted) {
      this.dataEmitted = true;
      this.#stream.emit('data', chunk);
    }
    return chunk;
  }

  #pull() {
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      fail(this.#stream, error);
    }
    this.sync = false;
  }

  flow() {
    while (this.flowing && this.#stream.read() !== null);
  }

  planAnnouncement() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(ticks.announce, this);
  }

  announce() {
    if (!this.destroyed && !this.errored && (this.length > 0 || this.ended)) {
      this.#stream.emit('readable');
      this.emittedReadable = false;
    }
    if (!this.flowing && !this.ended && this.length <= this.highWaterMark) this.needReadable = true;
    this.flow();
  }

  planReadAhead() {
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

  #planEnd() {
    if (!this.endEmitted) nextTick(ticks.end, this);
    return null;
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
      if (this.length > 0 || this.#endUnannounced) this.planAnnouncement();
      if (this.length === 0 && !this.reading) nextTick(() => stream.read(0));
    }
  }

  planReview() {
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
