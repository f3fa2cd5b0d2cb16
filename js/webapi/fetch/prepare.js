// The headers that a request goes out with.

const wrongLength = () =>
  require('./failure.js').refusal(
    'Request body length does not match content-length header',
    'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH',
    'RequestContentLengthMismatchError',
  );

/** What a referrer may tell of itself. @param {string} referrer @param {string} policy @param {string} url */
function referrerFor(referrer, policy, url) {
  const { URL } = require('../url/url.js');
  const [from, to] = [new URL(referrer), new URL(url)];
  const isLocal = from.origin === to.origin;
  const isDowngrade = from.protocol === 'https:' && to.protocol !== 'https:';
  if (!from.protocol.startsWith('http') || policy === 'no-referrer' || (policy === 'same-origin' && !isLocal))
    return '';
  if (isDowngrade && /^$|strict|downgrade/.test(policy)) return '';
  const isWhole = /unsafe|downgrade/.test(policy) || (isLocal && policy !== 'origin' && policy !== 'strict-origin');
  return isWhole ? from.origin + from.pathname + from.search : `${from.origin}/`;
}

/**
 * Adds what the options imply, and takes out what is the connection's business. Throws `fetch failed`.
 * @param {import('./request-state.js').RequestState} request
 */
function wireHeaders({ url, headers, body, settings: { cache, referrer, referrerPolicy = '' } }) {
  const { fields } = headers;
  if (cache === 'no-store' || cache === 'reload') {
    headers.suggest('pragma', 'no-cache');
    headers.suggest('cache-control', 'no-cache');
  } else if (cache === 'no-cache') {
    headers.suggest('cache-control', 'max-age=0');
  }
  if (referrer) headers.suggest('referer', referrerFor(referrer, referrerPolicy, url));
  if (!fields.size) return undefined;

  if (fields.has('transfer-encoding') || fields.has('upgrade')) {
    const name = fields.has('upgrade') ? 'upgrade' : 'transfer-encoding';
    throw require('./failure.js').refusal(`invalid ${name} header`, 'UND_ERR_INVALID_ARG', 'InvalidArgumentError');
  }
  if (fields.has('range')) headers.suggest('accept-encoding', 'identity');
  if (fields.has('host')) headers.delete('host');
  const length = headers.get('content-length');
  if (length !== null) {
    if (!body) headers.delete('content-length');
    else if (!/^\d+$/.test(length) || (body.bytes?.length ?? +length) !== +length) throw wrongLength();
  }
  return headers.raw();
}

module.exports = { wireHeaders, wrongLength };
