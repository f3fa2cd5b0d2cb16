// OutgoingMessage: what a request and a response that go out have in common. Until it has a socket, it keeps its
// output. Frameworks read, set and replace the members that begin with `_`, so those have Node's names.
const { nextTick } = require('native:schedule');
const Stream = require('../stream/base.js');
const { streamError } = require('../stream/errors.js');
const { defineAccessors, inherit } = require('../stream/inherit.js');
const { defaultMarks } = require('../stream/state.js');
const body = require('./body.js');
const { initEmitter } = require('./emitter.js');
const { SENT_ALONE, beforeData, listOf, renderFields, storeHead } = require('./head.js');
const { FIELDS, KEYS, RELAXED, UNIQUE, headerMethods } = require('./headers.js');
const { isTraced, traceEnd } = require('./tracing.js');

const { CORKED, ERRORED, FLUSHED, MARK, NEEDS_DRAIN, REJECTS_BODY } = body;
/** The writes that wait for a socket, or null. */
const OUTPUT = Symbol('output');

/** @this {any} @param {any} [options] */
function OutgoingMessage(options) {
  initEmitter(this);
  this[OUTPUT] = null;
  this.socket = null;
  this.finished = false;
  this._header = null;
  this._headerSent = false;
  this[MARK] = options?.highWaterMark ?? defaultMarks.bytes;
  if (options?.rejectNonStandardBodyWrites) this[REJECTS_BODY] = true;
}

/** @param {any} message */
function announceClose(message) {
  if (message._closed) return;
  message.destroyed = message._closed = true;
  if (isTraced) traceEnd(message);
  message.emit('close');
}

/** @param {any} message @param {any} socket */
function giveSocket(message, socket) {
  for (let corks = message[CORKED]; corks > 0; corks--) socket.cork();
  socket._httpMessage = message;
  message.socket = socket;
}

inherit(OutgoingMessage, Stream, {
  ...headerMethods,
  ...body.bodyMethods,

  addTrailers(trailers) {
    this._trailer = renderFields(
      this,
      Array.isArray(trailers) ? listOf(trailers) : Object.entries(trailers).flat(),
      'Trailer',
    )[0];
  },
  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send('', 'latin1');
  },
  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout(milliseconds);
    else this.once('socket', (/** @type {any} */ socket) => socket.setTimeout(milliseconds));
    return this;
  },
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[ERRORED] = error;
    if (this.socket) this.socket.destroy(error);
    else nextTick(announceClose, this);
    return this;
  },
  pipe() {
    this.emit('error', streamError('STREAM_CANNOT_PIPE'));
  },
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  _implicitHeader() {
    throw streamError('METHOD_NOT_IMPLEMENTED', '_implicitHeader()');
  },
  _storeHeader(startLine, headers) {
    storeHead(this, startLine, listOf(headers));
  },
  /** The head goes before the first data. */
  _send(data, encoding, callback) {
    if (!this._headerSent && this._header !== null) {
      this._headerSent = true;
      const joined = beforeData(this, data, encoding);
      if (joined !== undefined) return this._writeRaw(joined, encoding, callback);
      this._writeRaw(this._header, 'latin1');
    }
    return this._writeRaw(data, encoding, callback);
  },
  _writeRaw(data, encoding, callback) {
    const { socket } = this;
    if (socket) {
      if (socket.destroyed) return false;
      if (socket._httpMessage === this && socket.writable) {
        if (this[OUTPUT]) this._flushOutput(socket);
        return socket.write(data, encoding, callback);
      }
    }
    this.outputData.push({ data, encoding, callback });
    this.outputSize += data.length;
    this._onPendingData(data.length);
    return this.outputSize < this[MARK];
  },
  _flushOutput(socket) {
    const { [OUTPUT]: writes, outputSize: size } = this;
    if (!writes?.length) return undefined;
    this[OUTPUT] = null;
    this.outputSize = 0;
    let hasRoom;
    socket.cork();
    for (const { data, encoding, callback } of writes) hasRoom = socket.write(data, encoding, callback);
    socket.uncork();
    this._onPendingData(-size);
    return hasRoom;
  },
  /** It has been given its socket. */
  _flush() {
    if ((!this[OUTPUT] && !this.finished) || !this.socket?.writable) return;
    const hasRoom = this._flushOutput(this.socket);
    if (this.finished) this._finish();
    else if (hasRoom) body.announceDrain(this);
  },
  _finish() {
    this.emit('prefinish');
  },
  _onPendingData() {},
});

// Most messages never change most of these, and are quicker to make without them.
Object.assign(OutgoingMessage.prototype, body.bodyDefaults, {
  chunkedEncoding: false,
  destroyed: false,
  maxRequestsOnConnectionReached: false,
  outputSize: 0,
  sendDate: false,
  shouldKeepAlive: true,
  strictContentLength: false,
  useChunkedEncodingByDefault: true,
  writable: true,
  _closed: false,
  _contentLength: null,
  _hasBody: true,
  _keepAliveTimeout: 0,
  _last: false,
  _maxRequestsPerSocket: 0,
  _removedConnection: false,
  _removedContLen: false,
  _removedTE: false,
  _trailer: '',
  [FIELDS]: null,
  [KEYS]: null,
  [RELAXED]: false,
  [SENT_ALONE]: false,
  [UNIQUE]: null,
});

defineAccessors(
  OutgoingMessage.prototype,
  {
    closed: (message) => message._closed,
    connection: (message) => message.socket,
    errored: (message) => message[ERRORED],
    headersSent: (message) => Boolean(message._header),
    outputData: (message) => (message[OUTPUT] ??= []),
    writableCorked: (message) => message[CORKED],
    writableEnded: (message) => message.finished,
    writableFinished: (message) => message[FLUSHED],
    writableHighWaterMark: (message) => message.socket?.writableHighWaterMark ?? message[MARK],
    writableLength: (message) => message.outputSize + body.heldSize(message) + (message.socket?.writableLength ?? 0),
    writableNeedDrain: (message) => message[NEEDS_DRAIN] && !message.destroyed && !message.finished,
    writableObjectMode: () => false,
  },
  {
    connection: (message, socket) => (message.socket = socket),
    outputData: (message, writes) => (message[OUTPUT] = writes),
  },
);

module.exports = { OutgoingMessage: /** @type {any} */ (OutgoingMessage), announceClose, giveSocket };
