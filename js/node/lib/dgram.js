// Node's `dgram`.
const native = require('native:dgram');
const { nextTick } = require('native:schedule');
const { codedError, errnoError, invalidArgType, unsupported } = require('../../format/errors.js');
const validate = require('../../format/validate.js');
const { methods: options } = require('../dgram/options.js');
const { describe, isIP, portOf } = require('../net/addresses.js');
const { asyncDispose, inherit } = require('../stream/inherit.js');
const { Buffer } = /** @type {any} */ (require('./buffer.js'));
const EventEmitter = require('./events.js');

const STATE = Symbol('state');
const [EBADF, EAGAIN, ENOBUFS] = [-9, -11, -105];
/** Of datagrams in one poll phase. */
const BATCH = 32;
const BUFFER_TYPES = ['string', 'Buffer', 'TypedArray', 'DataView'];

/** @param {string} code @param {string} message */
const refusal = (code, message) => codedError(Error, `ERR_SOCKET_${code}`, message);
/** @param {string} host */
const blocked = (host) => codedError(Error, 'ERR_IP_BLOCKED', `IP(${host}) is blocked by net.BlockList`);

/** @param {any} socket */
function openState(socket) {
  if (socket[STATE].closed) throw refusal('DGRAM_NOT_RUNNING', 'Not running');
  return socket[STATE];
}

/** @param {unknown} value */
function remotePort(value) {
  const port = typeof value === 'string' && value.trim() ? Number(value) : value;
  if (typeof port === 'number' && Number.isInteger(port) && port > 0 && port < 65536) return port;
  const received = require('../../format/errors.js').describeValue(value);
  throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', `Port should be > 0 and < 65536. Received ${received}.`);
}

/** @this {any} @param {any} given @param {unknown} [listener] @returns {any} */
function Socket(given, listener) {
  const settings = typeof given === 'object' && given !== null ? given : { type: given };
  const { type, lookup = require('./dns.js').lookup, signal } = settings;
  if (type !== 'udp4' && type !== 'udp6')
    throw codedError(TypeError, 'ERR_SOCKET_BAD_TYPE', 'Bad socket type specified. Valid types are: udp4, udp6');
  validate.validateFunction(lookup, 'lookup');
  validate.validateAbortSignal(signal, 'options.signal');
  for (const name of ['recvBufferSize', 'sendBufferSize'])
    if (settings[name]) validate.validateUint32(settings[name], `options.${name}`);
  const socket = /** @type {any} */ (this);
  Reflect.apply(EventEmitter, socket, []);
  socket.type = type;
  // While it binds, `waiting` has what must follow that. `unsent` has what the kernel had no room for.
  const state = { settings, lookup, family: type === 'udp4' ? 4 : 6, referenced: true, unsent: [], batch: 0 };
  Object.defineProperty(socket, STATE, { value: state });
  if (typeof listener === 'function') socket.on('message', listener);
  const close = () => socket[STATE].closed || socket.close();
  if (signal?.aborted) close();
  else if (signal) socket.once('close', require('../stream/finished.js').onAbort(signal, close));
}

/** @param {any} socket @returns {DatagramHandle | number} */
function openHandle(socket) {
  const state = socket[STATE];
  const handle = state.handle ?? native.open(state.family, () => serve(socket));
  return typeof handle === 'number' ? handle : (state.handle = handle);
}

/** @param {any} socket */
function serve(socket) {
  const state = socket[STATE];
  if (state.unsent.length) flush(socket);
  const got = state.handle.receive();
  state.batch = typeof got === 'number' ? 0 : (state.batch + 1) % BATCH;
  if (typeof got === 'number') return void (got === EAGAIN || socket.emit('error', errnoError(got, 'recvmsg')));
  if (state.batch) state.handle.again();
  const [bytes, [address, port, family]] = got;
  if (state.settings.receiveBlockList?.check(address, `ipv${family}`)) return;
  socket.emit('message', Buffer.from(bytes), { address, family: `IPv${family}`, port, size: bytes.byteLength });
}

/** Sends what waits, as far as the kernel has room. @param {any} socket */
function flush(socket) {
  const { handle, unsent } = socket[STATE];
  let count = 0;
  for (const { bytes, to, callback } of unsent) {
    const result = handle.send(bytes, to);
    if (result === EAGAIN || result === ENOBUFS) break;
    count++;
    if (callback) nextTick(callback, ...(result < 0 ? [errnoError(result, 'send', to?.[0], to?.[1])] : [null, result]));
  }
  unsent.splice(0, count);
  handle.watch(unsent.length > 0);
}

/** @param {any} socket @param {string | undefined} host @param {(error: unknown, host: string) => void} then */
function resolve(socket, host, then) {
  const { family, lookup } = socket[STATE];
  lookup(
    host || (family === 4 ? '127.0.0.1' : '::1'),
    family,
    (/** @type {unknown} */ error, /** @type {string} */ found) => {
      if (!socket[STATE].closed) then(error, found);
    },
  );
}

/** @param {any} socket @param {NetAddress} address @returns {number} */
function bindNow(socket, address) {
  const handle = openHandle(socket);
  if (typeof handle === 'number') return handle;
  const { settings, referenced } = socket[STATE];
  for (const [option, value] of [
    [native.REUSE_ADDRESS, settings.reuseAddr],
    [native.REUSE_PORT, settings.reusePort],
    [native.IPV6_ONLY, settings.ipv6Only],
    [native.RECEIVE_BUFFER, settings.recvBufferSize],
    [native.SEND_BUFFER, settings.sendBufferSize],
  ])
    if (value) handle.option(option, Number(value));
  handle.ref(referenced);
  return handle.bind(address) || handle.watch(false);
}

/** @param {any} socket @param {() => void} act */
function whenBound(socket, act) {
  const state = socket[STATE];
  if (!state.bound && !state.waiting) socket.bind({ port: 0, exclusive: true });
  if (state.waiting) state.waiting.push(act);
  else act();
}

/** @param {unknown} data @param {string} name @returns {Uint8Array} */
function bytesOf(data, name = 'buffer') {
  if (typeof data === 'string') return Buffer.from(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  throw invalidArgType(name, BUFFER_TYPES, data);
}

/** @param {unknown} data @param {number} offset @param {number} length */
function sliceOf(data, offset, length) {
  const bytes = bytesOf(data);
  const beyond =
    offset >>> 0 > bytes.length ? 'offset' : (offset >>> 0) + (length >>> 0) > bytes.length ? 'length' : '';
  if (beyond) throw codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', `"${beyond}" is outside of buffer bounds`);
  return bytes.subarray(offset >>> 0, (offset >>> 0) + (length >>> 0));
}

/** @param {unknown} data @returns {Uint8Array} */
function wholeOf(data) {
  if (!Array.isArray(data)) return bytesOf(data);
  if (data.every((part) => typeof part === 'string' || ArrayBuffer.isView(part)))
    return Buffer.concat(data.map((part) => bytesOf(part)));
  throw invalidArgType('buffer list arguments', BUFFER_TYPES, data);
}

/** @param {any} socket @param {boolean} peer */
function addressOf(socket, peer) {
  const address = openState(socket).handle?.address(peer) ?? EBADF;
  if (typeof address === 'number') throw errnoError(address, peer ? 'getpeername' : 'getsockname');
  return describe(address);
}

inherit(Socket, EventEmitter, {
  ...options,
  /** The handle of a socket that is not closed. Unless it `opens` one, there is none before bind(). */
  _socket(opens) {
    const handle = openState(this).handle ?? (opens ? openHandle(this) : undefined);
    return typeof handle === 'number' ? undefined : handle;
  },
  bind(...args) {
    const state = openState(this);
    if (state.bound || state.waiting) throw refusal('ALREADY_BOUND', 'Socket is already bound');
    const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
    const { address, fd, port } =
      Object(args[0]) === args[0] ? args[0] : { port: args[0], address: args[1], fd: undefined };
    if (fd > 0) throw unsupported("dgram's fd option");
    const number = portOf(port ?? 0, 'Port');
    if (callback) this.once('listening', callback);
    state.waiting = [];
    resolve(this, address || (state.family === 4 ? '0.0.0.0' : '::'), (failure, host) => {
      const { waiting } = state;
      state.waiting = undefined;
      const status = failure ? 0 : bindNow(this, [host, number, state.family]);
      state.bound = !failure && !status;
      if (!state.bound) {
        if (callback) this.removeListener('listening', callback);
        if (state.closesWhenBound) this.close();
        return this.emit('error', failure ?? errnoError(status, 'bind', host, number));
      }
      this.emit('listening');
      for (const act of waiting) if (!state.closed) act();
      if (state.closesWhenBound && !state.closed) this.close();
    });
    return this;
  },
  connect(port, address, callback) {
    const number = remotePort(port);
    if (typeof address === 'function') [address, callback] = ['', address];
    if (address !== undefined) validate.validateString(address, 'address');
    const state = openState(this);
    if (state.connected || state.connecting) throw refusal('DGRAM_IS_CONNECTED', 'Already connected');
    state.connecting = true;
    if (callback) this.once('connect', callback);
    /** @param {any} error @param {string} host */
    const finish = (error, host) => {
      if (!error && state.settings.sendBlockList?.check(host, `ipv${isIP(host)}`)) error = blocked(host);
      const status = error ? 0 : state.handle.connect([host, number, state.family]);
      error ??= status ? errnoError(status, 'connect', address, number) : undefined;
      Object.assign(state, { connecting: false, connected: !error });
      if (error && callback) this.removeListener('connect', callback);
      nextTick(() => (!error ? this.emit('connect') : callback ? callback(error) : this.emit('error', error)));
    };
    whenBound(this, () => resolve(this, address, finish));
  },
  disconnect() {
    const state = this[STATE];
    if (!state.connected) throw refusal('DGRAM_NOT_CONNECTED', 'Not connected');
    state.handle.connect();
    state.connected = false;
  },
  send(data, ...args) {
    const state = this[STATE];
    const at = args.findIndex((value) => typeof value === 'function');
    const callback = at < 0 ? undefined : args.splice(at)[0];
    const sliced = state.connected ? typeof args[1] === 'number' : Boolean(args[2] || args[3]);
    const bytes = sliced ? sliceOf(data, args.shift(), args.shift()) : wholeOf(data);
    const [port, address] = args;
    if (state.connected && (port || address)) throw refusal('DGRAM_IS_CONNECTED', 'Already connected');
    const number = state.connected ? 0 : remotePort(port);
    if (address != null) validate.validateString(address, 'address');
    openState(this);
    /** @param {unknown} error @param {string} host */
    const queue = (error, host) => {
      if (error) return nextTick(() => (callback ? callback(error) : this.emit('error', error)));
      if (number && state.settings.sendBlockList?.check(host, `ipv${isIP(host)}`))
        return callback && nextTick(callback, blocked(host));
      if (state.unsent.push({ bytes, to: number ? [host, number, state.family] : undefined, callback }) === 1)
        flush(this);
    };
    whenBound(this, () => (number ? resolve(this, address, queue) : queue(null, '')));
  },
  sendto(data, offset, length, port, address, callback) {
    for (const [name, value] of Object.entries({ offset, length, port })) validate.validateNumber(value, name);
    validate.validateString(address, 'address');
    this.send(data, offset, length, port, address, callback);
  },
  close(callback) {
    if (typeof callback === 'function') this.on('close', callback);
    const state = openState(this);
    if (state.waiting?.length) return ((state.closesWhenBound = true), this);
    state.closed = true;
    state.handle?.close(() => {
      for (const { callback: sent, to } of state.unsent.splice(0)) sent?.(errnoError(-125, 'send', to?.[0], to?.[1]));
    });
    nextTick(() => this.emit('close'));
    return this;
  },
  address() {
    return addressOf(this, false);
  },
  remoteAddress() {
    if (!openState(this).connected) throw refusal('DGRAM_NOT_CONNECTED', 'Not connected');
    return addressOf(this, true);
  },
  getSendQueueCount() {
    return this[STATE].unsent.length;
  },
  getSendQueueSize() {
    return this[STATE].unsent.reduce(
      (/** @type {number} */ sum, /** @type {any} */ { bytes }) => sum + bytes.length,
      0,
    );
  },
  ref() {
    this[STATE].handle?.ref(true);
    this[STATE].referenced = true;
    return this;
  },
  unref() {
    this[STATE].handle?.ref(false);
    this[STATE].referenced = false;
    return this;
  },
  async [asyncDispose]() {
    if (!this[STATE].closed) await new Promise((resolve) => this.close(resolve));
  },
});

module.exports = {
  Socket,
  /** @param {unknown} type @param {unknown} [listener] */
  createSocket: (type, listener) => Reflect.construct(Socket, [type, listener]),
};
