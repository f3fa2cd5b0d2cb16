// Between streams and bytes in memory.
const { ByteSource } = require('./byte-source.js');
const { streamOf } = require('./readable.js');
const { Lock } = require('./source.js');

const CHUNK_SIZE = 1 << 20;

/** A byte stream of copies. @param {Uint8Array} bytes */
function streamOfBytes(bytes) {
  let offset = 0;
  /** @type {ByteSource} */
  const source = new ByteSource({
    pull() {
      if (offset < bytes.length) source.enqueue(bytes.slice(offset, (offset += CHUNK_SIZE)));
      if (offset >= bytes.length) source.end();
    },
  });
  return streamOf(source);
}

/**
 * Locks a stream for good, and returns a function that promises its next chunk, or nothing at its end.
 * @param {import('./source.js').Source} source
 */
function byteReader(source) {
  const lock = new Lock(source);
  /** @returns {Promise<Uint8Array | undefined>} */
  return () =>
    new Promise((resolve, error) =>
      lock.read({
        chunk: (chunk) =>
          chunk instanceof Uint8Array ? resolve(chunk) : error(new TypeError('Received non-Uint8Array chunk')),
        close: resolve,
        error,
      }),
    );
}

module.exports = { byteReader, streamOfBytes };
