// How fetching fails: a TypeError whose `cause` has the code that Node's has.
const errors = require('../../format/errors.js');

/** @param {string} message @param {string} code @param {string} [name] */
function causeOf(message, code, name) {
  const cause = new Error(message);
  if (name) {
    cause.stack = cause.stack?.replace(/^Error/, name);
    cause.name = name;
  }
  return Object.assign(cause, { code });
}

/** @param {unknown} cause */
const fetchFailed = (cause) => new TypeError('fetch failed', { cause });

/** @param {string} message @param {string} code @param {string} [name] */
const refusal = (message, code, name) => fetchFailed(causeOf(message, code, name));

const tooLarge = () =>
  errors.codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', 'The body is 1 GiB or more. Read it as a stream instead.');

/** OpenSSL's wording for each. @type {[RegExp, string][]} */
const CERTIFICATE_FAULTS = [
  [/in certificate chain/, 'SELF_SIGNED_CERT_IN_CHAIN'],
  [/self.signed/, 'DEPTH_ZERO_SELF_SIGNED_CERT'],
  [/has expired/, 'CERT_HAS_EXPIRED'],
  [/not yet valid/, 'CERT_NOT_YET_VALID'],
  [/subject name/, 'ERR_TLS_CERT_ALTNAME_INVALID'],
  [/./, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'],
];

/** By the client's errno: the cause's code, its name, and Node's message. @type {Record<string, string[]>} */
const FAULTS = {
  EBADMSG: ['HPE_INVALID_CONSTANT', 'HTTPParserError'],
  ECONNABORTED: ['UND_ERR_SOCKET', 'SocketError', 'other side closed'],
  EILSEQ: ['Z_DATA_ERROR'],
  EINVAL: ['ERR_INVALID_URL'],
  ELIBACC: ['ERR_DLOPEN_FAILED', '', 'fetch needs libcurl.so.4, which could not be loaded'],
  ELOOP: ['ERR_TOO_MANY_REDIRECTS', '', 'redirect count exceeded'],
  EMSGSIZE: ['UND_ERR_HEADERS_OVERFLOW', 'HeadersOverflowError'],
  EPROTO: ['ERR_SSL_HANDSHAKE_FAILURE'],
  EPROTONOSUPPORT: ['ERR_INVALID_URL_SCHEME', '', 'URL scheme must be a HTTP(S) scheme'],
  EREMCHG: ['ERR_UNEXPECTED_REDIRECT'],
  ESPIPE: ['ERR_UNEXPECTED_REDIRECT'],
  ETIMEDOUT: ['UND_ERR_CONNECT_TIMEOUT', 'ConnectTimeoutError'],
};

/** @param {number} errno @param {string} reason @param {string} url @param {boolean} answered */
function causeFor(errno, reason, url, answered) {
  const [code] = errors.describeErrno(errno);
  if (FAULTS[code]) return causeOf(FAULTS[code][2] ?? reason, FAULTS[code][0], FAULTS[code][1]);
  if (code === 'ETIME') {
    const part = answered ? 'Body' : 'Headers';
    return causeOf(`${part} Timeout Error`, `UND_ERR_${part.toUpperCase()}_TIMEOUT`, `${part}TimeoutError`);
  }
  if (code === 'EKEYREJECTED')
    return causeOf(reason, CERTIFICATE_FAULTS.find(([text]) => text.test(reason))?.[1] ?? code);
  if (code === 'ENXIO') {
    const hostname = /: (\S+)$/.exec(reason)?.[1] ?? require('native:url').parse(url)?.host;
    const cause = causeOf(`getaddrinfo ENOTFOUND ${hostname}`, 'ENOTFOUND');
    return Object.assign(cause, { errno: -3008, syscall: 'getaddrinfo', hostname });
  }
  const [, address, port] = /connect to (\S+) port (\d+)/.exec(reason) ?? [];
  if (address) return errors.errnoError(errno, 'connect', address, Number(port));
  return code === 'ECONNRESET' ? errors.errnoError(errno, 'read') : Object.assign(causeOf(reason, code), { errno });
}

/**
 * For exchange.c.
 * @param {number} errno
 * @param {string} reason
 * @param {string} url
 * @param {boolean} answered Whether the response had begun.
 */
function networkFailure(errno, reason, url, answered) {
  if (errors.describeErrno(errno)[0] === 'EFBIG') return tooLarge();
  const cause = causeFor(errno, reason, url, answered);
  return answered ? new TypeError('terminated', { cause }) : fetchFailed(cause);
}

module.exports = { fetchFailed, networkFailure, refusal, tooLarge };
