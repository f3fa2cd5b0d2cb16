// What the readable side and the writable side of a stream both keep.
const StreamSide = require('native:stream_side');
const { invalidArgType, invalidArgValue, unknownEncoding } = require('../../shared/errors.js');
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
class Side extends StreamSide {
  closed = false;

  /**
   * @param {any} options
   * @param {object} stream
   * @param {'readable' | 'writable' | undefined} half Which half of a Duplex this is, if any.
   */
  constructor(options, stream, half) {
    super(stream);
    this.objectMode = Boolean(options?.objectMode || (half && options?.[`${half}ObjectMode`]));
    const key = half && options?.highWaterMark == null ? `${half}HighWaterMark` : 'highWaterMark';
    const mark = options?.[key] ?? (this.objectMode ? defaultMarks.objects : defaultMarks.bytes);
    if (!Number.isInteger(mark) || mark < 0) throw invalidArgValue(`options.${key}`, mark);
    this.highWaterMark = mark;
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = options?.autoDestroy !== false;
    this.defaultEncoding = options?.defaultEncoding == null ? 'utf8' : checkEncoding(options.defaultEncoding);
  }

  /** Makes a destroyed side usable again. */
  revive() {
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.constructed = true;
    this.errored = null;
  }
}

module.exports = { Side, badChunk, checkEncoding, defaultMarks, viewAsBuffer };
