// The start and end of a stream's lifecycle, which its two halves share: _construct, errors and _destroy.
const { nextTick } = require('native:schedule');
const { abortError } = require('../../format/errors.js');
const { bothErrors, streamError } = require('./errors.js');
const { asyncDispose } = require('./inherit.js');
const { isClientRequest, isDestroyed, isReadable, isServerRequest, isWritable, stateOf } = require('./status.js');

/** Streams destroyed before _construct() called back, and how to go on. @type {WeakMap<object, (error: unknown) => void>} */
const postponed = new WeakMap();

/**
 * @param {any} stream
 * @param {'constructed' | 'destroyed' | 'closed' | 'closeEmitted' | 'errorEmitted'} flag
 */
function mark(stream, flag, value = true) {
  if (stream._readableState) stream._readableState[flag] = value;
  if (stream._writableState) stream._writableState[flag] = value;
}

/** @param {any} stream @param {'destroyed' | 'errorEmitted' | 'emitClose' | 'autoDestroy'} flag */
const either = (stream, flag) => stream._readableState?.[flag] || stream._writableState?.[flag];

/** Keeps the first error. @param {any} stream @param {unknown} error */
function noteError(stream, error) {
  if (!error) return;
  if (stream._readableState) stream._readableState.errored ||= error;
  if (stream._writableState) stream._writableState.errored ||= error;
}

/** @param {any} stream @param {unknown} error */
function announceError(stream, error) {
  if (either(stream, 'errorEmitted')) return;
  mark(stream, 'errorEmitted');
  stream.emit('error', error);
}

/** @param {any} stream @param {unknown} error */
function announceClose(stream, error) {
  if (error) announceError(stream, error);
  mark(stream, 'closeEmitted');
  if (either(stream, 'emitClose')) stream.emit('close');
}

/** @param {any} stream @param {unknown} reason @param {unknown} callback */
function tearDown(stream, reason, callback) {
  let waiting = true;
  /** @param {unknown} error */
  const done = (error) => {
    if (!waiting) return;
    waiting = false;
    noteError(stream, error);
    mark(stream, 'closed');
    if (typeof callback === 'function') callback(error);
    nextTick(announceClose, stream, error);
  };
  try {
    stream._destroy(reason || null, done);
  } catch (error) {
    done(error);
  }
}

/**
 * Destroys the stream, or only reports the error where autoDestroy is off.
 * @param {any} stream
 * @param {unknown} error
 * @param {boolean} [later] Whether that report has to wait for a tick.
 */
function fail(stream, error, later) {
  if (either(stream, 'destroyed')) return;
  if (either(stream, 'autoDestroy')) return void stream.destroy(error);
  if (!error) return;
  noteError(stream, error);
  if (later) nextTick(announceError, stream, error);
  else announceError(stream, error);
}

/** @param {any} stream */
function construct(stream) {
  let calls = 0;
  /** @param {unknown} error */
  const done = (error) => {
    if (calls++) return fail(stream, error ?? streamError('MULTIPLE_CALLBACK'));
    mark(stream, 'constructed');
    if (stateOf(stream).destroyed) return postponed.get(stream)?.(error);
    if (error) return fail(stream, error, true);
    stream._readableState?.begin();
    stream._writableState?.begin();
  };
  try {
    stream._construct((/** @type {unknown} */ error) => nextTick(done, error));
  } catch (error) {
    nextTick(done, error);
  }
}

/**
 * The last step of a constructor: takes the methods named in `hooks` from the options, and schedules _construct().
 * @param {any} stream
 * @param {any} options
 * @param {string[]} hooks
 */
function begin(stream, options, hooks) {
  if (options) {
    for (const hook of hooks) if (typeof options[hook] === 'function') stream[`_${hook}`] = options[hook];
    if (options.signal) require('./finished.js').destroyOnAbort(options.signal, stream);
  }
  if (typeof stream._construct !== 'function') return;
  mark(stream, 'constructed', false);
  nextTick(construct, stream);
}

/** Destroys anything like a stream; one that was cut short gets an AbortError. @param {any} stream @param {unknown} [error] */
function dispose(stream, error) {
  if (!stream || isDestroyed(stream)) return;
  if (!error && (isReadable(stream) || isWritable(stream))) error = abortError();
  // A server's request gives up its socket first, so that the response can still go out.
  if (isServerRequest(stream)) stream.socket = null;
  if (isClientRequest(stream)) stream.abort();
  else if (isClientRequest(stream.req)) stream.req.abort();
  else if (typeof stream.destroy === 'function') stream.destroy(error);
  else if (typeof stream.close === 'function') stream.close();
  else if (error) nextTick(() => (stream.emit('error', error), nextTick(() => stream.emit('close'))));
  else nextTick(() => stream.emit('close'));
}

/** Readable and Writable both have these. @type {import('./inherit.js').Methods} */
const lifeMethods = {
  destroy(error, callback) {
    if (either(this, 'destroyed')) {
      if (typeof callback === 'function') callback();
      return this;
    }
    this._writableState?.abandon?.();
    noteError(this, error);
    mark(this, 'destroyed');
    if (stateOf(this)?.constructed !== false) tearDown(this, error, callback);
    else postponed.set(this, (failure) => tearDown(this, bothErrors(failure, error), callback));
    return this;
  },
  _destroy(error, callback) {
    callback(error);
  },
  _undestroy() {
    this._readableState?.revive();
    this._writableState?.revive();
  },
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },
  async [asyncDispose]() {
    const complete = this._readableState ? this.readableEnded : this.writableFinished;
    const reason = this.destroyed || complete ? null : abortError();
    this.destroy(reason);
    const error = await new Promise((resolve) => require('./finished.js').finished(this, resolve));
    if (error && error !== reason && /** @type {Error} */ (error).name !== 'AbortError') throw error;
  },
};

/** @type {Record<string, (stream: any) => unknown>} */
const lifeGetters = {
  errored: (stream) => stateOf(stream)?.errored ?? null,
  closed: (stream) => stateOf(stream)?.closed ?? false,
  destroyed: (stream) => stateOf(stream)?.destroyed ?? false,
};

/** @type {Record<string, (stream: any, value: boolean) => unknown>} */
const lifeSetters = { destroyed: (stream, value) => mark(stream, 'destroyed', value) };

module.exports = { begin, dispose, fail, lifeGetters, lifeMethods, lifeSetters, noteError };
