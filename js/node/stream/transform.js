// Duplexes whose writes come out as reads: Transform, PassThrough and duplexPair().
const { nextTick } = require('native:schedule');
const Duplex = require('./duplex.js');
const { streamError } = require('./errors.js');
const { inherit } = require('./inherit.js');

/** The callback of a write that waits for the reader to catch up. */
const HELD = Symbol('held');

/** @param {any} stream */
function release(stream) {
  const callback = stream[HELD];
  stream[HELD] = null;
  callback?.();
}

/** @this {any} @param {(error?: unknown) => void} [done] */
function flushAndEnd(done) {
  /** @param {unknown} [error] @param {unknown} [last] */
  const flushed = (error, last) => {
    if (error) return done ? done(error) : this.destroy(error);
    if (last != null) this.push(last);
    this.push(null);
    done?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(flushed);
  else flushed();
}

/** A subclass's own _final() does not replace the flush. @this {any} */
function flushAfterOwnFinal() {
  if (this._final !== flushAndEnd) flushAndEnd.call(this);
}

/** @this {any} @param {any} [options] @returns {any} */
function Transform(options) {
  if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
  const stream = /** @type {any} */ (this);
  // With no room on the readable half, the writable half must not buffer by default either.
  if ((options?.highWaterMark ?? options?.readableHighWaterMark) === 0) {
    const writableHighWaterMark = options.writableHighWaterMark || 0;
    options = { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
  }
  Duplex.call(stream, options);
  stream._readableState.sync = false;
  stream[HELD] = null;
  if (typeof options?.transform === 'function') stream._transform = options.transform;
  if (typeof options?.flush === 'function') stream._flush = options.flush;
  stream.on('prefinish', flushAfterOwnFinal);
}

inherit(Transform, Duplex, {
  _final: flushAndEnd,
  _transform() {
    throw streamError('METHOD_NOT_IMPLEMENTED', '_transform()');
  },
  _write(chunk, encoding, callback) {
    const reader = this._readableState;
    const before = reader.length;
    this._transform(chunk, encoding, (/** @type {unknown} */ error, /** @type {unknown} */ output) => {
      if (error) return callback(error);
      if (output != null) this.push(output);
      if (reader.ended) nextTick(callback);
      else if (this._writableState.ended || reader.length === before || reader.length < reader.highWaterMark)
        callback();
      else this[HELD] = callback;
    });
  },
  _read() {
    release(this);
  },
});

/** @this {any} @param {any} [options] @returns {any} */
function PassThrough(options) {
  if (!(this instanceof PassThrough)) return Reflect.construct(PassThrough, [options]);
  Transform.call(this, options);
}

inherit(PassThrough, Transform, {
  _transform(chunk, _encoding, callback) {
    callback(null, chunk);
  },
});

/** Two streams, each of which reads what the other writes. @param {object} [options] */
function duplexPair(options) {
  /** @type {any[]} */
  const ends = [1, 0].map((other) => {
    /** @type {import('./inherit.js').Methods} */
    const hooks = {
      read() {
        release(this);
      },
      write(chunk, _encoding, callback) {
        if (chunk.length === 0) return nextTick(callback);
        ends[other][HELD] = callback;
        ends[other].push(chunk);
      },
      final(callback) {
        ends[other].once('end', callback).push(null);
      },
    };
    return new Duplex({ ...options, ...hooks });
  });
  return ends;
}

module.exports = { PassThrough, Transform, duplexPair };
