// tls.Server.
const { setTimeout } = require('native:node_timers');
const { codedError, invalidArgType } = require('../../format/errors.js');
const { validateBuffer, validateFunction, validateNumber, validateObject } = require('../../format/validate.js');
const { verifyError } = require('../../webapi/tls/trust.js');
const { Server: NetServer } = require('../net/server.js');
const { inherit } = require('../stream/inherit.js');
const contexts = require('./context.js');
const { encodeProtocols } = require('./hello.js');
const { TLSSocket, conflictingProtocols } = require('./socket.js');

const OPTIONS = Symbol('options');
const USUAL_HANDSHAKE_TIMEOUT = 120_000;
const MAX_TIMEOUT = 2 ** 31 - 1;

/** @this {any} @param {any} [given] @param {any} [listener] @returns {any} */
function Server(given, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [given, listener]);
  if (typeof given === 'function') [given, listener] = [undefined, given];
  if (given != null && typeof given !== 'object') throw invalidArgType('options', 'Object', given);
  const server = /** @type {any} */ (this);
  const options = { ...given };
  options.handshakeTimeout ||= USUAL_HANDSHAKE_TIMEOUT;
  validateNumber(options.handshakeTimeout, 'options.handshakeTimeout');
  for (const name of ['SNICallback', 'pskCallback'])
    if (options[name]) validateFunction(options[name], `options.${name}`);
  if (options.pskIdentityHint && typeof options.pskIdentityHint !== 'string')
    throw invalidArgType('options.pskIdentityHint', 'string', options.pskIdentityHint);
  if (options.ALPNCallback && options.ALPNProtocols) throw conflictingProtocols();

  Object.defineProperty(server, OPTIONS, { value: options, configurable: true });
  Object.assign(server, {
    _contexts: [],
    requestCert: options.requestCert === true,
    rejectUnauthorized: options.rejectUnauthorized !== false,
    ALPNCallback: options.ALPNCallback,
    ALPNProtocols: encodeProtocols(options.ALPNProtocols),
  });
  server.setSecureContext(options);
  NetServer.call(server, options, accept);
  if (listener) server.on('secureConnection', listener);
}

/** The context that was added last for this name. @param {any} server @param {string} name */
const contextFor = (server, name) =>
  server._contexts.findLast((/** @type {[RegExp]} */ [pattern]) => pattern.test(name))?.[1];

/** @this {any} @param {any} stream */
function accept(stream) {
  const server = this;
  const { SNICallback, handshakeTimeout, highWaterMark, pskCallback, pskIdentityHint, enableTrace } = server[OPTIONS];
  const { requestCert, rejectUnauthorized, ALPNCallback, ALPNProtocols } = server;
  /** @param {string} name @param {Function} callback */
  const byName = (name, callback) => callback(null, contextFor(server, name));
  const socket = TLSSocket(stream, {
    secureContext: server._sharedCreds,
    isServer: true,
    server,
    requestCert,
    rejectUnauthorized,
    ALPNCallback,
    ALPNProtocols,
    SNICallback: SNICallback || (server._contexts.length > 0 ? byName : undefined),
    highWaterMark,
    pskCallback,
    pskIdentityHint,
    enableTrace,
  });

  let settled = false;
  /** @param {Error} error */
  const fail = (error) => {
    if (settled) return;
    settled = true;
    timer.close();
    server.emit('tlsClientError', error, socket);
  };
  const timer = setTimeout(
    () => {
      const error = codedError(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout');
      fail(error);
      socket.destroy();
    },
    Math.min(handshakeTimeout, MAX_TIMEOUT),
  ).unref();
  socket.on('_tlsError', fail);
  socket.on('close', () => settled || fail(Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' })));
  socket.on('secure', () => {
    if (!admits(socket)) return void socket.destroy();
    if (!socket._releaseControl()) return;
    settled = true;
    timer.close();
    socket.secureConnecting = false;
    if (server.pauseOnConnect) socket.pause();
    server.emit('secureConnection', socket);
  });
}

/** @param {any} socket */
function admits(socket) {
  const { requestCert, rejectUnauthorized } = socket._tlsOptions;
  if (!requestCert) return true;
  const error = verifyError(socket._handle.session);
  socket.authorized = !error;
  if (error) socket.authorizationError = error.code;
  return !error || !rejectUnauthorized;
}

inherit(Server, NetServer, {
  setSecureContext(options) {
    validateObject(options, 'options');
    /** @type {Record<string, any>} */
    const settings = {};
    for (const name of contexts.CONTEXT_OPTIONS) this[name] = settings[name] = options[name] || undefined;
    this.honorCipherOrder = settings.honorCipherOrder = options.honorCipherOrder ?? true;
    // Servers that share their ticket keys resume each other's sessions.
    this.sessionIdContext = settings.sessionIdContext ??= 'tls.Server';
    this._sharedCreds = contexts.createSecureContext(settings);
  },
  addContext(servername, context) {
    if (!servername) {
      const message = '"servername" is required parameter for Server.addContext';
      throw codedError(Error, 'ERR_TLS_REQUIRED_SERVER_NAME', message);
    }
    const pattern = servername.replace(/[.^$+?\-\\[\]{}()|]/g, '\\$&').replaceAll('*', '[^.]*');
    const made = context instanceof contexts.SecureContext ? context : contexts.createSecureContext(context);
    this._contexts.push([new RegExp(`^${pattern}$`, 'i'), made]);
  },
  /** With `captureRejections`, a listener's promise was rejected. */
  [Symbol.for('nodejs.rejection')](error, event, socket) {
    if (/connection$/i.test(event)) socket.destroy(error);
    else this.emit('error', error);
  },
  getTicketKeys() {
    return contexts.bufferOf(this._sharedCreds.context.getTicketKeys());
  },
  setTicketKeys(keys) {
    validateBuffer(keys);
    if (keys.byteLength !== contexts.TICKET_KEYS_SIZE)
      throw new TypeError('Session ticket keys must be a 48-byte buffer');
    this._sharedCreds.context.setTicketKeys(contexts.bufferOf(keys));
  },
});

module.exports = { Server };
