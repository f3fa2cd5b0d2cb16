// ServerResponse.
const { isValue } = require('native:http_fields');
const { invalidArgValue } = require('../../format/errors.js');
const { validateInteger, validateObject } = require('../../format/validate.js');
const { inherit } = require('../stream/inherit.js');
const { serverCreated } = require('./channels.js');
const { httpError } = require('./errors.js');
const { listOf, renderFields, storeHead } = require('./head.js');
const { FIELDS } = require('./headers.js');
const { STATUS_CODES } = require('./names.js');
const { OutgoingMessage, announceClose, giveSocket } = require('./outgoing.js');

const WATCHED = Symbol('watched');
const LINK_PARAMETER = /^[^;"\s]+(?:="[^;"\s]*")?$/;

/** @this {any} @param {any} request @param {object} [options] */
function ServerResponse(request, options) {
  OutgoingMessage.call(this, options);
  this.req = request;
  this.sendDate = true;
  if (request.method === 'HEAD') this._hasBody = false;
  if (request.httpVersionMajor < 1 || request.httpVersionMinor < 1) {
    this.useChunkedEncodingByDefault = /\bchunked\b/i.test(request.headers?.te);
    this.shouldKeepAlive = false;
  }
  if (serverCreated.hasSubscribers) serverCreated.publish({ request, response: this });
}

/** Most responses begin as the one before did. */
const last = { status: 0, text: '', line: '' };

/** @param {number} status @param {unknown} given */
function renderStatusLine(status, given) {
  const text = `${given}`;
  if (!isValue(text)) throw httpError('INVALID_CHAR', 'statusMessage');
  last.status = status;
  last.text = text;
  last.line = `HTTP/1.1 ${status} ${text}\r\n`;
}

/** @this {any} */
function socketClosed() {
  if (this._httpMessage) announceClose(this._httpMessage);
}

/** The headers of writeHead() replace those of their names that were set before. @param {any} response @param {any} headers */
function mergeHeaders(response, headers) {
  const list = listOf(headers);
  const repeats = Array.isArray(headers);
  for (let at = 0; repeats && at < list.length; at += 2) response.removeHeader(list[at]);
  for (let at = 0; at < list.length; at += 2)
    if (list[at]) response[repeats ? 'appendHeader' : 'setHeader'](list[at], list[at + 1]);
}

/** `<target>`, and then parameters that each follow a semicolon. @param {string} text */
function isLink(text) {
  const target = /^<[^>\r\n]*>/.exec(text)?.[0];
  if (!target || /\s$/.test(text)) return false;
  const [gap, ...parameters] = text.slice(target.length).split(';');
  return !gap.trim() && parameters.every((parameter) => LINK_PARAMETER.test(parameter.trim()));
}

/** @param {any} links */
function joinLinks(links) {
  const bad = [links].flat().find((link) => typeof link !== 'string' || !isLink(link));
  if (bad === undefined) return [links].flat().join(', ');
  throw invalidArgValue('hints', bad, 'must be an array or string of format "</styles.css>; rel=preload; as=style"');
}

inherit(ServerResponse, OutgoingMessage, {
  assignSocket(socket) {
    if (socket._httpMessage) throw httpError('HTTP_SOCKET_ASSIGNED');
    giveSocket(this, socket);
    // The listener stays for the responses that follow.
    if (!socket[WATCHED]) {
      socket.on('close', socketClosed);
      socket[WATCHED] = true;
    }
    this.emit('socket', socket);
    this._flush();
  },
  detachSocket(socket) {
    socket._httpMessage = this.socket = null;
  },

  writeHead(given, reason, headers) {
    if (this._header) throw httpError('HTTP_HEADERS_SENT', 'write');
    const status = given | 0;
    if (status < 100 || status > 999) {
      const shown = typeof given === 'object' ? require('../lib/util.js').format('%s', given) : given;
      throw httpError('HTTP_INVALID_STATUS_CODE', shown);
    }
    if (typeof reason === 'string') {
      this.statusMessage = reason;
    } else {
      this.statusMessage ||= STATUS_CODES[status] || 'unknown';
      headers ??= reason;
    }
    this.statusCode = status;
    if (this[FIELDS] && headers) mergeHeaders(this, headers);
    const text = this.statusMessage;
    if (status !== last.status || text !== last.text) renderStatusLine(status, text);
    const { line } = last;
    if (status === 204 || status === 304 || status < 200) this._hasBody = false;
    // The client may or may not go on to send the body that it announced.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    storeHead(this, line, this[FIELDS] ?? listOf(headers));
    return this;
  },
  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  writeInformation(status, headers, callback) {
    if (this._header) throw httpError('HTTP_HEADERS_SENT', 'write');
    validateInteger(status, 'statusCode', 100, 199);
    if (status === 101) throw httpError('HTTP_INVALID_STATUS_CODE', status);
    const [lines] = renderFields(this, listOf(headers), 'Header');
    return this._writeRaw(
      `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'unknown'}\r\n${lines}\r\n`,
      'latin1',
      callback,
    );
  },
  writeContinue(callback) {
    this.writeInformation(100, null, callback);
    this._sent100 = true;
  },
  writeProcessing(callback) {
    this.writeInformation(102, null, callback);
  },
  writeEarlyHints(hints, callback) {
    validateObject(hints, 'hints');
    const { link, ...others } = hints;
    const Link = link == null ? '' : joinLinks(link);
    if (Link) this.writeInformation(103, [['Link', Link], ...Object.entries(others).map(joinValues)], callback);
  },
});

/** @param {[string, unknown]} field */
const joinValues = ([name, value]) => [name, Array.isArray(value) ? value.join() : value];

Object.assign(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,
  _expect_continue: false,
  _sent100: false,
});

module.exports = { ServerResponse: /** @type {any} */ (ServerResponse) };
