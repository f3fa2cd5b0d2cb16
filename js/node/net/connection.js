// What is under a net.Socket: its handle, its idle timer and the calls that wait for the handle's events.
const native = require('native:net');
const { setTimeout } = require('native:node_timers');
const { inContext } = require('native:schedule');
const { errnoError } = require('../../format/errors.js');
const { Bytes } = require('../buffer/class.js');

const { CLOSED, CONNECTED, DATA, END, SHUT, WRITTEN } = native;

/** @typedef {(error?: unknown) => void} Callback */

class Connection {
  /** @type {NetHandle | null} */
  handle = null;
  /** @type {import('./connect.js').Dialer | null} */
  dialer = null;
  /** @type {Timeout | undefined} */
  idleTimer;
  /** @type {(() => void) | undefined} */
  onIdle;
  /** Socket options by number, kept for a handle that is yet to connect. @type {Map<number, number>} */
  options = new Map();
  referenced = true;
  reading = false;
  /** The other end has ended, and the socket may not stay half open. */
  refusesWrites = false;
  bytesRead = 0;
  bytesSent = 0;
  /** The size of a write that waits for the connection. */
  early = 0;
  /** @type {{written?: Callback, shut?: Callback, closed?: () => void}} */
  waiting = {};
  /** How much of a write was left when the idle timer last looked. */
  lastQueued = 0;
  /** @type {NetAddress | undefined} */
  peer;
  /** The script's own buffer and callback for what arrives. @type {{buffer: any, callback: Function} | undefined} */
  sink;
  /** Takes what arrives in the socket's place, as TLS does. @type {{received(bytes: Uint8Array): void, ended(status: number): void} | undefined} */
  reader;
  /** See divert(). @type {{listener: unknown, take: (bytes: Uint8Array) => void} | null} */
  diversion = null;
  /** @type {(event: number, value: any) => void} */
  reporter = () => {};

  /** @param {any} socket */
  constructor(socket) {
    this.socket = socket;
  }

  /** @param {NetHandle} handle */
  attach(handle) {
    this.handle?.close();
    this.handle = this.socket._handle = handle;
    this.reading = false;
    this.peer = undefined;
    // These belong to the handle, which reports even after the socket has another.
    /** @type {{written?: Callback, shut?: Callback, closed?: () => void}} */
    const waiting = (this.waiting = {});
    if (!this.referenced) handle.ref(false);
    this.reporter = (event, value) => {
      if (event === DATA) this.received(new Bytes(value));
      else if (event === END) this.ended(value);
      else if (event === WRITTEN) this.written(value, /** @type {Callback} */ (waiting.written));
      else if (event === SHUT) waiting.shut?.();
      else if (event === CLOSED) waiting.closed?.();
      else if (event === CONNECTED && this.handle === handle) this.dialer?.concluded(value);
    };
    this.enterContext();
  }

  /** From now on, the socket's events have the async context of this moment. */
  enterContext() {
    this.handle?.report(this.reporter);
  }

  /**
   * While the socket flows and has just this 'data' listener, what arrives goes to `take` and not through the stream.
   * @param {unknown} listener @param {((bytes: Uint8Array) => void) | null} take Null to stop.
   */
  divert(listener, take) {
    this.diversion = take && { listener, take };
  }

  connected() {
    const { socket } = this;
    this.dialer = null;
    socket.connecting = false;
    this.idleTimer?.refresh();
    for (const [option, value] of this.options) this.handle?.set(option, value);
    socket.emit('connect');
    socket.emit('ready');
    if (!socket.isPaused()) socket.read(0);
  }

  /** @param {number} option @param {number} value */
  set(option, value) {
    this.options.set(option, value);
    this.handle?.set(option, value);
  }

  /** @param {boolean} reading */
  setReading(reading) {
    if (this.reading === reading || !this.handle) return;
    this.reading = reading;
    if (reading) this.handle.resume();
    else this.handle.pause();
  }

  /** @param {Uint8Array} bytes */
  received(bytes) {
    this.idleTimer?.refresh();
    this.bytesRead += bytes.length;
    if (this.reader) return this.reader.received(bytes);
    const { diversion, socket } = this;
    const state = socket._readableState;
    if (diversion && socket._events.data === diversion.listener && state.flowing && state.length === 0)
      diversion.take(bytes);
    else if (!(this.sink ? this.fill(this.sink, bytes) : socket.push(bytes))) this.setReading(false);
  }

  /** @param {{buffer: any, callback: Function}} sink @param {Uint8Array} bytes */
  fill({ buffer, callback }, bytes) {
    let more = true;
    for (let at = 0; at < bytes.length && this.handle;) {
      const target = typeof buffer === 'function' ? buffer() : buffer;
      const part = bytes.subarray(at, (at += target.length || bytes.length));
      target.set(part);
      if (callback.call(this.socket, part.length, target) === false) more = false;
    }
    return more;
  }

  /** @param {number} status */
  ended(status) {
    const { socket } = this;
    this.idleTimer?.refresh();
    if (this.reader) return this.reader.ended(status);
    if (status) return socket.destroy(errnoError(status, 'read'));
    socket.push(null);
    socket.read(0);
  }

  /** @param {Uint8Array | string} data Text needs a handle that has `writeText`. @param {Callback} callback */
  write(data, callback) {
    const handle = /** @type {NetHandle} */ (this.handle);
    this.idleTimer?.refresh();
    const isText = typeof data === 'string';
    const status = isText ? handle.writeText(data.toWellFormed()) : handle.write(data);
    if (status < 0) return callback(errnoError(status, 'write'));
    this.bytesSent += isText ? (status - (status % 2)) / 2 : data.length;
    if (status % 2 === 0) return callback();
    this.lastQueued = handle.queued();
    this.waiting.written = inContext(callback);
  }

  /** @param {number} status @param {Callback} callback */
  written(status, callback) {
    this.lastQueued = 0;
    if (status) return callback(errnoError(status, 'write'));
    this.idleTimer?.refresh();
    callback(null);
  }

  /** @param {Callback} callback */
  shutDown(callback) {
    if (this.handle?.shutdown() === 0) this.waiting.shut = inContext(callback);
    else callback();
  }

  /** @param {number} milliseconds 0 for none. */
  setIdleTime(milliseconds) {
    this.idleTimer?.close();
    this.idleTimer = milliseconds
      ? setTimeout((this.onIdle ??= () => this.timedOut()), milliseconds).unref()
      : undefined;
  }

  /** A long write that is moving on is not idleness. */
  timedOut() {
    const queued = this.handle?.queued() ?? 0;
    if (this.lastQueued === 0 || this.lastQueued === queued) return void this.socket.emit('timeout');
    this.lastQueued = queued;
    this.idleTimer?.refresh();
  }

  /** Returns whether there was a handle to close. @param {() => void} closed */
  close(closed) {
    const { handle } = this;
    this.idleTimer?.close();
    this.dialer?.timer?.close();
    this.dialer = this.handle = this.socket._handle = null;
    if (handle) this.waiting.closed = closed;
    return handle?.close() === 0;
  }
}

module.exports = { Connection };
