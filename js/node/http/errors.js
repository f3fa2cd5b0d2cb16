// The errors of node:http, by Node's code less its ERR_.
const { codedError } = require('../../format/errors.js');

/** @satisfies {Record<string, [ErrorConstructor, string]>} */
const KINDS = {
  HTTP_BODY_NOT_ALLOWED: [Error, 'Adding content for this request method or response status is not allowed.'],
  HTTP_CONTENT_LENGTH_MISMATCH: [
    Error,
    "Response body's content-length of %s byte(s) does not match the content-length of %s byte(s) set in header",
  ],
  HTTP_HEADERS_SENT: [Error, 'Cannot %s headers after they are sent to the client'],
  HTTP_INVALID_HEADER_VALUE: [TypeError, 'Invalid value "%s" for header "%s"'],
  HTTP_INVALID_STATUS_CODE: [RangeError, 'Invalid status code: %s'],
  HTTP_REQUEST_TIMEOUT: [Error, 'Request timeout'],
  HTTP_SOCKET_ASSIGNED: [Error, 'ServerResponse has an already assigned socket'],
  HTTP_SOCKET_ENCODING: [Error, 'Changing the socket encoding is not allowed per RFC7230 Section 3.'],
  HTTP_TRAILER_INVALID: [Error, 'Trailers are invalid with this transfer encoding'],
  INVALID_CHAR: [TypeError, 'Invalid character in %s'],
  INVALID_HTTP_TOKEN: [TypeError, '%s must be a valid HTTP token ["%s"]'],
  INVALID_PROTOCOL: [TypeError, 'Protocol "%s" not supported. Expected "%s"'],
  UNESCAPED_CHARACTERS: [TypeError, '%s contains unescaped characters'],
};

/** @param {keyof typeof KINDS} kind @param {...unknown} details */
function httpError(kind, ...details) {
  const [Base, wording] = KINDS[kind];
  const message = wording.replace(/%s/g, () => String(details.shift()));
  return codedError(Base, `ERR_${kind}`, message);
}

/** @param {'aborted' | 'socket hang up'} message */
const resetError = (message) => Object.assign(new Error(message), { code: 'ECONNRESET' });

/** @param {HttpParser} parser One that has failed. @param {Uint8Array} [rawPacket] */
function parseError(parser, rawPacket) {
  const [code, reason] = parser.failure();
  const error = Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed: parser.offset(), code, reason });
  return Object.assign(error, { rawPacket });
}

module.exports = { httpError, parseError, resetError };
