// libcurl splits URLs and resolves references. This puts them in a form that it accepts, under the scheme "http".
// A `head` is what stands between the scheme and the query, and a `tail` is the rest.
const { escape, parse, CONTROL } = require('native:url');

// The standard allows more in an authority than libcurl does, so the rest travels as "~" and two hex digits.
const REFUSED = /[^\w.:[\]-]/g;
/** Stands for nothing. Before a host, it lets one be empty, and keeps one from being read as an IPv4 address. */
const BLANK = '~~';

/** @param {string} text */
const mask = (text) => text && escape(text, CONTROL).replace(REFUSED, (mark) => `~${mark.charCodeAt(0).toString(16)}`);

/** @param {string} text */
const unmask = (text = '') =>
  text.includes('~')
    ? text.replace(/~(~|..)/g, (_, code) => (code === '~' ? '' : decodeURIComponent(`%${code}`)))
    : text;

/**
 * Escapes are escaped again, since libcurl 8 changes their case.
 * @param {string} text
 */
const printable = (text) => escape(text.replaceAll('%', '%25'), CONTROL).replaceAll(' ', '%20');
/** @param {string | undefined} text */
const restore = (text) => text?.replaceAll('%25', '%');

/**
 * libcurl does not tell an empty query or fragment from none.
 * @param {(string | undefined)[]} parts
 * @param {string} tail
 */
const afterAuthority = (parts, tail) => ({
  path: restore(parts[4]) ?? '/',
  query: restore(parts[5]) ?? (tail[0] === '?' ? '' : null),
  fragment: restore(parts[6]) ?? (tail.includes('#') ? '' : null),
});

/**
 * @param {string} head From the authority on.
 * @param {string} tail
 * @param {boolean} special Whether the host is a domain or an address, and not just text.
 */
function split(head, tail, special) {
  const end = `${head}/`.indexOf('/');
  const start = head.lastIndexOf('@', end) + 1;
  const credentials = start ? `${mask(head.slice(0, start - 1))}@` : '';
  const blank = special || head[start] === '[' ? '' : BLANK;
  const parts = parse(
    `http://${credentials}${blank}${mask(head.slice(start, end))}${printable(head.slice(end) + tail)}`,
  );
  if (!parts) return undefined;
  const { path, query, fragment } = afterAuthority(parts, tail);
  const [username, password, host, port = ''] = parts;
  return { username: unmask(username), password: unmask(password), host: unmask(host), port, path, query, fragment };
}

/**
 * @param {string} path The base's.
 * @param {string} head With no authority.
 * @param {string} tail
 */
function resolve(path, head, tail) {
  // The dots keep the start from being read as a scheme or a host, and keep libcurl 7 from its short cut for a
  // leading "../", which loses the slash of "../?query".
  const parts = parse(`http://base${printable(path)}`, printable(`${head[0] === '/' ? '/.' : '././'}${head}${tail}`));
  return parts && afterAuthority(parts, tail);
}

module.exports = { resolve, split };
