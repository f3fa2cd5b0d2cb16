// Paths and file: URLs as the loaders need them, without the cost of a URL parser.
const { stepsOf } = require('native:path');

/**
 * The absolute path that `path` means in `folder`, with no dot segment and no slash at its end.
 * @param {string} folder Absolute.
 * @param {string} path
 */
const within = (folder, path) => `/${stepsOf(path[0] === '/' ? path : `${folder}/${path}`)}`;

/** @param {string} character */
const escape = (character) => (character === '~' ? '%7E' : encodeURIComponent(character));

/** @param {string} path Absolute. */
const toUrl = (path) => `file://${path.replace(/[^\w!$&'()*+,./:;=@-]/gu, escape)}`;

/** @param {string} url */
const toPath = (url) => decodeURIComponent(url.replace(/^file:(?:\/\/(?:localhost)?)?|[?#].*/gs, ''));

module.exports = { within, toUrl, toPath };
