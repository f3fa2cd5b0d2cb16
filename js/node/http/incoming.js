// IncomingMessage: a request that a server reads, or a response that a client reads.
const { collect } = require('native:http_fields');
const { nextTick } = require('native:schedule');
const { defineAccessors, inherit } = require('../stream/inherit.js');
const Readable = require('../stream/readable.js');

const HEADERS = Symbol('headers');
const TRAILERS = Symbol('trailers');
const DISTINCT_HEADERS = Symbol('distinct headers');
const DISTINCT_TRAILERS = Symbol('distinct trailers');
const SIGNAL = Symbol('signal');
/** Called when its exchange is over, after which the end of the socket aborts nothing. */
const SETTLE = Symbol('settle');
const SETTLED = Symbol('settled');

/** @this {any} @param {any} [socket] */
function IncomingMessage(socket) {
  Readable.call(this, socket ? { highWaterMark: socket.readableHighWaterMark } : undefined);
  // Nothing is read ahead until somebody reads.
  this._readableState.readingMore = true;
  this.socket = this.client = socket;
  this.httpVersionMajor = this.httpVersionMinor = this.httpVersion = null;
  this.complete = this.aborted = false;
  this.rawHeaders = [];
  this.rawTrailers = [];
  this.upgrade = null;
  this.url = '';
  this.method = this.statusCode = this.statusMessage = null;
}

/** @param {any} socket */
function resumeSocket(socket) {
  if (socket?.readable && !socket._paused) socket.resume();
}

/** An error that nobody listens for is dropped. @param {any} message @param {unknown} error @param {Function} callback */
function destroyed(message, error, callback) {
  callback(message.listenerCount('error') > 0 ? error : undefined);
}

inherit(IncomingMessage, Readable, {
  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(milliseconds);
    return this;
  },
  _read() {
    if (!this._consuming) {
      this._readableState.readingMore = false;
      this._consuming = true;
    }
    resumeSocket(this.socket);
  },
  _destroy(error, callback) {
    if (!this.complete || !this.readableEnded) {
      this.aborted = true;
      this.emit('aborted');
    }
    const { socket } = this;
    if (!this.aborted || !socket || socket.destroyed) return nextTick(destroyed, this, error, callback);
    socket.destroy(error);
    const stop = require('../stream/finished.js').finished(socket, (/** @type {any} */ failure) => {
      stop();
      nextTick(destroyed, this, (failure?.code !== 'ERR_STREAM_PREMATURE_CLOSE' && failure) || error, callback);
    });
  },
  /** Reads and drops the rest of the body. */
  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners('data');
    this.resume();
  },
  _addHeaderLine(name, value, into) {
    collect(into, [name, value], this.joinDuplicateHeaders);
  },
  _addHeaderLines(list) {
    if (!list?.length) return;
    const [raw, collected] = this.complete ? ['rawTrailers', TRAILERS] : ['rawHeaders', HEADERS];
    this[raw] = list;
    if (this[collected]) collect(this[collected], list, this.joinDuplicateHeaders);
  },
  [SETTLE]() {
    this[SETTLED] = true;
    this[SIGNAL]?.forget();
  },
});
Object.assign(IncomingMessage.prototype, { _consuming: false, _dumped: false });

/** @param {string[]} list */
function distinct(list) {
  const fields = Object.create(null);
  for (let at = 0; at < list.length; at += 2) (fields[list[at].toLowerCase()] ??= []).push(list[at + 1]);
  return fields;
}

/** A signal that aborts if the connection closes before the exchange is over. @param {any} message */
function watchConnection(message) {
  const controller = new /** @type {any} */ (globalThis).AbortController();
  const { socket } = message;
  const abort = () => controller.abort();
  if (message.aborted || (socket?.destroyed && !message[SETTLED])) abort();
  else if (!message[SETTLED]) socket?.once('close', abort);
  return { signal: controller.signal, forget: () => socket?.removeListener('close', abort) };
}

defineAccessors(
  IncomingMessage.prototype,
  {
    connection: (it) => it.socket,
    headersDistinct: (it) => (it[DISTINCT_HEADERS] ??= distinct(it.rawHeaders)),
    signal: (it) => (it[SIGNAL] ??= watchConnection(it)).signal,
    trailers: (it) => (it[TRAILERS] ??= collect({}, it.rawTrailers, it.joinDuplicateHeaders)),
    trailersDistinct: (it) => (it[DISTINCT_TRAILERS] ??= distinct(it.rawTrailers)),
  },
  {
    connection: (it, value) => (it.socket = value),
    headersDistinct: (it, value) => (it[DISTINCT_HEADERS] = value),
    trailers: (it, value) => (it[TRAILERS] = value),
    trailersDistinct: (it, value) => (it[DISTINCT_TRAILERS] = value),
  },
);

// Frameworks read this many times for each request, so it has no second call inside.
Object.defineProperty(IncomingMessage.prototype, 'headers', {
  configurable: true,
  get() {
    return this[HEADERS] || (this[HEADERS] = collect({}, this.rawHeaders ?? [], this.joinDuplicateHeaders));
  },
  set(value) {
    this[HEADERS] = value;
  },
});

module.exports = { IncomingMessage: /** @type {any} */ (IncomingMessage), SETTLE, resumeSocket };
