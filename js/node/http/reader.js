// Turns what a socket brings into IncomingMessages. A server's Session and a client's Exchange extend it.
const { checkpoint } = require('native:host');
const native = require('native:http_parser');
const { context, swapContext } = require('native:schedule');
const { Buffer } = require('../lib/buffer.js');
const { parseError } = require('./errors.js');
const { endBody, resumeSocket } = require('./incoming.js');
const { MAX_HEADER_SIZE, strictnessOf } = require('./settings.js');

const { PARSED_ALL, PARSED_BODY, PARSED_ERROR, PARSED_MESSAGE, UPGRADE } = native;

const USUAL_MAX_HEADERS = 1000;

class Reader {
  /** The message that is being read, or was last. @type {any} */
  incoming = null;
  /** Null once it has let go of the socket. @type {HttpParser | null} */
  parser;
  context = context();
  isReading = false;
  /** The bytes that listeners have made the socket bring while it reads. @type {unknown[]} */
  backlog = [];

  /** @param {any} socket @param {any} owner The server or request whose settings apply. @param {any} Message @param {boolean} readsResponses */
  constructor(socket, owner, Message, readsResponses) {
    this.socket = socket;
    this.owner = owner;
    this.Message = Message;
    const count = typeof owner.maxHeadersCount === 'number' ? owner.maxHeadersCount : USUAL_MAX_HEADERS;
    this.maxHeaderPairs = count > 0 ? Math.min(2 * count, 2 ** 30) : 2 ** 30;
    // A client drops the headers past that count, and a server refuses the request.
    const maxFields = readsResponses ? 0 : this.maxHeaderPairs / 2;
    this.parser = native.open(readsResponses, owner.maxHeaderSize || MAX_HEADER_SIZE, strictnessOf(owner), maxFields);
    socket.parser = this;
  }

  /** A message has its head. @param {any} _message @param {HttpHead} _head */
  began(_message, _head) {}

  /** @param {Error} _error */
  failed(_error) {}

  /** Bytes have been read. @param {any} _rest Those that follow an upgrade, if there was one. */
  caughtUp(_rest) {}

  /** @param {boolean} drains @param {unknown} bytes */
  received(drains, bytes) {
    const { backlog } = this;
    if (this.isReading) return void backlog.push(bytes);
    this.isReading = true;
    const outer = swapContext(this.context);
    let rest;
    try {
      rest = this.read(bytes, drains);
      while (backlog.length > 0 && !rest) rest = this.read(backlog.shift(), false);
    } catch (error) {
      this.parser?.abandon();
      backlog.length = 0;
      throw error;
    } finally {
      this.isReading = false;
    }
    if (this.parser) this.caughtUp(backlog.length > 0 ? Buffer.concat([rest, ...backlog.splice(0)]) : rest);
    swapContext(outer);
  }

  /**
   * @param {any} bytes
   * @param {boolean} [drains] Whether ticks and promise jobs run after each piece of a body.
   * @returns {any} The bytes that follow an upgrade, if there was one.
   */
  read(bytes, drains) {
    for (let parser, event; (parser = this.parser) && (event = parser.next(bytes)) !== PARSED_ALL;) {
      if (typeof event !== 'number') {
        // What a listener entered for one message does not reach the next.
        swapContext(this.context);
        this.readHead(event);
      } else if (event === PARSED_MESSAGE) {
        this.readEnd(parser.trailers());
      } else if (event === PARSED_BODY) {
        const end = parser.offset();
        this.readBody(bytes.subarray(end - parser.bodySize(), end));
        if (drains) checkpoint();
      } else {
        const error = event === PARSED_ERROR && parseError(parser, bytes);
        const offset = parser.offset();
        parser.rewind();
        return error ? this.failed(error) : bytes.subarray(offset);
      }
    }
    return undefined;
  }

  /** @param {HttpHead} head */
  readHead(head) {
    const message = (this.incoming = new this.Message(this.socket));
    const major = (message.httpVersionMajor = head[2]);
    const minor = (message.httpVersionMinor = head[3]);
    message.httpVersion = major === 1 && minor === 1 ? '1.1' : `${major}.${minor}`;
    message.rawHeaders = head[4].length > this.maxHeaderPairs ? head[4].slice(0, this.maxHeaderPairs) : head[4];
    message.upgrade = (head[5] & UPGRADE) !== 0;
    if (this.owner.joinDuplicateHeaders) message.joinDuplicateHeaders = true;
    this.began(message, head);
  }

  /** @param {Uint8Array} bytes */
  readBody(bytes) {
    const message = this.incoming;
    if (message && !message._dumped && !message.push(bytes)) this.socket.pause();
  }

  /** @param {string[] | undefined} trailers */
  readEnd(trailers) {
    const message = this.incoming;
    if (message) {
      message.complete = true;
      if (trailers) message._addHeaderLines(trailers);
      endBody(message);
    }
    if (!this.socket._readableState?.flowing) resumeSocket(this.socket);
  }

  /** No more bytes will come. Returns the error if a message is cut short. */
  finish() {
    const { parser } = this;
    const event = parser?.finish();
    if (event === PARSED_MESSAGE) this.readEnd(undefined);
    return parser && event === PARSED_ERROR ? parseError(parser) : undefined;
  }

  release() {
    this.parser = this.incoming = null;
    if (this.socket.parser === this) this.socket.parser = null;
  }
}

module.exports = { Reader };
