// TypeScript and JSX files as a page's scripts. Their imports and exports stay as they are.
const { resolve } = require('../../modules/typescript/resolve.js');
const { transform } = require('../../modules/typescript/transform.js');
const { fileURLToPath } = require('../../webapi/url/file.js');
const { urlOfFile } = require('./address.js');

/** @param {string} source @param {string} url Of a file. @param {string} [name] Another that it is compiled under. */
function toJavaScript(source, url, name) {
  const result = transform(source, fileURLToPath(url));
  for (const alias of name ? [url, name] : [url]) require('native:source_maps').set(alias, result.mappings);
  return result;
}

/** @param {string} specifier @param {string} referrer The URL of a file. */
function locate(specifier, referrer) {
  const path = resolve(specifier, fileURLToPath(referrer));
  return path && urlOfFile(path);
}

module.exports = { locate, toJavaScript };
