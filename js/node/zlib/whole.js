// A whole buffer in one turn of a codec, as the callback and Sync functions take it.
const { codedError, invalidArgType } = require('../../format/errors.js');
const { codecError, trailingJunk } = require('../../webapi/compression/failures.js');
const { Bytes } = require('../buffer/class.js');
const { Buffer } = require('../lib/buffer.js');
const { viewOf } = require('./options.js');

/** @typedef {import('./options.js').Settings} Settings */

/** One byte more must still fit in an ArrayBuffer. */
const MAX_OUTPUT = 2 ** 31 - 2;

/** @param {unknown} input @returns {Uint8Array} */
function inputOf(input) {
  const bytes = typeof input === 'string' ? Buffer.from(input) : viewOf(input);
  if (bytes) return bytes;
  throw invalidArgType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], input);
}

/** One more than is allowed, by which too much is known. @param {Settings} settings */
const limitOf = (settings) => Math.min(Math.floor(settings.maxOutputLength), MAX_OUTPUT) + 1;

/** Returns the output, or throws. @param {Settings} settings @param {CodecOutcome} outcome */
function outputOf(settings, [output, left, , , failure]) {
  const max = limitOf(settings) - 1;
  if (output.byteLength > max)
    throw codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', `Cannot create a Buffer larger than ${max} bytes`);
  if (failure) throw codecError(settings.kind, failure);
  if (left && settings.strict) throw trailingJunk();
  return new Bytes(output);
}

module.exports = { inputOf, limitOf, outputOf };
