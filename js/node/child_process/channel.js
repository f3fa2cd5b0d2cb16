// The IPC channel between a parent and a child, which is the same at both ends. It speaks Node's protocol.
const native = require('native:message_pipe');
const { inContext, nextTick } = require('native:schedule');
const { codedError, errnoError, invalidArgType, missingArgs } = require('../../format/errors.js');
const { validateObject } = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');

/** send() returns false once this many bytes wait. */
const HIGH_WATER_MARK = 128 * 1024;

/** @typedef {{message: unknown, handle?: any, options?: any, callback?: Function}} Letter */
/** @typedef {{encode(message: unknown): string | Uint8Array, decode(frame: any): any}} Format */

/** @type {Format} */
const JSON_FORMAT = { encode: (message) => `${JSON.stringify(message)}\n`, decode: (line) => JSON.parse(line) };

/** @returns {Format} */
function advancedFormat() {
  const { read } = require('../v8/deserialize.js');
  const { write } = require('../v8/serialize.js');
  return { encode: (message) => write(message, true), decode: (buffer) => read(new Uint8Array(buffer), true) };
}

/** The types of what may be sent. */
const TYPES = ['string', 'object', 'number', 'boolean'];

const closedError = () => codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');

class Channel {
  /** Who is told of each write that the kernel has yet to take. @type {(Function | undefined)[]} */
  writing = [];
  /** Letters that wait until the peer has confirmed a handle; null if it owes nothing. @type {Letter[] | null} */
  backlog = null;
  /** Messages that came before any listener. @type {unknown[][]} */
  unheard = [];
  /** @type {import('./handles.js').Handles | undefined} */
  #handles;
  /** Whether `disconnect` has been queued. */
  announced = false;
  open = true;

  /** @param {any} target @param {number} fd @param {string} serialization @param {() => void} [closed] */
  constructor(target, fd, serialization, closed) {
    this.target = target;
    this.closed = closed;
    this.format = serialization === 'advanced' ? advancedFormat() : JSON_FORMAT;
    this.pipe = /** @type {MessagePipe} */ (
      native.open(fd, serialization === 'advanced', this.received.bind(this), this.written.bind(this))
    );
  }

  get handles() {
    return (this.#handles ??= new (require('./handles.js').Handles)(this, deliver.bind(undefined, this)));
  }

  /** @param {(string | ArrayBuffer)[] | number} frames */
  received(frames) {
    if (typeof frames === 'number') return this.ended();
    if (this.announced) return;
    for (const frame of frames) {
      const message = this.format.decode(frame);
      const command = typeof message?.cmd === 'string' && message.cmd;
      if (command && /^NODE_(?:HANDLE|SOCKET_)/.test(command)) nextTick(() => this.handles.received(message));
      else nextTick(deliver, this, message);
    }
  }

  /** @param {Letter} letter */
  send(letter) {
    if (this.backlog) return this.backlog.push(letter) === 1;
    if (letter.handle) this.handles.send(letter);
    else this.write(letter.message, letter.callback);
    return this.pipe.queued() < HIGH_WATER_MARK;
  }

  /** Returns whether it is on its way. @param {unknown} message @param {Function} [callback] @param {number} [fd] */
  write(message, callback, fd) {
    const status = this.pipe.send(this.format.encode(message), fd);
    if (status > 0) this.writing.push(callback && inContext(callback));
    else if (status < 0) this.fail(errnoError(status, 'write'), callback);
    else if (callback) nextTick(/** @type {any} */ (callback), null);
    return status >= 0;
  }

  /** @param {number} status */
  written(status) {
    const callback = this.writing.shift();
    this.settle();
    callback?.(status ? errnoError(status, 'write') : null);
  }

  /** @param {Error} error @param {Function} [callback] */
  fail(error, callback) {
    nextTick(() => (callback ? callback(error) : this.target.emit('error', error)));
  }

  /** The peer has answered about a handle. */
  sendBacklog() {
    const letters = this.backlog ?? [];
    this.backlog = null;
    for (const letter of letters) this.send(letter);
    this.settle();
  }

  ended() {
    if (this.target.connected) this.target.disconnect();
    for (const { callback } of this.backlog ?? []) if (callback) this.fail(closedError(), callback);
    this.backlog = null;
    this.settle();
    this.close();
  }

  /** Goes on with a disconnect, as far as what was sent before it allows. */
  settle() {
    if (this.target.connected || this.backlog) return;
    if (!this.announced) {
      this.announced = true;
      this.target.channel = null;
      nextTick(() => {
        this.#handles?.disconnected();
        this.target.emit('disconnect');
      });
    }
    if (!this.writing.length) nextTick(() => this.close());
  }

  close() {
    if (!this.open) return;
    this.open = false;
    this.pipe.close();
    if (this.closed) nextTick(this.closed);
  }
}

/** @param {Channel} channel @param {any} message @param {unknown} [handle] */
function deliver({ target, unheard }, message, handle) {
  if (typeof message?.cmd === 'string' && /^NODE_./.test(message.cmd)) target.emit('internalMessage', message, handle);
  else if (target.listenerCount('message') && !unheard.length) target.emit('message', message, handle);
  else unheard.push([message, handle]);
}

/** @param {Channel} channel @param {any[]} args */
function send(channel, [message, handle, options, callback]) {
  if (typeof handle === 'function') [handle, options, callback] = [undefined, undefined, handle];
  else if (typeof options === 'function') [options, callback] = [undefined, options];
  else if (options !== undefined) validateObject(options, 'options');
  if (typeof callback !== 'function') callback = undefined;
  if (!channel.target.connected) {
    channel.fail(closedError(), callback);
    return false;
  }
  if (message === undefined) throw missingArgs('message');
  if (!TYPES.includes(typeof message)) throw invalidArgType('message', TYPES, message);
  if (handle) channel.handles.prepare(handle, options);
  return channel.send({ message, handle, options, callback });
}

/**
 * Gives a ChildProcess, or `process`, its `send`, `disconnect`, `connected` and `channel`.
 * @param {any} target
 * @param {number} fd
 * @param {string} serialization
 * @param {() => void} [closed] Only a parent has this.
 */
function connect(target, fd, serialization, closed) {
  const channel = new Channel(target, fd, serialization, closed);
  if (!channel.pipe) return;
  // A child's end keeps it alive only while it listens, until the script says otherwise.
  let automatic = !closed;
  const adjust = (/** @type {string} */ event, /** @type {number} */ coming) => {
    if (!automatic || (event !== 'message' && event !== 'disconnect')) return;
    channel.pipe.ref(coming + target.listenerCount('message') + target.listenerCount('disconnect') > 0);
  };
  const setter = (/** @type {boolean} */ referenced) => () => {
    automatic = false;
    channel.pipe.ref(referenced);
  };
  channel.pipe.ref(!automatic);
  target.on('removeListener', (/** @type {string} */ event) => adjust(event, 0));
  target.on('newListener', (/** @type {string} */ event) => {
    adjust(event, 1);
    if (event !== 'message' || !channel.unheard.length) return;
    nextTick(() => {
      if (target.listenerCount('message'))
        for (const args of channel.unheard.splice(0)) target.emit('message', ...args);
    });
  });
  Object.assign(target, {
    channel: Object.assign(new EventEmitter(), { fd, ref: setter(true), unref: setter(false) }),
    connected: true,
    send: (/** @type {unknown[]} */ ...args) => send(channel, args),
    disconnect() {
      if (!target.connected)
        return void target.emit(
          'error',
          codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'),
        );
      target.connected = false;
      channel.settle();
    },
  });
}

module.exports = { Channel, connect };
