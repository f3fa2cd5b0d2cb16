// zlib's streams. Members that start with `_` are those that packages such as minizlib, pngjs and ws reach for.
const { nextTick } = require('native:schedule');
const { codecError, trailingJunk } = require('../../webapi/compression/failures.js');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const { Transform, finished } = /** @type {any} */ (require('../lib/stream.js'));
const { defineAccessors, inherit } = require('../stream/inherit.js');
const { constants } = require('./constants.js');
const { FAMILIES, inRange, openCodec, settingsOf } = require('./options.js');
const { inputOf, limitOf, outputOf } = require('./whole.js');

const STATE = Symbol('state');
const NOTHING = new Bytes(0);
/** An empty chunk for each kind of flush, which thus keeps its place among the writes. */
const FLUSHES = Array.from({ length: constants.Z_BLOCK + 1 }, () => new Bytes(0));
/** A turn makes no more than this, however high the stream's high-water mark is. */
const MAX_TURN = 1 << 20;

/** @typedef {(error?: unknown) => void} Callback */

/** Takes a stream's chunks through its codec, a turn at a time and no faster than they are read. */
class Pump {
  /** Starts the next turn, while the reader is behind. @type {(() => void) | undefined} */
  held;
  ended = false;

  /** @param {any} stream @param {import('./options.js').Settings} settings */
  constructor(stream, settings) {
    this.stream = stream;
    this.settings = settings;
  }

  /** @param {Uint8Array | undefined} input @param {number} size What is left of the chunk. @param {number} flush @param {Callback} callback */
  turn(input, size, flush, callback) {
    const { stream } = this;
    const { chunkSize } = this.settings;
    if (!stream._handle || (this.ended && !size)) return nextTick(callback);
    const room = Math.min(stream.readableHighWaterMark - stream.readableLength, MAX_TURN);
    const limit = Math.max(1, Math.ceil(room / chunkSize)) * chunkSize;
    stream._handle.start(input, flush, limit, (/** @type {CodecOutcome} */ [output, left, more, ended, failure]) => {
      if (stream.destroyed) return callback();
      stream.bytesWritten += size - left;
      this.ended = ended;
      const wanted = this.pass(output);
      if (stream.destroyed) return callback();
      if (failure) return stream.destroy(codecError(this.settings.kind, failure));
      if (more && wanted) return this.turn(undefined, left, flush, callback);
      if (more) return void (this.held = () => this.turn(undefined, left, flush, callback));
      if (left && this.settings.strict) return stream.destroy(trailingJunk());
      if (left) stream.push(null);
      callback();
    });
  }

  /** Returns whether the reader wants more. @param {ArrayBuffer} output */
  pass(output) {
    const { chunkSize } = this.settings;
    let wanted = true;
    for (let at = 0; at < output.byteLength && !this.stream.destroyed; at += chunkSize)
      wanted = this.stream.push(new Bytes(output, at, Math.min(chunkSize, output.byteLength - at)));
    return wanted;
  }
}

/** `_handle.writeSync`: one turn into the caller's buffer. `_writeState` gets the room and the input that are left. @this {any} @param {any[]} args */
function writeSync(...[flush, input, inputAt, size, target, at, room]) {
  const [output, left, , , failure] = this._handle.run(input.subarray(inputAt, inputAt + size), flush, room);
  if (failure) return void this.destroy(codecError(this[STATE].settings.kind, failure));
  target.set(new Uint8Array(output), at);
  this._writeState.set([room - output.byteLength, left]);
}

/** @this {any} @param {import('./options.js').Kind} kind @param {any} [options] */
function ZlibBase(kind, options) {
  const settings = settingsOf(kind, options);
  const handle = openCodec(settings, options);
  Transform.call(
    this,
    options && { ...options, encoding: null, objectMode: false, writableObjectMode: false, flush: undefined },
  );
  Object.defineProperty(this, STATE, { value: new Pump(this, settings) });
  this.bytesWritten = 0;
  this._handle = Object.assign(handle, { writeSync: writeSync.bind(this) });
  this._outOffset = 0;
  this._chunkSize = settings.chunkSize;
  this._defaultFlushFlag = settings.flush;
  this._finishFlushFlag = settings.finishFlush;
  this._level = settings.level;
  this._strategy = settings.strategy;
}

/** @param {any} stream */
function closeHandle(stream) {
  stream._handle?.close();
  stream._handle = null;
}

/** @param {any} stream @returns {Codec} */
function handleOf(stream) {
  if (!stream._handle) throw new Error('zlib binding closed');
  return stream._handle;
}

inherit(ZlibBase, Transform, {
  _transform(chunk, _encoding, callback) {
    const kind = chunk.length ? -1 : FLUSHES.indexOf(chunk);
    const isLast = this.writableEnded && this.writableLength === chunk.length;
    const flush = isLast ? this._finishFlushFlag : kind < 0 ? this._defaultFlushFlag : kind;
    this[STATE].turn(chunk, chunk.length, flush, callback);
  },
  // So that `finish` does not wait for the last output to be read.
  _final(callback) {
    callback();
  },
  _flush(callback) {
    this._transform(NOTHING, '', callback);
  },
  _read(size) {
    const { held } = this[STATE];
    this[STATE].held = undefined;
    if (held) held();
    else Transform.prototype._read.call(this, size);
  },
  _destroy(error, callback) {
    closeHandle(this);
    callback(error);
  },

  flush(kind, callback) {
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    const { fullFlush, maxFlush } = this[STATE].settings.kind.family;
    kind = inRange(kind, 'kind', 0, maxFlush, fullFlush) | 0;
    if (!this.writableEnded) this.write(FLUSHES[kind], '', callback);
    else if (callback && this.writableFinished) nextTick(callback);
    else if (callback) this.once('end', callback);
  },
  reset() {
    handleOf(this).reset();
    this[STATE].ended = false;
  },
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
  params(level, strategy, callback) {
    level = inRange(level, 'level', -1, 9, this._level);
    strategy = inRange(strategy, 'strategy', 0, constants.Z_FIXED, this._strategy);
    const same = level === this._level && strategy === this._strategy;
    if (same || this[STATE].settings.kind.family !== FAMILIES.zlib) return void (callback && nextTick(callback));
    this.flush(constants.Z_SYNC_FLUSH, () => {
      if (this.destroyed) return;
      this._handle.params(level, strategy);
      [this._level, this._strategy] = [level, strategy];
      callback?.();
    });
  },

  /** With no callback it returns all of the output, and closes the handle. */
  _processChunk(chunk, flush, callback) {
    const input = inputOf(chunk);
    if (typeof callback === 'function') return this[STATE].turn(input, input.length, flush, callback);
    const { settings } = this[STATE];
    const outcome = handleOf(this).run(input, flush, limitOf(settings));
    this.bytesWritten = input.length - outcome[1];
    closeHandle(this);
    return outputOf(settings, outcome);
  },
});

/** @param {any} stream @param {string} name @param {unknown} value */
const keep = (stream, name, value) =>
  Object.defineProperty(stream, name, { value, writable: true, configurable: true })[name];

defineAccessors(ZlibBase.prototype, {
  _closed: (stream) => !stream._handle,
  _outBuffer: (stream) => stream[STATE] && keep(stream, '_outBuffer', Buffer.alloc(stream._chunkSize)),
  _writeState: (stream) => stream[STATE] && keep(stream, '_writeState', new Uint32Array(2)),
});

let warned = false;

/** A class that may also be called, with or without a `this`. @param {string} name @param {import('./options.js').Kind} kind */
function classOf(name, kind) {
  /** @this {any} @param {unknown} [options] @returns {any} */
  function Stream(options) {
    if (this instanceof Stream) return void ZlibBase.call(this, kind, options);
    if (!warned) {
      const message = `Instantiating ${name} without the 'new' keyword has been deprecated.`;
      require('../lib/process.js').emitWarning(message, 'DeprecationWarning', 'DEP0184');
    }
    warned = true;
    return Reflect.construct(Stream, [options]);
  }
  return inherit(Object.defineProperty(Stream, 'name', { value: name }), ZlibBase, {});
}

module.exports = { classOf };
