// What the host calls in the life of a Node thread.
const { emit, finish, state, uncaught, writeFailed } = require('./lifecycle.js');

/**
 * What an entry module exports, for the main thread or a worker.
 * @param {object} thread
 * @param {() => void} thread.main Starts the program.
 * @param {(error: unknown) => void} [thread.report] Told of the error that ends the thread; by default, prints it.
 * @returns {Lifecycle}
 */
function createLifecycle({ main, report = state.report }) {
  state.report = report;
  require('../../format/console/hooks.js').hooks.failed = writeFailed;
  return {
    main,
    uncaught,
    rejections: () => require('./rejections.js').judge(),
    idle: () => void emit('beforeExit', state.exitCode ?? 0),
    finish,
  };
}

module.exports = { createLifecycle };
