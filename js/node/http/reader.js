// Turns what a socket brings into IncomingMessages. A server's Session and a client's Exchange extend it.
const { checkpoint } = require('native:host');
const native = require('native:http_parser');
const { context, swapContext } = require('native:schedule');
const { parseError } = require('./errors.js');
const { COUNT, resumeSocket } = require('./incoming.js');
const { MAX_HEADER_SIZE, strictnessOf } = require('./settings.js');

const { PARSED_ALL, PARSED_BODY, PARSED_ERROR, PARSED_MESSAGE, UPGRADE } = native;

const USUAL_MAX_HEADERS = 1000;

class Reader {
  /** The message that is being read, or was last. @type {any} */
  incoming = null;
  /** Null once it has let go of the socket. @type {HttpParser | null} */
  parser;
  context = context();

  /** @param {any} socket @param {any} owner The server or request whose settings apply. @param {any} Message @param {boolean} readsResponses */
  constructor(socket, owner, Message, readsResponses) {
    this.socket = socket;
    this.owner = owner;
    this.Message = Message;
    const count = typeof owner.maxHeadersCount === 'number' ? owner.maxHeadersCount : USUAL_MAX_HEADERS;
    this.maxHeaderPairs = count > 0 ? Math.min(2 * count, 2 ** 30) : 2 ** 30;
    this.parser = native.open(readsResponses, owner.maxHeaderSize || MAX_HEADER_SIZE, strictnessOf(owner));
    socket.parser = this;
  }

  /** A message has its head. @param {any} _message @param {HttpHead} _head */
  began(_message, _head) {}

  /** @param {Error} _error */
  failed(_error) {}

  /**
   * @param {any} bytes
   * @param {boolean} [drains] Whether ticks and promise jobs run after each piece of a body.
   * @returns {any} The bytes that follow an upgrade, if there was one.
   */
  read(bytes, drains) {
    const outer = swapContext(this.context);
    let rest;
    for (let parser, event; (parser = this.parser) && (event = parser.next(bytes)) !== PARSED_ALL;) {
      try {
        if (typeof event !== 'number') {
          this.readHead(event);
        } else if (event === PARSED_MESSAGE) {
          this.readEnd(parser.trailers());
        } else if (event === PARSED_BODY) {
          const end = parser.offset();
          this.readBody(bytes.subarray(end - parser.bodySize(), end));
          if (drains) checkpoint();
        } else {
          const error = event === PARSED_ERROR && parseError(parser, bytes);
          if (!error) rest = bytes.subarray(parser.offset());
          parser.rewind();
          if (error) this.failed(error);
          break;
        }
      } catch (error) {
        parser.abandon();
        throw error;
      }
      swapContext(this.context);
    }
    swapContext(outer);
    return rest;
  }

  /** @param {HttpHead} head */
  readHead(head) {
    const message = (this.incoming = new this.Message(this.socket));
    const major = (message.httpVersionMajor = head[2]);
    const minor = (message.httpVersionMinor = head[3]);
    message.httpVersion = major === 1 && minor === 1 ? '1.1' : `${major}.${minor}`;
    message.rawHeaders = head[4];
    message.upgrade = (head[5] & UPGRADE) !== 0;
    message[COUNT] = this.maxHeaderPairs;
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
      if (trailers) message._addHeaderLines(trailers, trailers.length);
      message.push(null);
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
