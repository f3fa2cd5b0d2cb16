// The head of a message that goes out, and with it how the body is framed and whether the connection lasts.
const { write: writeText } = require('native:codec');
const native = require('native:http_fields');
const { invalidArgValue } = require('../../format/errors.js');
const { encodingId } = require('../../webapi/encoding/codec.js');
const { Bytes } = require('../buffer/class.js');
const { httpError } = require('./errors.js');
const { RELAXED, UNIQUE, validateHeaderName, validateHeaderValue } = require('./headers.js');

const { CHUNKED, CLOSE, CODING, CONNECTION, DATE, EXPECT, KEEP_ALIVE, LENGTH, PERSIST, TRAILER, render } = native;

const LATIN1 = encodingId('latin1');
/** The head is not joined to text that follows it, which would turn its bytes into UTF-8. */
const SENT_ALONE = Symbol('sent alone');

/** Bytes are copied to the end of the head if there are no more than this. */
const MAX_JOINED = 16 * 1024;

// A script's fake clock does not date what goes out.
const RealDate = Date;
const { now } = Date;
let dateSecond = NaN;
let dateLine = '';
/** As the last response had it. */
let keepAlive = { timeout: 0, max: 0, lines: '' };

function currentDateLine() {
  const time = now();
  const second = time - (time % 1000);
  if (second !== dateSecond) dateLine = `Date: ${new RealDate((dateSecond = second)).toUTCString()}\r\n`;
  return dateLine;
}

/** Names and values in turn, from an object, from pairs or from such a list. @param {any} headers @returns {any[]} */
function listOf(headers) {
  if (!headers) return [];
  if (!Array.isArray(headers)) {
    const list = [];
    const names = Object.keys(headers);
    for (let i = 0; i < names.length; i++) list.push(names[i], headers[names[i]]);
    return list;
  }
  if (Array.isArray(headers[0])) return headers.flatMap(([name, value]) => [name, value]);
  if (headers.length % 2) throw invalidArgValue('headers', headers);
  return headers;
}

/** @param {any[]} list @param {Set<string>} unique */
const joinUnique = (list, unique) =>
  list.map((item, at) =>
    Array.isArray(item) && at % 2 && unique.has(`${list[at - 1]}`.toLowerCase()) ? item.join('; ') : item,
  );

/** Throws for a field that is not valid. @param {any} message @param {any[]} list @param {'Header' | 'Trailer'} kind */
function renderFields(message, list, kind) {
  const unique = message[UNIQUE];
  const rendered = render(unique ? joinUnique(list, unique) : list, message[RELAXED]);
  if (typeof rendered !== 'number') return rendered;
  const name = list[rendered];
  validateHeaderName(name, `${kind} name`);
  if ([list[rendered + 1]].flat().includes(undefined)) validateHeaderValue(name, undefined);
  throw httpError('INVALID_CHAR', `${kind.toLowerCase()} content ["${name}"]`);
}

/** @param {any} message @param {number} seen */
function connectionLines(message, seen) {
  if (seen & CONNECTION) {
    if (seen & CLOSE) message._last = true;
    return '';
  }
  if (message._removedConnection) {
    message._last = !message.shouldKeepAlive;
    return '';
  }
  if (!message.shouldKeepAlive || !(message.useChunkedEncodingByDefault || seen & LENGTH || message.agent)) {
    message._last = true;
    return 'Connection: close\r\n';
  }
  if (message.maxRequestsOnConnectionReached) return 'Connection: close\r\n';
  if (!message._keepAliveTimeout || seen & KEEP_ALIVE) return 'Connection: keep-alive\r\n';
  const { _keepAliveTimeout: timeout, _maxRequestsPerSocket: max } = message;
  if (timeout !== keepAlive.timeout || max !== keepAlive.max) {
    const terms = `timeout=${Math.floor(timeout / 1000)}${max > 0 ? `, max=${max}` : ''}`;
    keepAlive = { timeout, max, lines: `Connection: keep-alive\r\nKeep-Alive: ${terms}\r\n` };
  }
  return keepAlive.lines;
}

/** For a body whose framing the script left open. @param {any} message @param {number} seen */
function framingLine(message, seen) {
  if (!message._hasBody) {
    message.chunkedEncoding = false;
    return '';
  }
  if (message.useChunkedEncodingByDefault) {
    if (typeof message._contentLength === 'number' && !(seen & TRAILER) && !message._removedContLen)
      return `Content-Length: ${message._contentLength}\r\n`;
    if (!message._removedTE) {
      message.chunkedEncoding = true;
      return 'Transfer-Encoding: chunked\r\n';
    }
  }
  // Only the end of the connection can mark the end of this body.
  message._last = true;
  return '';
}

/** @param {any} message @param {string} startLine @param {any[]} list */
function storeHead(message, startLine, list) {
  const rendered = renderFields(message, list, 'Header');
  const seen = rendered[1];
  if (seen & PERSIST) message.shouldKeepAlive = true;
  if (seen & LENGTH) message._contentLength = rendered[2];
  if (seen & CHUNKED) message.chunkedEncoding = true;
  // Such a response has no last chunk, which a proxy might wait for, so the connection ends instead.
  if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304))
    message.chunkedEncoding = message.shouldKeepAlive = false;

  const date = message.sendDate && !(seen & DATE) ? currentDateLine() : '';
  const connection = connectionLines(message, seen);
  const framing = seen & (LENGTH | CODING) ? '' : framingLine(message, seen);
  if (seen & TRAILER && !message.chunkedEncoding) throw httpError('HTTP_TRAILER_INVALID');
  message._header = `${startLine}${rendered[0]}${date}${connection}${framing}\r\n`;
  message._headerSent = false;
  if (seen & native.FILE_NAME) message[SENT_ALONE] = true;
  if (seen & EXPECT) message._send('');
}

/** The head and this first data as one write, or nothing if they cannot be that. @param {any} message @param {any} data @param {unknown} encoding */
function beforeData(message, data, encoding) {
  const head = message._header;
  if (typeof data === 'string')
    return (!encoding || encoding === 'utf8' || encoding === 'latin1') && !message[SENT_ALONE]
      ? head + data
      : undefined;
  if (data.length > MAX_JOINED) return undefined;
  const joined = new Bytes(head.length + data.length);
  writeText(joined, LATIN1, 0, head.length, head);
  joined.set(data, head.length);
  return joined;
}

module.exports = { MAX_JOINED, SENT_ALONE, beforeData, listOf, renderFields, storeHead };
