// The body of a message that goes out: write(), end() and the chunks that they make.
const { utf8Length } = require('native:codec');
const { nextTick } = require('native:schedule');
const { invalidArgType } = require('../../format/errors.js');
const { Buffer } = require('../lib/buffer.js');
const { streamError } = require('../stream/errors.js');
const { httpError } = require('./errors.js');
const { MAX_JOINED, SENT_ALONE } = require('./head.js');

/** @typedef {(error?: unknown) => void} Callback */

/** How many calls of cork() are in force. */
const CORKED = Symbol('corked');
/** What was written meanwhile, to go out as one chunk: `{size, writes}`, or null. */
const HELD = Symbol('held');
const ERRORED = Symbol('errored');
const FLUSHED = Symbol('flushed');
const NEEDS_DRAIN = Symbol('needs drain');
const MARK = Symbol('highWaterMark');
/** Whether a write to a message that has no body throws, or is dropped. */
const REJECTS_BODY = Symbol('rejects a body');
const BODY_SIZE = Symbol('body size');

/** @param {any} chunk @param {string | null | undefined} encoding */
function sizeOf(chunk, encoding) {
  if (typeof chunk === 'string') return encoding ? Buffer.byteLength(chunk, encoding) : utf8Length(chunk);
  if (chunk instanceof Uint8Array) return chunk.byteLength;
  if (chunk === null) throw streamError('STREAM_NULL_VALUES');
  throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
}

/** @param {any} message @param {Callback | undefined} callback */
function refuseAfterEnd(message, callback) {
  if (message.destroyed) return;
  const error = streamError('STREAM_WRITE_AFTER_END');
  nextTick(() => {
    callback?.(error);
    if (!message._closed) message.emit('error', error);
  });
}

/** For `strictContentLength`. @param {any} message @param {number} size @param {boolean} last */
function countBody(message, size, last) {
  const [total, promised] = [message[BODY_SIZE] + size, message._contentLength];
  const framed = message.chunkedEncoding || message._removedContLen || message.hasHeader('transfer-encoding');
  if (promised != null && message._hasBody && !framed && (last ? total !== promised : total > promised))
    throw httpError('HTTP_CONTENT_LENGTH_MISMATCH', total, promised);
  message[BODY_SIZE] = total;
}

/** Settles the head, and returns whether the body is to be sent. @param {any} message @param {number} size @param {boolean} last */
function admit(message, size, last) {
  if (!message._header) {
    if (last) message._contentLength = size;
    message._implicitHeader();
  }
  if (message.strictContentLength) countBody(message, size, last);
  if (message._hasBody) return true;
  if (message[REJECTS_BODY] && (size > 0 || !last)) throw httpError('HTTP_BODY_NOT_ALLOWED');
  return false;
}

/** @param {any} message @param {any} chunk @param {any} encoding @param {number} size @param {Callback} [callback] */
function sendPiece(message, chunk, encoding, size, callback) {
  if (!message.chunkedEncoding || (size === 0 && !message[HELD])) return message._send(chunk, encoding, callback);
  if (message[CORKED]) {
    const held = (message[HELD] ??= { size: 0, writes: [] });
    held.writes.push({ chunk, encoding, callback });
    held.size += size;
    return message.writableLength < message.writableHighWaterMark;
  }
  message._send(`${size.toString(16)}\r\n`, 'latin1');
  message._send(chunk, encoding);
  return message._send('\r\n', 'latin1', callback);
}

/** @param {any} message */
function sendHeld(message) {
  const { size, writes } = message[HELD];
  message[HELD] = null;
  /** @type {Callback} */
  const done = (error) => {
    for (const { callback } of writes) callback?.(error);
  };
  if (message.socket?.destroyed) return nextTick(done, streamError('STREAM_DESTROYED', 'write'));
  message._send(`${size.toString(16)}\r\n`, 'latin1');
  for (const { chunk, encoding } of writes) message._send(chunk, encoding);
  message._send('\r\n', 'latin1', writes.some((/** @type {any} */ write) => write.callback) ? done : undefined);
}

/** How many bytes the held writes will make. @param {any} message */
function heldSize({ [HELD]: held, _header, _headerSent }) {
  return held ? (_headerSent ? 0 : _header.length) + held.size.toString(16).length + held.size + 4 : 0;
}

/** The last write has been made, or has failed. @param {any} message @param {Callback | undefined} callback @param {unknown} error */
function flushed(message, callback, error) {
  if (error) return callback?.(error);
  if (message.socket?._hadError) return;
  message[FLUSHED] = true;
  callback?.(null);
  message.emit('finish');
}

/** @param {any} message */
const uncork = (message) => bodyMethods.uncork.call(message);

/** All that is left goes out in one write. @param {any} message @param {any} chunk @param {any} encoding @param {number} size @param {Callback} done */
function sendRest(message, chunk, encoding, size, done) {
  const { socket } = message;
  const chunked = message.chunkedEncoding && message._hasBody;
  const isOnePiece = typeof chunk === 'string' ? !encoding || encoding === 'utf8' : size <= MAX_JOINED;
  if (!chunked && isOnePiece && !message[SENT_ALONE] && !socket?.writableCorked && !message.outputSize)
    return void message._send(chunk, encoding, done);

  socket?.cork();
  if (size > 0) sendPiece(message, chunk, encoding, size);
  if (message[HELD]) sendHeld(message);
  message._send(chunked ? `0\r\n${message._trailer}\r\n` : '', 'latin1', done);
  for (let corks = socket ? socket.writableCorked || 1 : 0; corks > 0; corks--) socket.uncork();
}

/** @type {import('../stream/inherit.js').Methods} */
const bodyMethods = {
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') [encoding, callback] = [null, encoding];
    else if (typeof callback !== 'function') callback = undefined;
    const size = sizeOf(chunk, encoding);
    if (this.destroyed) {
      const error = streamError(this.finished ? 'STREAM_WRITE_AFTER_END' : 'STREAM_DESTROYED', 'write');
      if (callback) nextTick(callback, error);
      return false;
    }
    if (this.finished) {
      refuseAfterEnd(this, callback);
      return false;
    }
    if (!admit(this, size, false)) {
      if (callback) nextTick(callback);
      return true;
    }
    // The writes of one tick go out together, as one chunk.
    const { socket } = this;
    if (socket && !socket.writableCorked) {
      this[CORKED]++;
      socket.cork();
      nextTick(uncork, this);
    }
    if (sendPiece(this, chunk, encoding, size, callback)) return true;
    this[NEEDS_DRAIN] = true;
    return false;
  },

  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') [chunk, encoding, callback] = [null, null, chunk];
    else if (typeof encoding === 'function') [encoding, callback] = [null, encoding];
    else if (typeof callback !== 'function') callback = undefined;
    if (this.finished) {
      if (chunk) refuseAfterEnd(this, callback);
      else if (callback && this[FLUSHED]) callback(streamError('STREAM_ALREADY_FINISHED', 'end'));
      else if (callback) this.on('finish', callback);
      return this;
    }
    let size = chunk ? sizeOf(chunk, encoding) : 0;
    const dropped = Boolean(chunk) && this.destroyed;
    if (dropped || !admit(this, size, true)) size = 0;
    sendRest(this, size ? chunk : '', encoding, size, (error) => flushed(this, callback, error));
    if (this[CORKED]) this[CORKED] = 0;
    this.finished = true;
    if (!this.outputSize && this.socket?._httpMessage === this) this._finish();
    return this;
  },

  cork() {
    this[CORKED]++;
    this.socket?.cork();
  },
  uncork() {
    if (this[CORKED] === 0) return;
    const releases = --this[CORKED] === 0 && this[HELD];
    if (releases) sendHeld(this);
    const { socket } = this;
    socket?.uncork();
    if (releases && socket && !socket.destroyed && !(socket.writableNeedDrain && socket.writableLength > 0))
      announceDrain(this);
  },
};

/** @param {any} message */
function announceDrain(message) {
  if (!message[NEEDS_DRAIN] || message.finished || message[HELD] || message.outputSize) return;
  message[NEEDS_DRAIN] = false;
  message.emit('drain');
}

const bodyDefaults = {
  [BODY_SIZE]: 0,
  [CORKED]: 0,
  [ERRORED]: null,
  [FLUSHED]: false,
  [HELD]: null,
  [NEEDS_DRAIN]: false,
  [REJECTS_BODY]: false,
};

module.exports = {
  CORKED,
  ERRORED,
  FLUSHED,
  MARK,
  NEEDS_DRAIN,
  REJECTS_BODY,
  announceDrain,
  bodyDefaults,
  bodyMethods,
  heldSize,
};
