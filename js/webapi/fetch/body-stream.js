// Bodies as streams: reading one from the network, gathering one, and sending one.
const { inContext } = require('native:schedule');
const { concatBytes } = require('../blob/blob.js');
const { encode, viewBytes } = require('../encoding/codec.js');
const { ByteSource } = require('../streams/byte-source.js');
const { byteReader, streamOfBytes } = require('../streams/bytes.js');
const { sourceOf, streamOf } = require('../streams/readable.js');

/** @typedef {import('native:fetch').Exchange} Exchange */

/** @param {unknown} stream */
const inside = (stream) => /** @type {import('../streams/source.js').Source} */ (sourceOf(stream));

/** @param {unknown} stream */
const isDisturbed = (stream) => inside(stream).disturbed;

/** Leaves a stream as if it had been read to its end. @param {unknown} stream */
function spend(stream) {
  byteReader(inside(stream));
  inside(stream).cancel(undefined);
}

/** @param {unknown} stream */
const split = (stream) => require('../streams/tee.js').tee(inside(stream), true).map(streamOf);

/** @param {Exchange} exchange */
function streamFromNetwork(exchange) {
  /** @type {InstanceType<typeof ByteSource>} */
  const source = new ByteSource({
    pull: () =>
      new Promise((resolve, reject) =>
        exchange.read(
          inContext((chunk) => resolve(chunk ? source.enqueue(chunk) : source.end())),
          reject,
        ),
      ),
    cancel: (reason) => void exchange.abort(reason),
  });
  exchange.onabort = (reason) => source.fail(reason);
  return streamOf(source);
}

/** @param {import('./body.js').Body} body */
function streamFor({ taken, exchange, bytes }) {
  if (exchange && !taken) return streamFromNetwork(exchange);
  const stream = streamOfBytes(bytes ?? new Uint8Array(0));
  if (taken) spend(stream);
  return stream;
}

/** A script's stream or async iterable, as a body's stream. @param {any} value */
function adopt(value) {
  const source = sourceOf(value);
  if (source?.lock || source?.disturbed) throw new TypeError('Response body object should not be disturbed or locked');
  /** @param {unknown} chunk */
  const convert = (chunk) => (typeof chunk === 'string' ? encode(chunk) : (viewBytes(chunk) ?? chunk));
  return source ? value : streamOf(require('../streams/iterate.js').sourceFrom(value, convert));
}

/** @param {unknown} stream */
async function gather(stream) {
  const next = byteReader(inside(stream));
  const chunks = [];
  for (let size = 0, chunk; (chunk = await next());) {
    chunks.push(chunk);
    if ((size += chunk.length) <= require('native:fetch').BUFFER_LIMIT) continue;
    const error = require('./failure.js').tooLarge();
    await inside(stream).cancel(error);
    throw error;
  }
  return concatBytes(chunks);
}

/**
 * Sends a stream as fast as the peer takes it, and returns a function that gives up.
 * @param {Exchange} exchange
 * @param {unknown} stream
 * @param {number} length What its Content-Length says, or NaN.
 */
function upload(exchange, stream, length) {
  const { fetchFailed } = require('./failure.js');
  const next = byteReader(inside(stream));
  /** @param {unknown} reason */
  const giveUp = (reason) =>
    void inside(stream)
      .cancel(reason)
      .catch(() => {});
  (async () => {
    for (let sent = 0; ;) {
      const chunk = await next();
      if (chunk?.length === 0) continue;
      if (chunk ? (sent += chunk.length) > length : sent < length) throw require('./prepare.js').wrongLength().cause;
      const more = await new Promise((resolve) => (exchange.write(chunk, resolve) && chunk) || resolve(false));
      if (!more) return giveUp(undefined);
    }
  })().catch((error) => {
    exchange.abort(fetchFailed(error));
    giveUp(error);
  });
  return giveUp;
}

module.exports = { adopt, gather, isDisturbed, spend, split, streamFor, upload };
