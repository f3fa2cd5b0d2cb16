// Where a worker's scripts are, and their text where it is needed at once.
const { platform } = require('../../webapi/fetch/platform.js');
const { URL } = require('../../webapi/url/url.js');
const { exception } = require('../exception.js');

/** @param {unknown} script */
function scriptUrl(script) {
  const url = URL.parse(script, platform.baseUrl());
  if (!url) throw exception('SyntaxError', `The URL '${script}' is invalid.`);
  return url.href;
}

/** @param {Uint8Array} bytes */
const textOf = (bytes) => new (require('../../webapi/encoding/text.js').TextDecoder)().decode(bytes);

/**
 * Nothing unless the URL names one of this thread's Blobs.
 * @param {string} url
 */
function blobText(url) {
  const blob = url.startsWith('blob:') && require('../../webapi/blob/urls.js').blobAt(url);
  return blob ? textOf(require('../../webapi/blob/blob.js').bytesOf(blob)) : undefined;
}

/** @param {string} url */
function download(url) {
  const request = new (require('../xhr.js').XMLHttpRequest)();
  request.open('GET', url, false);
  request.send();
  if (request.status < 200 || request.status > 299) throw new Error(`the server answered ${request.status}`);
  return request.responseText;
}

/**
 * For importScripts(), which blocks.
 * @param {string} url
 * @returns {string}
 */
function importedText(url) {
  const { isFile, readFile } = require('../page/resources.js');
  try {
    return isFile(url) ? readFile(url) : download(url);
  } catch (error) {
    throw exception('NetworkError', `The script at '${url}' failed to load: ${/** @type {Error} */ (error).message}`);
  }
}

module.exports = { blobText, importedText, scriptUrl };
