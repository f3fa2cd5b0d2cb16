// What worker_threads knows of this thread. A worker's entry fills it in.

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
