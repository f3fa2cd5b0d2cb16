// IncomingMessage: a request that a server reads, or a response that a client reads.
const { collect } = require('native:http_fields');
const { nextTick } = require('native:schedule');
const { defineAccessors, inherit } = require('../stream/inherit.js');
const { begin } = require('../stream/lifecycle.js');
const { ReadableState } = require('../stream/readable-state.js');
const Readable = require('../stream/readable.js');
const { initEmitter } = require('./emitter.js');

const { push } = Readable.prototype;

const HEADERS = Symbol('headers');
const TRAILERS = Symbol('trailers');
const RAW_TRAILERS = Symbol('raw trailers');
const DISTINCT_HEADERS = Symbol('distinct headers');
const DISTINCT_TRAILERS = Symbol('distinct trailers');
const SIGNAL = Symbol('signal');
/** Called when its exchange is over, after which the end of the socket aborts nothing. */
const SETTLE = Symbol('settle');
const SETTLED = Symbol('settled');

/**
 * Most requests have no body and are never read, so `_readableState` is made when something first asks for it.
 * Until then, this says how far such a stream would have come.
 */
const STAGE = Symbol('stage');
const [HAS_STATE, OPEN, ENDED, END_EMITTED, DESTROYED, CLOSED] = [0, 1, 2, 3, 4, 5];

/** @this {any} @param {any} [socket] */
function IncomingMessage(socket) {
  initEmitter(this);
  this[STAGE] = OPEN;
  this.socket = this.client = socket;
  this.complete = false;
  this[HEADERS] = null;
  this.rawHeaders = /** @type {string[]} */ ([]);
  if (this._construct) begin(this, undefined, []);
}

/** @param {any} message */
function makeState(message) {
  const stage = message[STAGE];
  const state = new ReadableState({ highWaterMark: message.client?.readableHighWaterMark }, message);
  message._readableState = state;
  // Nothing is read ahead until somebody reads.
  state.readingMore = true;
  if (stage >= ENDED) state.accept(null, undefined, false);
  state.endEmitted = stage >= END_EMITTED;
  state.destroyed = state.closed = stage >= DESTROYED;
  state.closeEmitted = stage === CLOSED;
  return state;
}

/** The body has all come. @param {any} message */
function endBody(message) {
  if (message[STAGE] === OPEN && message.push === push) message[STAGE] = ENDED;
  else message.push(null);
}

/** For `optimizeEmptyRequests`: it is over at once, with no events. @param {any} message */
function closeEmpty(message) {
  message._dumped = true;
  const over = { ended: true, endEmitted: true, destroyed: true, closed: true, closeEmitted: true };
  if (message[STAGE] === HAS_STATE) Object.assign(message._readableState, over);
  else message[STAGE] = CLOSED;
}

/** @param {any} message */
function announceEnd(message) {
  if (message[STAGE] === HAS_STATE) return message._readableState.emitEnd();
  message[STAGE] = END_EMITTED;
  message.emit('end');
  if (message[STAGE] === HAS_STATE) return message.destroy();
  message[STAGE] = DESTROYED;
  nextTick(announceClose, message);
}

/** @param {any} message */
function announceClose(message) {
  if (message[STAGE] === HAS_STATE) message._readableState.closeEmitted = true;
  else message[STAGE] = CLOSED;
  message.emit('close');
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
    if (!this.aborted || !socket || socket.destroyed)
      return error ? nextTick(destroyed, this, error, callback) : callback();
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
    if (this._events.data) this.removeAllListeners('data');
    if (this[STAGE] === ENDED) nextTick(announceEnd, this);
    else if (this._readableState.ended && this._readableState.length === 0) this.read();
    else this.resume();
  },
  _addHeaderLine(name, value, into) {
    collect(into, [name, value], this.joinDuplicateHeaders);
  },
  _addHeaderLines(list) {
    if (!list?.length) return;
    const [raw, collected] = this.complete ? ['rawTrailers', TRAILERS] : ['rawHeaders', HEADERS];
    this[raw] = list;
    if (Object.hasOwn(this, collected) && this[collected]) collect(this[collected], list, this.joinDuplicateHeaders);
  },
  [SETTLE]() {
    this[SETTLED] = true;
    this[SIGNAL]?.forget();
  },
});
Object.assign(IncomingMessage.prototype, {
  aborted: false,
  httpVersion: null,
  httpVersionMajor: null,
  httpVersionMinor: null,
  method: null,
  statusCode: null,
  statusMessage: null,
  upgrade: null,
  url: '',
  _consuming: false,
  _dumped: false,
});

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

/** A value that is made on first use. One that a prototype was asked for is not passed on. @param {any} message @param {symbol} key @param {() => unknown} make */
const own = (message, key, make) => (Object.hasOwn(message, key) && message[key]) || (message[key] = make());

defineAccessors(
  IncomingMessage.prototype,
  {
    _readableState: (it) => (Object.hasOwn(it, STAGE) ? makeState(it) : undefined),
    connection: (it) => it.socket,
    headersDistinct: (it) => own(it, DISTINCT_HEADERS, () => distinct(it.rawHeaders ?? [])),
    rawTrailers: (it) => own(it, RAW_TRAILERS, () => []),
    signal: (it) => own(it, SIGNAL, () => watchConnection(it)).signal,
    trailers: (it) => own(it, TRAILERS, () => collect({}, it.rawTrailers, it.joinDuplicateHeaders)),
    trailersDistinct: (it) => own(it, DISTINCT_TRAILERS, () => distinct(it.rawTrailers)),
  },
  {
    _readableState(it, value) {
      it[STAGE] = HAS_STATE;
      Object.defineProperty(it, '_readableState', { value, configurable: true, enumerable: true, writable: true });
    },
    connection: (it, value) => (it.socket = value),
    headersDistinct: (it, value) => (it[DISTINCT_HEADERS] = value),
    rawTrailers: (it, value) => (it[RAW_TRAILERS] = value),
    trailers: (it, value) => (it[TRAILERS] = value),
    trailersDistinct: (it, value) => (it[DISTINCT_TRAILERS] = value),
  },
);

// Frameworks read this many times for each request, so it has no second call inside.
Object.defineProperty(/** @type {any} */ (IncomingMessage).prototype, 'headers', {
  configurable: true,
  /** @this {any} */
  get() {
    return this[HEADERS] || (this[HEADERS] = collect({}, this.rawHeaders ?? [], this.joinDuplicateHeaders));
  },
  /** @this {any} */
  set(value) {
    this[HEADERS] = value;
  },
});

module.exports = { IncomingMessage: /** @type {any} */ (IncomingMessage), SETTLE, closeEmpty, endBody, resumeSocket };
