// What starting a worker is in Node and in a page.
const { pair } = require('native:ports');
const threads = require('native:threads');

/**
 * @param {object} worker
 * @param {string} worker.entry The built-in module that leads the thread.
 * @param {string} worker.file
 * @param {boolean} worker.rests
 * @param {unknown} worker.setup The first message, which the entry gets from `enter`.
 * @param {object[]} [worker.transfer]
 */
function launch({ entry, file, rests, setup, transfer }) {
  const [handle, far] = pair();
  handle.post(setup, transfer);
  const thread = threads.start(handle, far, entry, file, rests);
  if (typeof thread !== 'number') {
    handle.hold();
    return { handle, thread };
  }
  const { codedError, describeErrno } = require('../../format/errors.js');
  const reason =
    thread === threads.TOO_MANY
      ? `${threads.MAX_WORKERS} workers are running already`
      : describeErrno(thread).join(': ');
  throw codedError(Error, 'ERR_WORKER_INIT_FAILED', `Worker initialization failure: ${reason}`);
}

/** On the new thread: its end of the channel, and the parent's `setup`. */
function enter() {
  const handle = threads.takeOwnPort();
  return { handle, setup: handle.receive()?.message };
}

module.exports = { launch, enter };
