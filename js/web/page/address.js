// Where the page is, and where in it a script stands.
const { options } = require('native:host');

const ORIGIN = 'file://';
/** Past this, a script on a long line is given no column. */
const MAX_INDENT = 1000;

/** Whether `--html` names a file, and is not the markup itself. */
const htmlIsFile = () => !!options.html && !options.html.includes('<');

/** What stacks call the page. */
const markupFile = () => (options.html === undefined ? options.file : htmlIsFile() ? options.html : '[html]');

/** @param {string} path @returns {string} */
function urlOfFile(path) {
  const absolute = path.startsWith('/')
    ? path
    : `${require('native:window').workingFolder().replace(/\/$/, '')}/${path}`;
  return require('../../webapi/url/file.js').fileURLOf(absolute).href;
}

/** @type {string | undefined} */
let url;
const pageUrl = () => (url ??= urlOfFile(htmlIsFile() ? markupFile() : options.file));

/** @param {string} text @param {string} [base] @returns {string | undefined} */
const resolveUrl = (text, base = pageUrl()) => require('../../webapi/url/url.js').URL.parse(text, base)?.href;

/**
 * The engine counts lines from the start of what it is given, so a script is padded to its place.
 * @param {string} source
 * @param {{line: number, column: number}} place
 */
const placed = (source, { line, column }) =>
  '\n'.repeat(line - 1) + ' '.repeat(column <= MAX_INDENT ? column - 1 : 0) + source;

module.exports = { ORIGIN, htmlIsFile, markupFile, urlOfFile, pageUrl, resolveUrl, placed };
