// A client's request and its response on one socket, from the moment that it has the socket until it gives it back.
const { KEEP_ALIVE } = require('native:http_parser');
const { nextTick } = require('native:schedule');
const { Buffer } = require('../lib/buffer.js');
const { ERRORED, announceDrain } = require('./body.js');
const { clientError, clientResponse } = require('./channels.js');
const { resetError } = require('./errors.js');
const { IncomingMessage, SETTLE } = require('./incoming.js');
const { announceClose, giveSocket } = require('./outgoing.js');
const { Reader } = require('./reader.js');

/** @param {any} request @param {unknown} error */
function announceError(request, error) {
  if (clientError.hasSubscribers) clientError.publish({ request, error });
  request.emit('error', error);
}

/** @param {any} request */
function listenForTimeout(request) {
  if (request.timeoutCb) return;
  const listener = (request.timeoutCb = () => request.emit('timeout'));
  if (request.socket) request.socket.once('timeout', listener);
  else request.on('socket', (/** @type {any} */ socket) => socket.once('timeout', listener));
}

/** @param {number} status */
const isInterim = (status) => status >= 100 && status < 200 && status !== 101;

class Exchange extends Reader {
  /** Whether the socket has gone back to its agent. */
  isOver = false;

  /** @param {any} request @param {any} socket */
  constructor(request, socket) {
    super(socket, request, IncomingMessage, true);
    /** @type {Record<string, (value?: any) => void>} */
    this.listeners = {
      error: (error) => this.broke(error),
      data: (bytes) => this.received(false, bytes),
      end: () => this.ended(),
      close: () => this.closed(),
      drain: () => socket._httpMessage && announceDrain(socket._httpMessage),
    };
    giveSocket(request, socket);
    request.parser = this;
    for (const event in this.listeners) socket.on(event, this.listeners[event]);
    if (request.timeout !== undefined || request.agent?.options?.timeout) listenForTimeout(request);
  }

  /** @param {string[]} events */
  stopListening(...events) {
    for (const event of events) this.socket.removeListener(event, this.listeners[event]);
  }

  release() {
    this.stopListening('data', 'end');
    this.owner.parser = null;
    super.release();
  }

  // ---- The response ----

  /** @param {Uint8Array | undefined} rest */
  caughtUp(rest) {
    const response = this.incoming;
    if (response?.upgrade && response.complete) return this.upgrade(response, rest ?? Buffer.alloc(0));
    if (!response?.complete || isInterim(response.statusCode)) return;
    this.stopListening('drain');
    this.release();
  }

  /** @param {any} response @param {HttpHead} head */
  began(response, head) {
    const { owner: request, socket } = this;
    const parser = /** @type {HttpParser} */ (this.parser);
    const status = (response.statusCode = head[0]);
    response.statusMessage = head[1];
    if (request.res) {
      // Nothing asked for a second response.
      this.incoming = request.res;
      socket.destroy();
      return this.release();
    }
    if (request.method === 'CONNECT') response.upgrade = true;
    if (response.upgrade) {
      request.res = response;
      return parser.skipBody(true);
    }
    if (isInterim(status)) {
      parser.skipBody(false);
      if (status === 100) request.emit('continue');
      const { statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = response;
      const line = { statusCode: status, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor };
      return void request.emit('information', { ...line, headers, rawHeaders });
    }

    if (request.method === 'HEAD') parser.skipBody(false);
    if (!(head[5] & KEEP_ALIVE)) request.shouldKeepAlive = false;
    if (clientResponse.hasSubscribers) clientResponse.publish({ request, response });
    request.res = response;
    response.req = request;
    response.on('end', () => this.responseEnded(response));
    request.on('finish', () => request.shouldKeepAlive && response.readableEnded && this.giveBack());
    socket.on('timeout', (this.listeners.timeout = () => response.emit('timeout')));
    if (request.aborted || !request.emit('response', response)) response._dump();
  }

  /** @param {any} response @param {Uint8Array} rest */
  upgrade(response, rest) {
    const { owner: request, socket } = this;
    this.stopListening('drain');
    this.release();
    if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (request.listenerCount(event) === 0) return void socket.destroy();
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    this.stopListening('close', 'error');
    socket._httpMessage = socket.readableFlowing = null;
    request.emit(event, response, socket, rest);
    announceClose(request);
  }

  /** @param {any} response */
  responseEnded(response) {
    const { owner: request, socket } = this;
    response[SETTLE]();
    if (request.shouldKeepAlive) {
      if (request.writableFinished && !response.aborted) this.giveBack();
    } else if (socket.writable) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    }
  }

  giveBack() {
    const { owner: request, socket } = this;
    if (this.isOver || request.destroyed) return;
    this.isOver = request.destroyed = true;
    if (request.timeoutCb) socket.setTimeout(0, request.timeoutCb);
    request.timeoutCb = null;
    this.stopListening('close', 'data', 'end', 'timeout');
    request.res.socket = null;
    nextTick(() => {
      announceClose(request);
      this.stopListening('error');
      socket.emit('free');
    });
  }

  // ---- Failures ----

  /** The response cannot be parsed. @param {Error} error */
  failed(error) {
    this.release();
    this.socket.destroy();
    this.report(error);
  }

  /** @param {unknown} error */
  report(error) {
    this.socket._hadError = true;
    announceError(this.owner, error);
  }

  /** @param {unknown} error */
  broke(error) {
    if (!this.isOver) this.report(error);
    this.finish();
    this.release();
  }

  ended() {
    if (!this.owner.res && !this.socket._hadError) this.report(resetError('socket hang up'));
    this.finish();
    this.release();
    this.socket.destroy();
  }

  closed() {
    const { owner: request, socket } = this;
    const { res: response } = request;
    request.destroyed = true;
    if (response?.readable) {
      if (!response.complete) response.destroy(resetError('aborted'));
      announceClose(request);
      if (!response.aborted && response.readable) response.push(null);
    } else {
      if (!response && !socket._hadError) this.report(resetError('socket hang up'));
      announceClose(request);
    }
    request.outputData.length = 0;
    this.finish();
    this.release();
  }
}

/** The request ends without ever having had a socket. @param {any} request @param {any} socket @param {unknown} error */
function turnAway(request, socket, error) {
  request.destroyed = true;
  /** @param {unknown} reason */
  const conclude = (reason) => {
    if (!request.aborted) reason ||= resetError('socket hang up');
    if (reason) announceError(request, reason);
    announceClose(request);
  };
  if (!socket || (!error && request.agent && !socket.destroyed)) {
    socket?.emit('free');
    return conclude(error || request[ERRORED]);
  }
  socket.destroy(error || request[ERRORED]);
  require('../stream/finished.js').finished(socket, (/** @type {any} */ failure) =>
    conclude((failure?.code !== 'ERR_STREAM_PREMATURE_CLOSE' && failure) || error),
  );
}

/** A request takes its socket in the next tick. @param {any} request @param {any} socket @param {unknown} error */
function awaitSocket(request, socket, error) {
  /** @param {unknown} failure */
  const early = (failure) => (error ||= failure);
  socket?.on('error', early);
  nextTick(() => {
    socket?.removeListener('error', early);
    if (error || request.destroyed) return turnAway(request, socket, error);
    new Exchange(request, socket);
    request.emit('socket', socket);
    request._flush();
  });
}

module.exports = { awaitSocket, listenForTimeout };
