// A file as a Blob, which holds the bytes that the file had when it was opened.
const { validateObject, validateString } = require('../../format/validate.js');
const { blobOver } = require('../../webapi/blob/blob.js');
const { syncForm } = require('./calls.js');

/** @param {unknown} path @param {any} [options] */
function openAsBlobSync(path, options = {}) {
  validateObject(options, 'options');
  const type = options.type || '';
  validateString(type, 'options.type');
  syncForm('stat')(path);
  return blobOver(new Uint8Array(syncForm('readFile')(path)), type);
}

/** @param {unknown} path @param {unknown} [options] */
const openAsBlob = (path, options) => Promise.resolve(openAsBlobSync(path, options));

module.exports = { openAsBlob, openAsBlobSync };
