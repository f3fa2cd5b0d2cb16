// The readable side of a stream: its start and end, text, pausing and resuming. reading.c moves the chunks.
const { nextTick } = require('native:schedule');
const { outOfRange } = require('../../shared/errors.js');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const { streamError } = require('./errors.js');
const { fail } = require('./lifecycle.js');
const { Side, badChunk, viewAsBuffer } = require('./side.js');

const LARGEST_READ = 2 ** 30;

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
  /** @type {any[]} */
  pipes = [];
  multiAwaitDrain = false;
  /** @type {boolean | null} */
  paused = null;
  /** False for the absent half of a Duplex. @type {boolean | undefined} */
  readable;
  readableListening = false;
  resumeScheduled = false;
  /** @type {string | null} */
  encoding = null;

  /** @param {any} options @param {any} stream @param {boolean} [isDuplex] */
  constructor(options, stream, isDuplex) {
    super(options, stream, isDuplex ? 'readable' : undefined);
    this.#stream = stream;
    if (options?.encoding) this.decodeAs(options.encoding);
  }

  get pipesCount() {
    return this.pipes.length;
  }

  get buffer() {
    return this.queued();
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
    let text = '';
    for (let chunk; (chunk = this.dequeue()) !== null;) text += this.decoder.write(chunk);
    if (text) this.enqueue(text, false);
  }

  // ---- From the source ----

  /** push(), or unshift() for the `front`. @param {any} chunk @param {string | undefined} encoding @param {boolean} front */
  accept(chunk, encoding, front) {
    if (chunk === null) return this.#acceptEnd();
    if (!this.objectMode) {
      if (!(chunk instanceof Bytes)) chunk = this.#convert(chunk, encoding || this.defaultEncoding, front);
      if (chunk === null) return false;
      if (chunk.length === 0) return front ? this.hasRoom() : this.#acceptNothing();
    }
    return this.admit(chunk, encoding, front);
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
    return this.hasRoom();
  }

  #acceptEnd() {
    this.reading = false;
    if (this.ended) return false;
    const rest = this.decoder?.end();
    if (rest) this.enqueue(rest, false);
    this.ended = true;
    if (this.sync) {
      if (this.flowing || this.needReadable || this.#stream.listenerCount('readable') > 0) this.planAnnouncement();
      else this.endUnannounced = true;
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      this.announce();
    }
    return false;
  }

  // ---- For reading.c ----

  /** @param {boolean} front */
  refuse(front) {
    fail(this.#stream, streamError(front ? 'STREAM_UNSHIFT_AFTER_END_EVENT' : 'STREAM_PUSH_AFTER_EOF'));
  }

  /** @param {any} chunk @param {string | undefined} encoding */
  decodeAndDeliver(chunk, encoding) {
    const { objectMode } = this;
    if (objectMode ? !encoding : typeof chunk !== 'string') chunk = this.decoder.write(chunk);
    if (!chunk && !objectMode) return this.#acceptNothing();
    this.deliver(chunk);
    return this.hasRoom();
  }

  /** Takes part of a chunk, or several. @param {number} count No more than is queued. */
  gather(count) {
    const parts = [];
    for (let left = count, chunk; left > 0 && (chunk = this.dequeue()) !== null; left -= chunk.length) {
      if (chunk.length > left) this.enqueue(chunk.slice(left), true);
      parts.push(chunk.length > left ? chunk.slice(0, left) : chunk);
    }
    return parts.length === 1 ? parts[0] : this.decoder ? parts.join('') : Buffer.concat(parts, count);
  }

  /** @param {number} size */
  raiseMark(size) {
    if (size > LARGEST_READ) throw outOfRange('size', '<= 1GiB', size);
    this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
  }

  /** @param {unknown} error */
  readThrew(error) {
    fail(this.#stream, error);
  }

  announceLater() {
    nextTick(ticks.announce, this);
  }

  readAheadLater() {
    nextTick(ticks.readAhead, this);
  }

  planEnd() {
    if (!this.endEmitted) nextTick(ticks.end, this);
  }

  // ---- Ticks ----

  readAhead() {
    for (let before = -1; this.length !== before; this.#stream.read(0)) {
      const wanted = this.length < this.highWaterMark || (this.flowing && this.length === 0);
      if (!wanted || this.ended || this.reading) break;
      before = this.length;
    }
    this.readingMore = false;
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
      if (this.length > 0 || this.endUnannounced) this.planAnnouncement();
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
