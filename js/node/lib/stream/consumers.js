// Node's `stream/consumers`: the whole of a stream or async iterable as one value.
const { Buffer } = require('../buffer.js');

/** @typedef {AsyncIterable<any>} Source */

/** @param {Source} source */
async function blob(source) {
  const chunks = [];
  for await (const chunk of source) chunks.push(chunk);
  return new (require('../../../webapi/blob/blob.js').Blob)(chunks);
}

/** @param {Source} source */
const arrayBuffer = async (source) => (await blob(source)).arrayBuffer();
/** @param {Source} source */
const buffer = async (source) => Buffer.from(await arrayBuffer(source));
/** @param {Source} source */
const bytes = async (source) => new Uint8Array(await arrayBuffer(source));

/** @param {Source} source */
async function text(source) {
  const decoder = new (require('../../../webapi/encoding/text.js').TextDecoder)();
  let all = '';
  for await (const chunk of source) all += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  return all + decoder.decode();
}

/** @param {Source} source */
const json = async (source) => JSON.parse(await text(source));

module.exports = { arrayBuffer, blob, buffer, bytes, json, text };
