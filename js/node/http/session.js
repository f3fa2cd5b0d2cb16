// One connection of a server: its requests, the order of their responses, and when it ends.
const { now } = require('native:host');
const { HAS_CODING, HAS_EXPECT, HAS_HOST, HAS_LENGTH, KEEP_ALIVE, STRICT } = require('native:http_parser');
const { nextTick } = require('native:schedule');
const { CONNECTION } = require('../net/socket.js');
const { announceDrain } = require('./body.js');
const { serverFinish, serverRequest } = require('./channels.js');
const { httpError, resetError } = require('./errors.js');
const { RELAXED, UNIQUE } = require('./headers.js');
const { SETTLE, closeEmpty } = require('./incoming.js');
const { STATUS_CODES } = require('./names.js');
const { announceClose } = require('./outgoing.js');
const { Reader } = require('./reader.js');
const { strictnessOf } = require('./settings.js');
const { isTraced, traceServed } = require('./tracing.js');

/** @typedef {import('./server.js').Shared} Shared */

/** @type {Record<string, number>} */
const STATUS_OF_ERROR = {
  ERR_HTTP_REQUEST_TIMEOUT: 408,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  HPE_HEADER_OVERFLOW: 431,
};

const ignore = () => {};

function refuseEncoding() {
  throw httpError('HTTP_SOCKET_ENCODING');
}

/** @param {any} response @param {number} status @param {string[]} [headers] */
function answer(response, status, headers) {
  response.writeHead(status, headers);
  response.end();
}

class Session extends Reader {
  /** The responses that have not finished. The first has the socket. @type {any[]} */
  responses = [];
  /** The request of each. @type {any[]} */
  requests = [];
  /** How much the other responses hold. */
  heldOutput = 0;
  requestCount = 0;
  /** Whether the socket's timeout is the one for a wait between requests. */
  isWaiting = false;
  /** When the request that is being read began, or the connection; null between requests. @type {number | null} */
  since = now();
  /** Whether that request has its head. */
  hasHead = false;
  /** What stands in for the socket while an upgrade's body is read. @type {any} */
  tunnel = null;

  /** @param {any} server @param {Shared} shared @param {any} socket */
  constructor(server, shared, socket) {
    super(socket, server, shared.IncomingMessage, false);
    this.shared = shared;
    this.isRelaxed = strictnessOf(server) !== STRICT;
    this.responseOptions = {
      highWaterMark: socket.writableHighWaterMark,
      rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites,
    };
    /** @type {Record<string, (value?: any) => void>} */
    this.listeners = {
      timeout: () => this.timedOut(),
      data: (bytes) => this.received(false, bytes),
      error: (error) => this.failed(error),
      end: () => this.ended(),
      close: () => this.closed(),
      drain: () => this.relieve(),
      resume: () => socket._paused && socket.pause(),
    };
    this.onPendingData = (/** @type {number} */ change) => {
      this.heldOutput += change;
      if (change < 0) this.relieve();
    };
    this.onFinish = this.responded.bind(this);

    socket.server = server;
    socket._paused = false;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const event in this.listeners) socket.on(event, this.listeners[event]);
    socket[CONNECTION]?.divert(this.listeners.data, this.received.bind(this, true));
    shared.sessions.add(this);
  }

  /** Whether it is reading no request, and owes no response. */
  get isIdle() {
    const response = this.socket._httpMessage;
    return Boolean(this.parser?.isIdle()) && (!response || response.finished);
  }

  // ---- Requests ----

  /** @param {unknown} rest */
  caughtUp(rest) {
    if (this.incoming?.upgrade) this.upgrade(this.incoming, rest);
    // The clock is read only for a request that comes in pieces.
    if (this.since === null && this.parser?.isIdle() === false) this.since = now();
  }

  /** @param {any} request @param {HttpHead} head */
  began(request, head) {
    const { owner: server, socket, shared } = this;
    request.method = head[0];
    request.url = head[1];
    this.hasHead = true;
    if (this.isWaiting) {
      this.isWaiting = false;
      socket.setTimeout(server.timeout || 0);
    }
    if (request.upgrade) {
      request.upgrade = request.method === 'CONNECT' || Boolean(server.shouldUpgradeCallback(request));
      if (request.upgrade) return;
    }
    // A client that sends requests and reads no responses is not read from.
    if (socket._writableState?.needDrain || this.heldOutput >= this.responseOptions.highWaterMark) {
      socket._paused = true;
      socket.pause();
    }

    const flags = head[5];
    const response = new shared.ServerResponse(request, this.responseOptions);
    response._keepAliveTimeout = server.keepAliveTimeout;
    response.shouldKeepAlive = (flags & KEEP_ALIVE) !== 0;
    if (shared.uniqueHeaders) response[UNIQUE] = shared.uniqueHeaders;
    if (this.isRelaxed) response[RELAXED] = true;
    if (isTraced) traceServed(request, response);
    if (serverRequest.hasSubscribers) serverRequest.publish({ request, response, socket, server });
    if (shared.optimizeEmptyRequests && !(flags & (HAS_LENGTH | HAS_CODING))) closeEmpty(request);
    this.requests.push(request);
    this.responses.push(response);
    if (socket._httpMessage) response._onPendingData = this.onPendingData;
    else response.assignSocket(socket);
    response.on('finish', this.onFinish);
    const isUsual = (flags & (HAS_HOST | HAS_EXPECT)) === HAS_HOST && !server.maxRequestsPerSocket;
    if (isUsual || head[2] !== 1 || head[3] !== 1 || !this.intercept(request, response, flags))
      server.emit('request', request, response);
  }

  /** Returns whether a rule of HTTP/1.1 takes this request out of the usual course. @param {any} request @param {any} response @param {number} flags */
  intercept(request, response, flags) {
    const server = this.owner;
    if (!(flags & HAS_HOST) && server.requireHostHeader) {
      answer(response, 400, ['Connection', 'close']);
      return true;
    }
    const max = server.maxRequestsPerSocket;
    if (max > 0) {
      response._maxRequestsPerSocket = max;
      response.maxRequestsOnConnectionReached = ++this.requestCount >= max;
      if (this.requestCount > max) {
        server.emit('dropRequest', request, this.socket);
        answer(response, 503);
        return true;
      }
    }
    if (!(flags & HAS_EXPECT)) return false;
    if (!/\b100-continue\b/i.test(request.headers.expect)) {
      if (server.listenerCount('checkExpectation') > 0) server.emit('checkExpectation', request, response);
      else answer(response, 417);
      return true;
    }
    response._expect_continue = true;
    if (server.listenerCount('checkContinue') > 0) return server.emit('checkContinue', request, response);
    response.writeContinue();
    return false;
  }

  /** @param {string[] | undefined} trailers */
  readEnd(trailers) {
    this.since = null;
    this.hasHead = false;
    super.readEnd(trailers);
  }

  /** @param {any} request @param {any} rest The bytes after the request, once it has all come. */
  upgrade(request, rest) {
    const { owner: server, socket, tunnel } = this;
    if (rest) this.letGo();
    if (tunnel) return void (rest && tunnel.open(rest));
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (server.listenerCount(event) === 0) return void socket.destroy();
    if (rest) return void server.emit(event, request, socket, rest);
    this.tunnel = new (require('./tunnel.js').Tunnel)(socket, request);
    socket.removeListener('error', this.listeners.error);
    server.emit(event, request, this.tunnel, require('../lib/buffer.js').Buffer.alloc(0));
  }

  letGo() {
    const { socket } = this;
    for (const event in this.listeners) socket.removeListener(event, this.listeners[event]);
    delete socket.setEncoding;
    socket.readableFlowing = null;
    this.release();
  }

  release() {
    this.socket[CONNECTION]?.divert(null, null);
    this.shared.sessions.delete(this);
    super.release();
  }

  // ---- Responses ----

  responded() {
    const { owner: server, socket, responses } = this;
    if (responses.length === 0) return;
    const request = this.requests.shift();
    const response = responses.shift();
    if (serverFinish.hasSubscribers) serverFinish.publish({ request, response, socket, server });
    request[SETTLE]?.();
    if (!request._consuming) request._dump();
    response.detachSocket(socket);
    if (request.complete) this.forget(request);
    else request.once('end', () => this.forget(request));
    nextTick(announceClose, response);

    if (response._last) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (responses.length > 0) {
      responses[0].assignSocket(socket);
    } else if (server.keepAliveTimeout > 0 && socket.setTimeout) {
      // The client is told the shorter time, so that it does not send as this end closes.
      const margin = server.keepAliveTimeoutBuffer;
      socket.setTimeout(server.keepAliveTimeout + (margin >= 0 && margin < Infinity ? margin : 1000));
      this.isWaiting = true;
    }
  }

  /** An idle connection holds on to no request. @param {unknown} request */
  forget(request) {
    if (this.incoming === request) this.incoming = null;
  }

  /** Less output is waiting than was. */
  relieve() {
    const { socket } = this;
    if (socket._writableState?.needDrain) return;
    if (socket._paused && this.heldOutput <= this.responseOptions.highWaterMark) {
      socket._paused = false;
      socket.resume();
    }
    if (socket._httpMessage) announceDrain(socket._httpMessage);
  }

  // ---- The end ----

  timedOut() {
    const { socket, incoming: request } = this;
    const listeners = [request && !request.complete ? request : null, socket._httpMessage, this.owner];
    if (!listeners.map((each) => each?.emit('timeout', socket)).includes(true)) socket.destroy();
  }

  /** Fails a request that is taking too long to come. @param {number} time */
  checkDeadline(time) {
    if (this.since === null) return;
    const { headersTimeout, requestTimeout } = this.owner;
    const limit = Math.min((!this.hasHead && headersTimeout) || Infinity, requestTimeout || Infinity);
    if (time - this.since <= limit) return;
    this.since = Infinity;
    this.failed(httpError('HTTP_REQUEST_TIMEOUT'));
  }

  /** @param {any} error */
  failed(error) {
    const { socket } = this;
    socket.removeListener('error', this.listeners.error);
    if (socket.listenerCount('error', ignore) === 0) socket.on('error', ignore);
    if (this.owner.emit('clientError', error, socket)) return;
    if (socket.writable && !socket._httpMessage?._headerSent) {
      const status = STATUS_OF_ERROR[error?.code] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  ended() {
    const error = this.finish();
    const last = this.owner.httpAllowHalfOpen && this.responses.at(-1);
    if (error) this.failed(error);
    else if (last) last._last = true;
    else this.socket.end();
  }

  closed() {
    for (const request of this.requests) request.destroy(resetError('aborted'));
    for (const response of this.responses) if (!response.socket) response.destroy(resetError('aborted'));
    if (this.tunnel) this.incoming?.destroy(resetError('aborted'));
    this.release();
  }
}

module.exports = { Session };
