// What `_readableState` and `_writableState` have in common.
const { invalidArgType, invalidArgValue, unknownEncoding } = require('../../format/errors.js');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');

const defaultMarks = { bytes: 64 * 1024, objects: 16 };

/** @param {string} encoding */
function checkEncoding(encoding) {
  if (!Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
  return encoding;
}

/** @param {ArrayBufferView} view */
function viewAsBuffer(view) {
  return new Bytes(view.buffer, view.byteOffset, view.byteLength);
}

/** @param {unknown} chunk */
const badChunk = (chunk) => invalidArgType('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);

/** Libraries read these fields through `_readableState` and `_writableState`, so the names are Node's. */
class StreamState {
  /** How much is queued: objects in object mode, else bytes or characters. */
  length = 0;
  /** Whether _read() or _write() is on the stack, so that what it causes has to wait for a tick. */
  sync = true;
  constructed = true;
  ended = false;
  destroyed = false;
  closed = false;
  closeEmitted = false;
  errorEmitted = false;
  /** @type {unknown} */
  errored = null;

  /**
   * @param {any} options
   * @param {'readable' | 'writable' | undefined} half Which half of a Duplex this is, if any.
   */
  constructor(options, half) {
    this.objectMode = Boolean(options?.objectMode || (half && options?.[`${half}ObjectMode`]));
    const key = half && options?.highWaterMark == null ? `${half}HighWaterMark` : 'highWaterMark';
    const mark = options?.[key] ?? (this.objectMode ? defaultMarks.objects : defaultMarks.bytes);
    if (!Number.isInteger(mark) || mark < 0) throw invalidArgValue(`options.${key}`, mark);
    this.highWaterMark = mark;
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = options?.autoDestroy !== false;
    this.defaultEncoding = options?.defaultEncoding == null ? 'utf8' : checkEncoding(options.defaultEncoding);
  }

  /** Makes a destroyed stream usable again. */
  revive() {
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.constructed = true;
    this.errored = null;
  }
}

module.exports = { StreamState, badChunk, checkEncoding, defaultMarks, viewAsBuffer };
