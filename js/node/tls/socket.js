// tls.TLSSocket.
const native = require('native:tls');
const { now } = require('native:host');
const { nextTick } = require('native:schedule');
const { codedError, invalidArgType, unsupported } = require('../../format/errors.js');
const { validateFunction, validateInt32, validateObject, validateString } = require('../../format/validate.js');
const { verifyError } = require('../../webapi/tls/trust.js');
const { Buffer } = require('../lib/buffer.js');
const { Duplex } = /** @type {any} */ (require('../lib/stream.js'));
const { readArguments } = require('../net/addresses.js');
const { CONNECTION, Socket } = require('../net/socket.js');
const { defineAccessors, inherit } = require('../stream/inherit.js');
const { SecureContext, bufferOf, bytesOf, clientContext, contextOf, createSecureContext } = require('./context.js');
const { defaults } = require('./defaults.js');
const { PROTOCOL_ERROR, SecureHandle } = require('./handle.js');
const { answerHello, encodeProtocols } = require('./hello.js');

const STATE = Symbol('tls');
const DIALING = ['lookup', 'connectionAttempt', 'connectionAttemptFailed', 'connectionAttemptTimeout'];

/** @param {string} code @param {string} message */
const failure = (code, message) => codedError(Error, `ERR_TLS_${code}`, message);

/** @this {any} @param {any} [given] @param {Record<string, any>} [settings] @returns {any} */
function TLSSocket(given, settings) {
  if (!(this instanceof TLSSocket)) return Reflect.construct(TLSSocket, [given, settings]);
  const socket = /** @type {any} */ (this);
  const options = { ...settings };
  if (given && !(given instanceof Duplex) && typeof given.pipe !== 'function')
    throw invalidArgType('socket', 'Duplex', given);
  if (options.ALPNProtocols && options.ALPNCallback) throw conflictingProtocols();
  if (options.enableTrace) throw unsupported("tls's enableTrace option");
  const context = contextOf(options.secureContext ?? clientContext(options), 'context');

  const { allowHalfOpen } = given ?? options;
  const { highWaterMark, signal } = options;
  Socket.call(socket, { allowHalfOpen, highWaterMark, signal, onread: given ? undefined : options.onread });
  Object.assign(socket, {
    _tlsOptions: options,
    _secureEstablished: false,
    _controlReleased: false,
    _SNICallback: options.SNICallback ?? null,
    _parent: given instanceof Socket ? given : null,
    secureConnecting: true,
    servername: null,
    alpnProtocol: null,
    authorized: false,
    authorizationError: null,
    encrypted: true,
    server: options.server,
  });
  // `handshakes` counts those since `counted`. A client's `session` waits there until the server has been verified.
  const state = { handshakes: 0, counted: 0, renegotiates: true, session: undefined };
  Object.defineProperty(socket, STATE, { value: state });
  socket.on('error', socket._tlsError);
  if (socket.destroyed) return;

  const stream = given ?? Socket({ allowHalfOpen: true });
  const handle = new SecureHandle(stream, context, Boolean(options.isServer), (event, value) =>
    EVENTS[event](socket, value),
  );
  socket[CONNECTION].attach(handle);
  configure(socket, handle.session, options);
  follow(socket, handle, !given);
  socket.read(0);
}

const conflictingProtocols = () =>
  codedError(
    TypeError,
    'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS',
    'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive',
  );

/** @param {any} socket @param {TlsSession} session @param {Record<string, any>} options */
function configure(socket, session, options) {
  const { isServer, server, ALPNCallback, SNICallback } = options;
  const protocols = encodeProtocols(options.ALPNProtocols);
  if (protocols) session.setProtocols(protocols);
  if (options.pskCallback) require('./psk.js').usePsk(socket, session, options);
  if (!isServer) {
    if (options.session) socket.setSession(options.session);
    if (options.requestOCSP) session.watch(native.STAPLE);
    return void socket.on('newListener', (/** @type {unknown} */ name) => {
      if (name === 'session' || name === 'keylog') session.watch(name === 'keylog' ? native.KEYLOG : native.SESSION);
    });
  }
  if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
  if (ALPNCallback) validateFunction(ALPNCallback, 'options.ALPNCallback');
  if (options.requestCert) session.requestCertificate(Boolean(options.rejectUnauthorized));
  /** @param {string} name */
  const heard = (name) => server?.listenerCount(name) > 0;
  if (SNICallback || ALPNCallback || heard('resumeSession') || heard('OCSPRequest')) session.watch(native.HELLO);
  if (heard('newSession')) session.watch(native.SESSION);
  if (heard('keylog')) session.watch(native.KEYLOG);
}

/** Ties the socket's life to that of the stream under it. @param {any} socket @param {SecureHandle} handle @param {boolean} own */
function follow(socket, handle, own) {
  const { stream } = handle;
  /** @param {Error} error */
  const fail = (error) => socket.destroy(error);
  stream.on('error', fail).on('close', () => {
    // What has arrived whole can still be read.
    if (handle.channel.inputEnded && socket.readableLength > 0) socket.once('end', () => socket.destroy());
    else socket.destroy();
  });
  if (stream.destroyed) nextTick(() => socket.destroy());
  if (own || (socket._parent && (stream.connecting || !stream._handle))) {
    socket.connecting = true;
    stream.once('connect', () => socket.destroyed || socket[CONNECTION].connected());
  }
  if (own)
    for (const name of DIALING) stream.on(name, (/** @type {unknown[]} */ ...args) => socket.emit(name, ...args));
  handle.start(fail);
}

/** @param {Error} cause */
const writeError = (cause) =>
  Object.assign(new Error(`write EPROTO ${cause.message}`), {
    errno: PROTOCOL_ERROR,
    code: 'EPROTO',
    syscall: 'write',
  });

/** What each event of native:tls does. @type {Record<number, (socket: any, value: any) => void>} */
const EVENTS = {
  [native.STARTED](socket) {
    const state = socket[STATE];
    if (!socket._secureEstablished || !socket._tlsOptions.isServer) return;
    if (now() - state.counted >= defaults.CLIENT_RENEG_WINDOW * 1000 || !state.handshakes)
      Object.assign(state, { counted: now(), handshakes: 0 });
    if (++state.handshakes > defaults.CLIENT_RENEG_LIMIT)
      socket._emitTLSError(failure('SESSION_ATTACK', 'TLS session renegotiation attack detected'));
    else if (!state.renegotiates)
      socket._emitTLSError(failure('RENEGOTIATION_DISABLED', 'TLS session renegotiation disabled for this socket'));
  },

  [native.HELLO](socket, hello) {
    const { session, channel } = socket._handle;
    answerHello({ socket, session, options: socket._tlsOptions, hello }, () => channel.resume());
  },

  [native.SECURE](socket) {
    const { session } = socket._handle;
    socket.alpnProtocol = session.protocol() ?? false;
    socket.servername ??= session.servername() ?? false;
    socket._secureEstablished = true;
    socket.emit('secure');
  },

  [native.FAILED](socket, error) {
    // A write that was waiting is what fails first, as with a request to a port that speaks no TLS.
    if (socket._handle.channel.held) socket.destroy(writeError(error));
    else if (!socket._secureEstablished || error.code === 'ERR_SSL_PEER_DID_NOT_RETURN_A_CERTIFICATE')
      socket.destroy(error);
    else socket._emitTLSError(error);
  },

  [native.KEYLOG](socket, text) {
    const { server } = socket._tlsOptions;
    const line = Buffer.from(`${text}\n`);
    if (server) server.emit('keylog', line, socket);
    else socket.emit('keylog', line);
  },

  [native.SESSION](socket, [id, saved]) {
    const { server, isServer, verifies } = socket._tlsOptions;
    if (!isServer && verifies && socket.secureConnecting) socket[STATE].session = bufferOf(saved);
    else if (!isServer) socket.emit('session', bufferOf(saved));
    if (!isServer) return;
    const { channel } = socket._handle;
    let waiting = true;
    const stored = () => waiting && ((waiting = false), channel.resume());
    channel.suspend();
    if (!server.emit('newSession', bufferOf(id), bufferOf(saved), stored)) stored();
  },

  [native.STAPLE]: (socket, response) => socket.emit('OCSPResponse', response ? bufferOf(response) : null),
};

inherit(TLSSocket, Socket, {
  ...require('./details.js').methods,

  connect(...args) {
    const [options, callback] = readArguments(args);
    if (!this._handle) throw unsupported('Connecting a TLSSocket again');
    if (callback) this.once('connect', callback);
    this._handle.stream.connect(options);
    return this;
  },
  /** Begins a client's handshake. Drivers that make their own TLSSocket call this. */
  _start() {
    if (this.connecting) this.once('connect', this._start);
    else this._handle?.channel.start();
  },

  /** Until a server or connect() hands the socket to the script, its errors are theirs to hear. */
  _releaseControl() {
    if (this._controlReleased) return false;
    this._controlReleased = true;
    this.off('error', this._tlsError);
    return true;
  },
  _tlsError(error) {
    this.emit('_tlsError', error);
  },
  _emitTLSError(error) {
    this._tlsError(error);
    if (this._controlReleased) this.emit('error', error);
  },

  renegotiate(options, callback) {
    validateObject(options, 'options');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (this.destroyed) return undefined;
    const { session, channel } = this._handle;
    for (const name of ['requestCert', 'rejectUnauthorized'])
      if (options[name] !== undefined) this._tlsOptions[name] = Boolean(options[name]);
    const { isServer, requestCert, rejectUnauthorized } = this._tlsOptions;
    if (isServer && requestCert) session.requestCertificate(rejectUnauthorized);
    try {
      session.renegotiate();
    } catch (error) {
      if (callback) nextTick(callback, error);
      return false;
    }
    if (callback) this.once('secure', () => callback(null));
    channel.receive();
    return true;
  },
  disableRenegotiation() {
    this[STATE].renegotiates = false;
  },
  setServername(name) {
    validateString(name, 'name');
    if (this._tlsOptions.isServer) throw failure('SNI_FROM_SERVER', 'Cannot issue SNI from a TLS server-side socket');
    this._handle?.session.setServername(name);
  },
  setSession(session) {
    this._handle?.session.setSession(
      typeof session === 'string' ? Buffer.from(session, 'latin1') : bytesOf(session, 'session'),
    );
  },
  setKeyCert(options) {
    const { context } = options instanceof SecureContext ? /** @type {any} */ (options) : createSecureContext(options);
    this._handle?.session.setContext(context, Boolean(this._tlsOptions.requestCert));
  },
  setMaxSendFragment(size) {
    validateInt32(size, 'size');
    return Boolean(this._handle?.session.setMaxSendFragment(size));
  },
  enableTrace() {
    throw unsupported('TLSSocket.enableTrace');
  },
});

// Drivers that make their own TLSSocket ask this for the verdict.
defineAccessors(TLSSocket.prototype, {
  ssl: ({ _handle }) => _handle && { verifyError: () => verifyError(_handle.session) ?? null },
});

module.exports = { STATE, TLSSocket, conflictingProtocols };
