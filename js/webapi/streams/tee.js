// Splits a readable stream in two.
const { queueMicrotask } = require('native:host');
const { ONE, defer } = require('./common.js');
const { Lock } = require('./source.js');

/**
 * @param {import('./source.js').Source} source
 * @param {boolean} [copies] Whether each branch gets bytes of its own.
 * @returns {import('./source.js').Source[]} Not yet started.
 */
function tee(source, copies = source.holdsBytes) {
  const lock = new Lock(source);
  const cancelled = defer();
  /** @type {unknown[]} */
  const reasons = [];
  let cancels = 0;
  let reading = false;
  let readAgain = false;

  const settle = () => cancels < 2 && cancelled.resolve();

  /** @type {import('./source.js').Read} */
  const read = {
    // A microtask later, so that an error that follows at once reaches the branches first.
    chunk: (chunk) =>
      queueMicrotask(() => {
        readAgain = false;
        const copy = copies && !cancels && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk;
        branches[0].enqueue(chunk);
        branches[1].enqueue(copy);
        reading = false;
        if (readAgain) pull();
      }),
    close() {
      for (const branch of branches) {
        if (source.holdsBytes) branch.end();
        else branch.close();
      }
      settle();
    },
    error() {},
  };

  function pull() {
    readAgain = reading;
    if (reading) return;
    reading = true;
    lock.read(read);
  }

  /** @type {any[]} */
  const branches = [0, 1].map((index) => {
    /** @param {unknown} reason */
    function cancel(reason) {
      reasons[index] = reason;
      if (++cancels === 2) cancelled.resolve(source.cancel(reasons));
      return cancelled.promise;
    }
    return source.holdsBytes
      ? new (require('./byte-source.js').ByteSource)({ pull, cancel })
      : new (require('./value-source.js').ValueSource)({ pull, cancel }, { mark: 1, size: ONE });
  });

  lock.closed.promise.catch((error) => {
    for (const branch of branches) branch.fail(error);
    settle();
  });
  return branches;
}

module.exports = { tee };
