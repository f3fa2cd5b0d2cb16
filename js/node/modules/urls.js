// Paths and file: URLs as the loaders need them, without the cost of a URL parser.

/** @param {string} path Absolute. */
const folderOf = (path) => path.slice(0, path.lastIndexOf('/')) || '/';

/**
 * The absolute path that `path` means in `folder`, with no dot segment and no slash at its end.
 * @param {string} folder Absolute, and already so.
 * @param {string} path
 */
function within(folder, path) {
  let result = path[0] === '/' || folder === '/' ? '' : folder;
  for (const step of path.split('/')) {
    if (step === '..') result = result.slice(0, result.lastIndexOf('/'));
    else if (step && step !== '.') result += `/${step}`;
  }
  return result || '/';
}

/** @param {string} character */
const escape = (character) => (character === '~' ? '%7E' : encodeURIComponent(character));

/** @param {string} path Absolute. */
const toUrl = (path) => `file://${path.replace(/[^\w!$&'()*+,./:;=@-]/gu, escape)}`;

/** @param {string} url */
const toPath = (url) => decodeURIComponent(url.replace(/^file:(?:\/\/(?:localhost)?)?|[?#].*/gs, ''));

module.exports = { folderOf, within, toUrl, toPath };
