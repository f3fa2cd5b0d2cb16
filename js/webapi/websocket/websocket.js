// The WebSocket interface.
const { bytesOf, isBlob } = require('../blob/blob.js');
const { DOMException } = require('../dom-exception.js');
const { encode, viewBytes } = require('../encoding/codec.js');
const { EventTarget, defineHandlers } = require('../events/target.js');
const { defineInterface, needArguments } = require('../interface.js');
const { URL } = require('../url/url.js');
const { Connection, STATES } = require('./connection.js');
const { BINARY, TEXT } = require('./frames.js');
const { platform } = require('./platform.js');

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MAX_REASON = 123;

/** @param {string} text */
function urlOf(text) {
  const url = URL.parse(text, require('../fetch/platform.js').platform.baseUrl());
  if (!url) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
  url.protocol = url.protocol.replace(/^http(s?:)/, 'ws$1');
  if (!/^wss?:$/.test(url.protocol)) throw new DOMException('expected a ws: or wss: url', 'SyntaxError');
  if (url.href.includes('#')) throw new DOMException('hash', 'SyntaxError');
  return url;
}

/** @param {any} given @returns {string[]} */
function protocolsOf(given = []) {
  const names = (typeof given === 'object' && given?.[Symbol.iterator] ? [...given] : [given]).map((name) => `${name}`);
  if (new Set(names.map((name) => name.toLowerCase())).size < names.length || !names.every((name) => TOKEN.test(name)))
    throw new DOMException('Invalid Sec-WebSocket-Protocol value', 'SyntaxError');
  return names;
}

class WebSocket extends EventTarget {
  #url;
  #connection;

  /** @param {unknown} url @param {any} [protocols] */
  constructor(url, protocols = undefined) {
    super();
    needArguments(arguments.length, 1, 'WebSocket constructor');
    const isOptions = platform.takesOptions && typeof protocols === 'object' && !protocols?.[Symbol.iterator];
    const options = isOptions ? { ...protocols } : { protocols };
    if (options.dispatcher) throw require('../../format/errors.js').unsupported("WebSocket's dispatcher option");
    const parsed = urlOf(`${url}`);
    const headers = options.headers ? new (require('../fetch/headers.js').Headers)(options.headers) : [];
    this.#url = parsed.href;
    this.#connection = new Connection(this, parsed, protocolsOf(options.protocols), /** @type {any} */ (headers));
  }

  /** @param {any} [given] @param {unknown} [why] */
  close(given = undefined, why = undefined) {
    const code = given === undefined ? undefined : Math.round(given) || 0;
    const reason = encode(why === undefined ? '' : `${why}`);
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999))
      throw new DOMException('invalid code', 'InvalidAccessError');
    if (reason.length > MAX_REASON)
      throw new DOMException(`Reason must be less than 123 bytes; received ${reason.length}`, 'SyntaxError');
    this.#connection.close(code ?? (reason.length > 0 ? 1000 : undefined), reason);
  }

  /** @param {any} data */
  send(data) {
    const connection = this.#connection;
    needArguments(arguments.length, 1, 'WebSocket.send');
    const bytes = typeof data !== 'object' ? undefined : isBlob(data) ? bytesOf(data) : viewBytes(data);
    const payload = bytes ?? encode(`${data}`);
    if (connection.state === STATES.CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    connection.send(bytes ? BINARY : TEXT, payload);
  }

  get readyState() {
    return this.#connection.state;
  }

  get bufferedAmount() {
    return this.#connection.buffered;
  }

  get url() {
    return this.#url;
  }

  /** None is offered, so none can be in use. */
  get extensions() {
    return '';
  }

  get protocol() {
    return this.#connection.protocol;
  }

  get binaryType() {
    return this.#connection.binaryType;
  }

  set binaryType(type) {
    if (type === 'blob' || type === 'arraybuffer') this.#connection.binaryType = type;
  }
}
defineHandlers(WebSocket.prototype, ['open', 'error', 'close', 'message']);
defineInterface(WebSocket, STATES);

module.exports = { WebSocket };
