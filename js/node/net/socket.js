// net.Socket.
const native = require('native:net');
const { nextTick, swapContext } = require('native:schedule');
const { encode } = require('../../webapi/encoding/codec.js');
const { codedError, errnoError } = require('../../format/errors.js');
const { validateFunction, validateInt32, validateNumber } = require('../../format/validate.js');
const { Buffer } = require('../lib/buffer.js');
const { Duplex } = /** @type {any} */ (require('../lib/stream.js'));
const { defineAccessors, inherit } = require('../stream/inherit.js');
const { describe, readArguments } = require('./addresses.js');
const { Connection } = require('./connection.js');

const CONNECTION = Symbol('connection');
/** The option by which a server hands over a connection. */
const ACCEPTED = Symbol('accepted');
/** A server's method for a socket of its own that has been destroyed. */
const LEFT = Symbol('left');
const MAX_TIMEOUT = 2 ** 31 - 1;
const ALREADY = -114;

const closedError = () => codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed');

/** @param {{chunk: any, encoding: string}} write @returns {Uint8Array} */
const bytesOf = ({ chunk, encoding }) => (typeof chunk === 'string' ? encode(chunk, encoding) : chunk);

/** @param {number} fd */
function adopt(fd) {
  validateInt32(fd, 'fd', 0);
  const handle = native.adopt(fd, false);
  if (typeof handle !== 'number') return handle;
  const message = `Unsupported fd type: ${errnoError(handle, 'open').code === 'EBADF' ? 'UNKNOWN' : 'FILE'}`;
  throw codedError(TypeError, 'ERR_INVALID_FD_TYPE', message);
}

/** @this {any} */
function readingEnded() {
  this[CONNECTION].refusesWrites = !this.allowHalfOpen;
}

/** @this {any} @param {any} [options] @returns {any} */
function Socket(options) {
  if (!(this instanceof Socket)) return Reflect.construct(Socket, [options]);
  if (typeof options === 'number') options = { fd: options };
  const socket = /** @type {any} */ (this);
  const connection = new Connection(socket);
  Object.assign(socket, { connecting: false, _handle: null, server: null, _server: null, _host: null });
  Object.defineProperty(socket, CONNECTION, { value: connection });
  const allowHalfOpen = Boolean(options?.allowHalfOpen);
  Duplex.call(socket, { ...options, allowHalfOpen, emitClose: false, autoDestroy: true, decodeStrings: false });
  socket.on('end', readingEnded);
  connection.sink = options?.onread;
  if (options?.blockList) require('./block-list.js').validateBlockList((socket.blockList = options.blockList));
  if (options?.[ACCEPTED]) {
    // As in Node, the events of an accepted socket do not have its server's async context.
    const outer = swapContext(undefined);
    connection.attach(options[ACCEPTED]);
    swapContext(outer);
  } else if (options?.fd !== undefined) {
    connection.attach(adopt(options.fd));
  }
  if (options?.noDelay) socket.setNoDelay();
  if (options?.keepAlive) socket.setKeepAlive(true, options.keepAliveInitialDelay);
  if (!connection.handle) return;
  if (options.pauseOnCreate) socket.readableFlowing = false;
  else socket.read(0);
}

/** @param {any} socket @param {Uint8Array} bytes @param {(error?: unknown) => void} callback */
function send(socket, bytes, callback) {
  if (!socket.connecting) return socket._handle ? socket[CONNECTION].write(bytes, callback) : callback(closedError());
  const message = 'Socket closed before the connection was established';
  const closed = () => callback(codedError(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', message));
  socket[CONNECTION].early = bytes.length;
  socket.once('close', closed).once('connect', () => {
    socket[CONNECTION].early = 0;
    send(socket.off('close', closed), bytes, callback);
  });
}

inherit(Socket, Duplex, {
  connect(...args) {
    const [options, callback] = readArguments(Array.isArray(args[0]) ? args[0] : args);
    if (callback) this.once('connect', callback);
    if (options.port === undefined && options.path == null)
      throw codedError(TypeError, 'ERR_MISSING_ARGS', 'The "options" or "port" or "path" argument must be specified');
    const connection = this[CONNECTION];
    const dialer = new (require('./connect.js').Dialer)(connection, options);
    dialer.check();
    if (this.destroyed) this._undestroy();
    if (connection.handle)
      return this.destroy(errnoError(ALREADY, 'connect', options.path ?? options.host, options.port));
    connection.refusesWrites = false;
    connection.bytesRead = connection.bytesSent = 0;
    connection.attach(native.open());
    connection.idleTimer?.refresh();
    connection.dialer = dialer;
    this.connecting = true;
    dialer.start();
    return this;
  },

  _read(size) {
    if (this.connecting || !this._handle) this.once('connect', () => this._read(size));
    else this[CONNECTION].setReading(true);
  },
  pause() {
    if (this[CONNECTION].sink && !this.connecting) this[CONNECTION].setReading(false);
    return Duplex.prototype.pause.call(this);
  },
  resume() {
    if (this[CONNECTION].sink && !this.connecting) this[CONNECTION].setReading(true);
    return Duplex.prototype.resume.call(this);
  },

  write(chunk, encoding, callback) {
    if (!this._writableState.ending || !this[CONNECTION].refusesWrites)
      return Duplex.prototype.write.call(this, chunk, encoding, callback);
    const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
    if (typeof encoding === 'function') callback = encoding;
    if (typeof callback === 'function') nextTick(callback, error);
    this.destroy(error);
    return false;
  },
  _write(chunk, encoding, callback) {
    if (typeof chunk !== 'string') send(this, chunk, callback);
    else if (encoding === 'utf8' && this._handle?.writeText && !this.connecting)
      this[CONNECTION].write(chunk, callback);
    else send(this, encode(chunk, encoding), callback);
  },
  _writev(writes, callback) {
    send(this, Buffer.concat(writes.map(bytesOf)), callback);
  },
  _final(callback) {
    if (this.connecting) this.once('connect', () => this._final(callback));
    else this[CONNECTION].shutDown(callback);
  },

  _destroy(error, callback) {
    this.connecting = false;
    const hadHandle = this[CONNECTION].close(() => this.emit('close', Boolean(error)));
    callback(error);
    if (!hadHandle) nextTick(() => this.emit('close'));
    this._server?.[LEFT]?.(this);
  },
  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy());
  },
  resetAndDestroy() {
    if (!this._handle) return this.destroy(closedError());
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    this._handle.set(native.RESET_ON_CLOSE, 1);
    return this.destroy();
  },

  setTimeout(milliseconds, callback) {
    if (this._writableState.destroyed) return this;
    if (typeof milliseconds !== 'number' || !(milliseconds >= 0 && milliseconds <= MAX_TIMEOUT))
      validateNumber(milliseconds, 'msecs', 0, Number.MAX_VALUE);
    if (callback !== undefined) validateFunction(callback, 'callback');
    this.timeout = milliseconds;
    this[CONNECTION].setIdleTime(milliseconds > MAX_TIMEOUT ? MAX_TIMEOUT : milliseconds);
    if (callback) this[milliseconds ? 'once' : 'off']('timeout', callback);
    return this;
  },
  setNoDelay(enable = true) {
    this[CONNECTION].set(native.NO_DELAY, enable ? 1 : 0);
    return this;
  },
  setKeepAlive(enable, delay) {
    this[CONNECTION].set(native.KEEP_ALIVE, enable ? Math.max(0, (delay / 1000) | 0) : -1);
    return this;
  },
  ref() {
    this._handle?.ref(true);
    this[CONNECTION].referenced = true;
    return this;
  },
  unref() {
    this._handle?.ref(false);
    this[CONNECTION].referenced = false;
    return this;
  },
  address() {
    return describe(this._handle?.address(false));
  },
});

/** It is remembered, so that it can still be read after the close. @param {any} socket */
function peerOf(socket) {
  const found = socket[CONNECTION].peer ?? (socket.connecting ? undefined : socket._handle?.address(true));
  if (typeof found === 'object') socket[CONNECTION].peer = found;
  return describe(found);
}

defineAccessors(Socket.prototype, {
  bufferSize: (socket) => (socket._handle ? socket.writableLength : undefined),
  bytesRead: (socket) => socket[CONNECTION].bytesRead,
  bytesWritten: (socket) =>
    socket.writableBuffer.reduce(
      (/** @type {number} */ sum, /** @type {any} */ write) => sum + bytesOf(write).length,
      socket[CONNECTION].bytesSent + socket[CONNECTION].early,
    ),
  localAddress: (socket) => socket.address().address,
  localFamily: (socket) => socket.address().family,
  localPort: (socket) => socket.address().port,
  remoteAddress: (socket) => peerOf(socket).address,
  remoteFamily: (socket) => peerOf(socket).family,
  remotePort: (socket) => peerOf(socket).port,
  pending: (socket) => !socket._handle || socket.connecting,
  readyState: ({ connecting, readable, writable }) =>
    connecting ? 'opening' : readable ? (writable ? 'open' : 'readOnly') : writable ? 'writeOnly' : 'closed',
});

module.exports = { ACCEPTED, CONNECTION, LEFT, Socket };
