// Hosts. libcurl parses addresses and international names; a plain ASCII name needs no parsing.
const native = require('native:url');

const PLAIN_NAME = /^(?:[a-z\d-]+\.)*[a-z][a-z\d-]*$/;
const BYTE = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const DOTTED_QUAD = new RegExp(`^${BYTE}(?:\\.${BYTE}){3}$`);
const ENDS_IN_NUMBER = /(?:^|\.)(?:\d+|0x[\da-f]*)\.?$/;
const NOT_IN_HOST = /[\0 #/:<>?@[\\\]^|]/;
const NOT_IN_DOMAIN = /[^!-~\x80-\uffff]|[#%/:<>?@[\\\]^|]/;
const NOT_ASCII = /[^\0-~]/;

/** @param {string} host */
const asciiHost = (host) => native.asciiHost(`http://${host}/`);

/**
 * libcurl keeps a valid address much as it was typed, so this writes its one standard form.
 * @param {string} address
 */
function normalIPv6(address) {
  const [head, tail] = address
    .replace(/(\d+)\.(\d+)\.(\d+)\.(\d+)$/, (_, a, b, c, d) =>
      [a * 256 + +b, c * 256 + +d].map((piece) => piece.toString(16)).join(':'),
    )
    .split('::')
    .map((half) => (half ? half.split(':').map((piece) => parseInt(piece, 16).toString(16)) : []));
  const pieces = tail ? [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail] : head;
  const text = `:${pieces.join(':')}:`;
  const zeros = (text.match(/:0(?::0)+:/g) ?? []).reduce((best, run) => (run.length > best.length ? run : best), '');
  return (zeros ? text.replace(zeros, '::') : text).replace(/^:(?!:)|(?<!:):$/g, '');
}

/** @param {string} host */
function parseIPv4(host) {
  if (DOTTED_QUAD.test(host)) return host;
  // libcurl takes what is no address for a name.
  const address = asciiHost(host.replace(/\.$/, '').replace(/\b0x\b/g, '0'));
  return address && DOTTED_QUAD.test(address) ? address : undefined;
}

/** @param {string} text */
function parseDomain(text) {
  /** @type {string | undefined} */
  let domain = require('./percent.js').percentDecode(text);
  if (NOT_IN_DOMAIN.test(domain)) return undefined;
  if (NOT_ASCII.test(domain)) domain = asciiHost(domain);
  if (!domain || NOT_IN_DOMAIN.test(domain) || NOT_ASCII.test(domain)) return undefined;
  domain = domain.toLowerCase();
  return ENDS_IN_NUMBER.test(domain) ? parseIPv4(domain) : domain;
}

/**
 * @param {string} text Not empty.
 * @param {boolean} special Whether the scheme's hosts are domains, and not just text.
 * @returns {string | undefined} Nothing if it is invalid.
 */
function parseHost(text, special) {
  if (PLAIN_NAME.test(text)) return text;
  if (text[0] === '[')
    return /^\[[\da-f:.]+\]$/i.test(text) && asciiHost(text) ? `[${normalIPv6(text.slice(1, -1))}]` : undefined;
  if (special) return parseDomain(text);
  return NOT_IN_HOST.test(text) ? undefined : native.escape(text, native.CONTROL);
}

module.exports = { parseHost };
