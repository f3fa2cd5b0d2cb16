// net.Server.
const native = require('native:net');
const { nextTick } = require('native:schedule');
const errors = require('../../format/errors.js');
const { validateAbortSignal } = require('../../format/validate.js');
const EventEmitter = require('../lib/events.js');
const { asyncDispose, defineAccessors, inherit } = require('../stream/inherit.js');
const { UNIX, describe, portOf, readArguments, refuseUnsupported } = require('./addresses.js');
const { ACCEPTED, LEFT, Socket } = require('./socket.js');

const STATE = Symbol('state');
const USUAL_BACKLOG = 511;

/** @this {any} @param {any} [options] @param {unknown} [listener] @returns {any} */
function Server(options, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [options, listener]);
  if (typeof options === 'function') [options, listener] = [undefined, options];
  if (options != null && typeof options !== 'object') throw errors.invalidArgType('options', 'Object', options);
  refuseUnsupported(options);
  const server = /** @type {any} */ (this);
  Reflect.apply(EventEmitter, server, []);
  if (typeof listener === 'function') server.on('connection', listener);
  const { allowHalfOpen = false, pauseOnConnect = false, noDelay = false, keepAlive = false } = options ?? {};
  Object.assign(server, { _handle: null, _connections: 0, allowHalfOpen, pauseOnConnect, noDelay, keepAlive });
  if (options?.blockList) require('./block-list.js').validateBlockList((server.blockList = options.blockList));
  // `attempt` counts listen() and close(), so that a late lookup can tell that it is out of date.
  Object.defineProperty(server, STATE, { value: { options, attempt: 0, referenced: true, path: undefined } });
}

/** @param {any} server @param {NetHandle | number} handle */
function admit(server, handle) {
  if (typeof handle === 'number') return void server.emit('error', errors.errnoError(handle, 'accept'));
  if (server.maxConnections != null && server._connections >= server.maxConnections) {
    const [local, remote] = [false, true].map((peer) => describe(handle.address(peer)));
    handle.close();
    const ends = {
      localAddress: local.address,
      localPort: local.port,
      localFamily: local.family,
      remoteAddress: remote.address,
      remotePort: remote.port,
      remoteFamily: remote.family,
    };
    return void server.emit('drop', ends);
  }
  const peer = server.blockList && describe(handle.address(true));
  if (peer?.address && server.blockList.check(peer.address, peer.family)) return void handle.close();
  const { allowHalfOpen, noDelay, keepAlive, pauseOnConnect: pauseOnCreate } = server;
  const { highWaterMark, keepAliveInitialDelay } = server[STATE].options ?? {};
  const options = { allowHalfOpen, highWaterMark, keepAlive, keepAliveInitialDelay, noDelay, pauseOnCreate };
  const socket = Socket({ ...options, [ACCEPTED]: handle });
  socket.server = socket._server = server;
  server._connections++;
  server.emit('connection', socket);
}

/** @param {number} errno @param {NetAddress} address */
function listenError(errno, [address, port, family]) {
  const [code, description] = errors.describeErrno(errno);
  const error = new Error(`listen ${code}: ${description} ${address}${port ? `:${port}` : ''}`);
  Object.assign(error, { code, errno, syscall: 'listen', address });
  return Object.assign(error, family === UNIX ? { port: -1 } : port ? { port } : {});
}

/** Listens on the first of these that this machine has at all. @param {NetAddress[]} addresses @param {Record<string, any>} options */
function listenOnFirst(addresses, { backlog, ipv6Only, reusePort }) {
  const handle = native.open();
  const flags = (ipv6Only ? native.IPV6_ONLY : 0) | (reusePort ? native.REUSE_PORT : 0);
  let error;
  for (const address of addresses) {
    const status = handle.listen(address, backlog || USUAL_BACKLOG, flags);
    error = status ? listenError(status, address) : undefined;
    if (!status || errors.describeErrno(status)[0] === 'EADDRINUSE') break;
  }
  if (error) handle.close();
  return error ?? handle;
}

/**
 * In a cluster's worker, `listen` asks the primary, and gives an error or a stand-in for the listener.
 * @type {{listen?: (server: any, addresses: NetAddress[], options: Record<string, any>, done: (result: any) => void) => void}}
 */
const sharing = {};

/** @param {any} server @param {NetAddress[]} addresses @param {Record<string, any>} options */
function bind(server, addresses, options) {
  const { attempt } = server[STATE];
  /** @param {NetHandle | Error} result */
  function done(result) {
    if (result instanceof Error) nextTick(() => server.emit('error', result));
    else if (attempt === server[STATE].attempt) serve(server, result);
    else result.close();
  }
  if (sharing.listen && !options.exclusive && !options.reusePort) sharing.listen(server, addresses, options, done);
  else done(listenOnFirst(addresses, options));
}

/** @param {any} server @param {NetHandle | number} handle One that listens, or the errno of why there is none. */
function serve(server, handle) {
  if (typeof handle === 'number') return nextTick(() => server.emit('error', errors.errnoError(handle, 'listen')));
  handle.report((event, value) => event === native.CONNECTION && admit(server, value));
  handle.ref(server[STATE].referenced);
  server._handle = handle;
  nextTick(() => server._handle && server.emit('listening'));
}

/** @param {any} server */
function closeIfEmpty(server) {
  if (!server._handle && server._connections === 0) nextTick(() => server.emit('close'));
}

inherit(Server, EventEmitter, {
  listen(...args) {
    const [given, callback] = readArguments(args);
    if (this._handle) {
      const message = 'Listen method has been called more than once without closing.';
      throw errors.codedError(Error, 'ERR_SERVER_ALREADY_LISTEN', message);
    }
    if (callback) this.once('listening', callback);
    /** @type {Record<string, any>} */
    const options = { backlog: args.slice(1, 3).find((value) => typeof value === 'number'), ...given };
    const { host, path, signal } = options;
    const handle = options._handle ?? options.handle ?? args[0];
    if (handle?.descriptor || options.fd >= 0) {
      serve(this, handle?.descriptor ? handle : native.adopt(options.fd, true));
      return this;
    }
    if (given === args[0] && !('port' in given) && !path)
      throw errors.invalidArgValue('options', given, 'must have the property "port" or "path"');
    validateAbortSignal(signal, 'options.signal');
    if (signal?.aborted) nextTick(() => this.close());
    else if (signal)
      this.once(
        'close',
        require('../stream/finished.js').onAbort(signal, () => this.close()),
      );

    const state = this[STATE];
    const attempt = ++state.attempt;
    const port = portOf(options.port ?? 0, 'options.port');
    state.path = options.port == null ? path : undefined;
    if (state.path) {
      bind(this, [[path, 0, UNIX]], options);
    } else if (host) {
      require('./lookup.js').lookup(
        host,
        (/** @type {unknown} */ error, /** @type {string} */ address, /** @type {number} */ family) => {
          if (attempt !== state.attempt) return;
          if (error) this.emit('error', error);
          else bind(this, [[address, port, family]], options);
        },
      );
    } else {
      bind(
        this,
        [
          ['::', port, 6],
          ['0.0.0.0', port, 4],
        ],
        options,
      );
    }
    return this;
  },
  address() {
    return this[STATE].path ?? (this._handle && describe(this._handle.address(false)));
  },
  close(callback) {
    this[STATE].attempt++;
    const error = !this._handle && errors.codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.');
    if (typeof callback === 'function') this.once('close', error ? () => callback(error) : callback);
    this._handle?.close();
    this._handle = null;
    closeIfEmpty(this);
    return this;
  },
  getConnections(callback) {
    nextTick(callback, null, this._connections);
    return this;
  },
  ref() {
    this._handle?.ref(true);
    this[STATE].referenced = true;
    return this;
  },
  unref() {
    this._handle?.ref(false);
    this[STATE].referenced = false;
    return this;
  },
  [LEFT]() {
    this._connections--;
    closeIfEmpty(this);
  },
  async [asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  },
});
defineAccessors(Server.prototype, { listening: (server) => Boolean(server._handle) });

module.exports = { Server, listenOnFirst, sharing };
