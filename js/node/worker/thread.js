// What worker_threads knows of this thread. A worker's entry fills it in.

// A port that arrives from another thread must be Node's kind.
require('../../webapi/clone/transfer.js').ports.load = () => require('./port.js');

const thread = {
  /** @type {PortHandle | undefined} */
  handle: undefined,
  /** @type {unknown} */
  workerData: null,
  name: '',
  /** @type {Map<unknown, unknown>} */
  environmentData: new Map(),
};

module.exports = { thread };
