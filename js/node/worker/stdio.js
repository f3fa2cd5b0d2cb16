// A worker's standard streams, where its parent asks for them.
const { Readable, Writable } = /** @type {any} */ (require('../lib/stream.js'));

/**
 * worker.stdin, which writes to a port. Null ends it.
 * @param {any} port
 */
function writerTo(port) {
  /** @param {unknown} chunk @param {() => void} done */
  const send = (chunk, done) => {
    port.postMessage(chunk);
    done();
  };
  return new Writable({
    write: (/** @type {Uint8Array} */ chunk, /** @type {string} */ _, /** @type {() => void} */ done) =>
      send(chunk, done),
    final: (/** @type {() => void} */ done) => send(null, done),
  });
}

/**
 * The worker's process.stdin. It keeps the worker alive only once it is read.
 * @param {any} [port]
 */
function readerOf(port) {
  /** @param {Uint8Array | null} chunk */
  const take = (chunk) => {
    stream.push(chunk);
    if (!chunk) port?.close();
  };
  const stream = new Readable({ read: () => (port ? port.on('message', take) : take(null)) });
  return stream;
}

/** worker.stdout or worker.stderr, which the parent pushes to. */
const newOutput = () => new Readable({ read() {} });

module.exports = { newOutput, readerOf, writerTo };
