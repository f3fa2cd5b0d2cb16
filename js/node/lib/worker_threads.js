// Node's worker_threads module.
const { markUncloneable } = require('native:clone');
const { id } = require('native:threads');
const { ports, untransferable } = require('../../webapi/clone/transfer.js');
const { defineLazily } = require('../../host/lazy.js');
const { thread } = require('../worker/thread.js');

const port = () => require('../worker/port.js');

/** @param {any} source */
function receiveMessageOnPort(source) {
  const handle =
    Object(source) === source && (ports.handleOf(source) ?? require('../worker/broadcast.js').handles.get(source));
  if (handle) return handle.receive();
  const { codedError } = require('../../format/errors.js');
  throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
}

module.exports = {
  isInternalThread: false,
  isMainThread: id === 0,
  threadId: id,
  threadName: thread.name,
  workerData: thread.workerData,
  resourceLimits: {},
  receiveMessageOnPort,
  markAsUncloneable: (/** @type {any} */ value) => void (Object(value) === value && markUncloneable(value)),
  markAsUntransferable: (/** @type {any} */ value) => void (Object(value) === value && untransferable.add(value)),
  isMarkedAsUntransferable: (/** @type {any} */ value) => untransferable.has(value),
  getEnvironmentData: (/** @type {unknown} */ key) => thread.environmentData.get(key),
  setEnvironmentData(/** @type {unknown} */ key, /** @type {unknown} */ value) {
    if (value === undefined) thread.environmentData.delete(key);
    else thread.environmentData.set(key, value);
  },
};

defineLazily(
  module.exports,
  {
    MessageChannel: () => port().MessageChannel,
    MessagePort: () => port().MessagePort,
    BroadcastChannel: () => require('../worker/broadcast.js').BroadcastChannel,
    Worker: () => require('../worker/worker.js').Worker,
    SHARE_ENV: () => require('../worker/options.js').SHARE_ENV,
    parentPort: () => (thread.handle ? port().portFor(thread.handle) : null),
  },
  true,
);
