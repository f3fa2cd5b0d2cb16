// ClientRequest: its options, its head, and the way to a socket.
const { isToken } = require('native:http_fields');
const { STRICT } = require('native:http_parser');
const { nextTick } = require('native:schedule');
const { invalidArgType } = require('../../format/errors.js');
const { validateNumber, validateString } = require('../../format/validate.js');
const { Buffer } = require('../lib/buffer.js');
const { inherit } = require('../stream/inherit.js');
const agents = require('./agent.js');
const { ERRORED } = require('./body.js');
const { clientCreated, clientStart } = require('./channels.js');
const { httpError } = require('./errors.js');
const { awaitSocket, listenForTimeout } = require('./exchange.js');
const { storeHead } = require('./head.js');
const { FIELDS, RELAXED, UNIQUE, uniqueHeadersOf } = require('./headers.js');
const { OutgoingMessage } = require('./outgoing.js');
const { strictnessOf, takeParserSettings } = require('./settings.js');
const { isTraced, traceSent } = require('./tracing.js');

const PATH = Symbol('path');
const USUALLY_EMPTY = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);

/** @param {any} value */
const isURL = (value) => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

/** One object of options, from a URL, options or both. @param {any[]} args @returns {[Record<string, any>, any]} */
function readArguments([first, second, third]) {
  if (typeof first !== 'string' && !isURL(first)) return [{ __proto__: null, ...first }, second];
  const { URL, urlToHttpOptions } = require('../lib/url.js');
  const options = urlToHttpOptions(typeof first === 'string' ? new URL(first) : first);
  return typeof second === 'function' ? [options, second] : [Object.assign(options, second), third];
}

/** Null for a request that makes its own connection. @param {Record<string, any>} options @param {any} usual */
function agentOf({ agent, createConnection }, usual) {
  if (agent === false) return new usual.constructor();
  if (agent == null) return typeof createConnection === 'function' ? agent : usual;
  if (typeof agent.addRequest === 'function') return agent;
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

/** @param {Record<string, any>} options @param {string} name @returns {string | undefined} */
function hostOf(options, name) {
  if (options[name] == null || typeof options[name] === 'string') return options[name];
  throw invalidArgType(`options.${name}`, ['string', 'undefined', 'null'], options[name]);
}

/** @param {any} method */
function methodOf(method) {
  if (method != null) validateString(method, 'options.method');
  if (method && !isToken(method)) throw httpError('INVALID_HTTP_TOKEN', 'Method', method);
  return method ? method.toUpperCase() : 'GET';
}

/** @param {any} milliseconds @param {string} name */
function durationOf(milliseconds, name) {
  validateNumber(milliseconds, name, 0, Number.MAX_VALUE);
  return Math.min(milliseconds, 2 ** 31 - 1);
}

/** @param {any} request */
const startLine = (request) => `${request.method} ${request.path} HTTP/1.1\r\n`;

/** @param {any} request @param {Record<string, any>} options @param {unknown} defaultPort */
function setHeaders(request, { headers, host, port, auth, setHost, setDefaultHeaders }, defaultPort) {
  if (setDefaultHeaders === false) request._removedConnection = request._removedContLen = request._removedTE = true;
  if (Array.isArray(headers)) return request._storeHeader(startLine(request), headers);
  if (headers) for (const name of Object.keys(headers)) request.setHeader(name, headers[name]);
  if ((setHost === undefined ? setDefaultHeaders !== false : setHost) && !request.getHeader('host')) {
    const name = /^[^[].*:.*:|^:.*:/.test(host) ? `[${host}]` : host;
    request.setHeader('Host', Number(port) === defaultPort ? name : `${name}:${port}`);
  }
  if (auth && !request.getHeader('authorization'))
    request.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
  if (request.getHeader('expect')) request._implicitHeader();
}

/** @param {any} request @param {Record<string, any>} options */
function connectAlone(request, options) {
  let waiting = true;
  /** @param {unknown} error @param {unknown} [socket] */
  const made = (error, socket) => {
    if (waiting) request.onSocket(socket, error);
    waiting = false;
  };
  try {
    const socket = options.createConnection({ ...options, path: options.socketPath }, made);
    if (socket) made(null, socket);
  } catch (error) {
    made(error);
  }
}

/** @this {any} @param {any[]} args */
function ClientRequest(...args) {
  const [{ signal, ...options }, callback] = readArguments(args);
  OutgoingMessage.call(this, { highWaterMark: options.highWaterMark });
  const usual = options._defaultAgent || agents.globalAgent;
  const agent = (this.agent = agentOf(options, usual));
  this.path = options.path || '/';
  const [protocol, expected] = [options.protocol || usual.protocol, agent?.protocol || usual.protocol];
  if (protocol !== expected) throw httpError('INVALID_PROTOCOL', protocol, expected);
  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  options.host = hostOf(options, 'hostname') || hostOf(options, 'host') || 'localhost';
  this.socketPath = options.socketPath;
  if (options.timeout !== undefined) this.timeout = durationOf(options.timeout, 'timeout');
  this.method = methodOf(options.method);
  takeParserSettings(this, options);
  this[RELAXED] = strictnessOf(this) !== STRICT;
  this[UNIQUE] = uniqueHeadersOf(options.uniqueHeaders);
  this.useChunkedEncodingByDefault = !USUALLY_EMPTY.has(this.method);
  this.res = this.parser = this.maxHeadersCount = this.timeoutCb = null;
  this.aborted = this.upgradeOrConnect = this.reusedSocket = false;
  this.host = options.host;
  this.protocol = protocol;
  // With a limit on its sockets, even an agent that keeps none alive passes one from request to request.
  this.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
  if (signal) require('../stream/finished.js').addAbortSignal(signal, this);
  if (callback) this.once('response', callback);
  setHeaders(this, options, defaultPort);

  if (isTraced) traceSent(this, options.port);
  if (agent) agent.addRequest(this, options);
  else connectAlone(this, options);
  if (clientCreated.hasSubscribers) clientCreated.publish({ request: this });
}

/** Calls it once the request has a socket. @param {any} request @param {(socket: any) => void} action */
function withSocket(request, action) {
  if (request.socket) action(request.socket);
  else request.once('socket', action);
}

inherit(ClientRequest, OutgoingMessage, {
  onSocket(socket, error) {
    awaitSocket(this, socket, error);
  },
  abort() {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  },
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[ERRORED] = error;
    this.res?._dump();
    this.socket?.destroy(error);
    return this;
  },
  setTimeout(given, callback) {
    if (this.res?.readableEnded) return this;
    const milliseconds = durationOf(given, 'msecs');
    listenForTimeout(this);
    if (callback) this.once('timeout', callback);
    withSocket(this, (socket) => {
      if (socket.connecting) socket.once('connect', () => socket.setTimeout(milliseconds));
      else socket.setTimeout(milliseconds);
    });
    return this;
  },
  clearTimeout(callback) {
    this.setTimeout(0, callback);
  },
  setNoDelay(enable) {
    withSocket(this, (socket) => socket.setNoDelay(enable));
  },
  setSocketKeepAlive(enable, delay) {
    withSocket(this, (socket) => socket.setKeepAlive(enable, delay));
  },
  _implicitHeader() {
    if (this._header) throw httpError('HTTP_HEADERS_SENT', 'render');
    storeHead(this, startLine(this), this[FIELDS] ?? []);
  },
  _finish() {
    OutgoingMessage.prototype._finish.call(this);
    if (clientStart.hasSubscribers) clientStart.publish({ request: this });
  },
});

Object.defineProperty(/** @type {any} */ (ClientRequest).prototype, 'path', {
  configurable: true,
  enumerable: true,
  /** @this {any} */
  get() {
    return this[PATH];
  },
  /** @this {any} */
  set(value) {
    const path = String(value);
    if (/[^\x21-\xff]/.test(path)) throw httpError('UNESCAPED_CHARACTERS', 'Request path');
    this[PATH] = path;
  },
});

module.exports = { ClientRequest: /** @type {any} */ (ClientRequest), readArguments };
