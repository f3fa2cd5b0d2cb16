// Answers for the URLs that need no network.
const { refusal } = require('./failure.js');

/** @typedef {{head: import('./response.js').Head, bytes: Uint8Array}} Answer */

/** @param {string} url @param {Uint8Array} bytes @param {string[]} rawHeaders @returns {Answer} */
const answer = (url, bytes, rawHeaders) => ({
  head: { status: 200, statusText: 'OK', url, redirected: false, rawHeaders },
  bytes,
});

/** @param {string} url */
function readDataUrl(url) {
  const invalid = () => refusal('failed to fetch the data URL', 'ERR_INVALID_URL');
  const comma = url.indexOf(',');
  if (comma < 0) throw invalid();
  const label = url.slice('data:'.length, comma).trim();
  const type = label.replace(/; *base64$/i, '');
  let bytes = require('native:url').unescape(url.slice(comma + 1));
  if (type !== label) {
    const { decode, encode } = require('../encoding/codec.js');
    try {
      bytes = encode(require('../encoding/base64.js').atob(decode(bytes, 'latin1')), 'latin1');
    } catch {
      throw invalid();
    }
  }
  const normal = require('./mime.js').normalMimeType(type.startsWith(';') ? `text/plain${type}` : type);
  return answer(url, bytes, ['content-type', normal || 'text/plain;charset=US-ASCII']);
}

/** @param {string} url @param {string} method @param {string | null} range */
function readBlobUrl(url, method, range) {
  const blob = require('../blob/urls.js').blobAt(url);
  if (!blob) throw refusal(`${url} names no Blob, or has been revoked`, 'ERR_INVALID_URL');
  if (method !== 'GET') throw refusal('invalid method', 'UND_ERR_INVALID_ARG');
  const whole = require('../blob/blob.js').bytesOf(blob);
  /** @param {Uint8Array} bytes @param {string[]} more */
  const reply = (bytes, ...more) =>
    answer(url, bytes, ['content-length', `${bytes.length}`, 'content-type', blob.type, ...more]);
  if (range === null) return reply(whole);

  const [, first, last] = /^bytes *= *(\d*) *- *(\d*)$/.exec(range) ?? [];
  const start = first ? +first : Math.max(0, whole.length - +last);
  const end = first && last ? Math.min(+last + 1, whole.length) : whole.length;
  if (!(start < end)) throw refusal(`the Blob has no range ${range}`, 'ERR_OUT_OF_RANGE');
  const part = reply(whole.subarray(start, end), 'content-range', `bytes ${start}-${end - 1}/${whole.length}`);
  Object.assign(part.head, { status: 206, statusText: 'Partial Content' });
  return part;
}

/**
 * Throws `fetch failed` if there is no answer.
 * @param {string} url Absolute, and neither http: nor https:.
 * @param {string} method
 * @param {import('./header-list.js').HeaderList} headers
 */
function answerLocally(url, method, headers) {
  [url] = url.split('#', 1);
  if (url.startsWith('data:')) return readDataUrl(url);
  if (url.startsWith('blob:')) return readBlobUrl(url, method, headers.get('range'));
  if (!url.startsWith('file:')) throw refusal('unknown scheme', 'ERR_INVALID_URL_SCHEME');
  const reason = `${url} is a local file, and only http:, https:, data: and blob: URLs are fetched`;
  const error = refusal(reason, 'ERR_INVALID_URL_SCHEME');
  // A page's relative URLs all end here, and its console shows no causes.
  if (require('./platform.js').platform.baseUrl() === undefined) throw error;
  throw new TypeError(`fetch failed: ${reason}. Serve it over HTTP, and give its whole URL.`, { cause: error.cause });
}

module.exports = { answerLocally };
