// http.Server. An https.Server is a tls.Server that takes `setUp`, `connectionListener` and `serverMethods` from here.
const { now } = require('native:host');
const { setInterval } = require('native:node_timers');
const { outOfRange } = require('../../format/errors.js');
const { validateBoolean, validateFunction, validateInteger, validateObject } = require('../../format/validate.js');
const net = require('../net/server.js');
const { inherit } = require('../stream/inherit.js');
const { uniqueHeadersOf } = require('./headers.js');
const { IncomingMessage } = require('./incoming.js');
const { STATUS_CODES } = require('./names.js');
const { ServerResponse } = require('./response.js');
const { Session } = require('./session.js');
const { takeParserSettings } = require('./settings.js');

const SHARED = Symbol('http');

/** What a server's connections share. */
class Shared {
  /** @type {Set<Session>} */
  sessions = new Set();
  /** Looks for requests that are too slow. @type {Timeout | undefined} */
  timer;

  /** @param {Record<string, any>} options */
  constructor(options) {
    this.IncomingMessage = options.IncomingMessage || IncomingMessage;
    this.ServerResponse = options.ServerResponse || ServerResponse;
    this.optimizeEmptyRequests = option(options, 'optimizeEmptyRequests', false);
    this.uniqueHeaders = uniqueHeadersOf(options.uniqueHeaders);
  }
}

/** Checks it by the type of its default. @template T @param {Record<string, any>} options @param {string} name @param {T} fallback @returns {T} */
function option(options, name, fallback) {
  const value = options[name];
  if (value === undefined) return fallback;
  if (typeof fallback === 'number') validateInteger(value, name, 0);
  else (typeof fallback === 'boolean' ? validateBoolean : validateFunction)(value, `options.${name}`);
  return value;
}

/** @this {any} */
function startChecking() {
  const shared = this[SHARED];
  const check = () => {
    const time = now();
    for (const session of shared.sessions) session.checkDeadline(time);
  };
  shared.timer?.close();
  shared.timer = setInterval(check, this.connectionsCheckingInterval).unref();
}

/** Gives an emitter HTTP's settings. @param {any} server @param {Record<string, any>} options */
function setUp(server, options) {
  takeParserSettings(server, options);
  const requestTimeout = (server.requestTimeout = option(options, 'requestTimeout', 300_000));
  const headersTimeout = (server.headersTimeout = option(options, 'headersTimeout', Math.min(60_000, requestTimeout)));
  if (requestTimeout > 0 && headersTimeout > requestTimeout)
    throw outOfRange('headersTimeout', '<= requestTimeout', headersTimeout);
  const defaults = {
    keepAliveTimeout: 5000,
    keepAliveTimeoutBuffer: 1000,
    connectionsCheckingInterval: 30_000,
    requireHostHeader: true,
    rejectNonStandardBodyWrites: false,
    shouldUpgradeCallback: () => server.listenerCount('upgrade') > 0,
  };
  for (const [name, fallback] of Object.entries(defaults)) server[name] = option(options, name, fallback);
  Object.assign(server, { httpAllowHalfOpen: false, timeout: 0, maxHeadersCount: null, maxRequestsPerSocket: 0 });
  Object.defineProperty(server, SHARED, { value: new Shared(options) });
  server.on('listening', startChecking);
}

/** Serves HTTP on any duplex stream. @this {any} @param {any} socket */
function connectionListener(socket) {
  new Session(this, (this[SHARED] ??= new Shared({})), socket);
}

/** @this {any} @param {any} [options] @param {any} [listener] @returns {any} */
function Server(options, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [options, listener]);
  if (typeof options === 'function') [options, listener] = [undefined, options];
  options ??= {};
  validateObject(options, 'options');
  const server = /** @type {any} */ (this);
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
  net.Server.call(server, { allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark });
  if (listener) server.on('request', listener);
  server.on('connection', connectionListener);
  setUp(server, options);
}

/** @type {import('../stream/inherit.js').Methods} */
const serverMethods = {
  close(callback) {
    this.closeIdleConnections();
    this[SHARED]?.timer?.close();
    return /** @type {any} */ (net.Server.prototype).close.call(this, callback);
  },
  closeAllConnections() {
    for (const { socket } of this[SHARED]?.sessions ?? []) socket.destroy();
  },
  closeIdleConnections() {
    for (const session of this[SHARED]?.sessions ?? []) if (session.isIdle) session.socket.destroy();
  },
  setTimeout(milliseconds, callback) {
    this.timeout = milliseconds;
    if (callback) this.on('timeout', callback);
    return this;
  },
  /** With `captureRejections`, a listener's promise was rejected. */
  [Symbol.for('nodejs.rejection')](error, event, subject, response) {
    if (event !== 'request') return /connection$/i.test(event) ? subject.destroy(error) : this.emit('error', error);
    if (response.headersSent || response.writableEnded) return response.destroy();
    for (const name of response.getHeaderNames()) response.removeHeader(name);
    response.statusCode = 500;
    response.end(STATUS_CODES[500]);
  },
};
inherit(Server, net.Server, serverMethods);

module.exports = { Server, Shared, connectionListener, serverMethods, setUp };
