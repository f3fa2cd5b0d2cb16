// The entry of a worker in the node and node10 modes.
const host = require('native:host');
const { defineLazily } = require('../../host/lazy.js');
const { enter } = require('../../webapi/messaging/thread.js');
const { createLifecycle } = require('../process/entry.js');
const { thread } = require('./thread.js');

require('../globals.js');

// What a worker writes goes to its parent.
Object.assign(host, { isTerminal: () => false });

/** @param {string} name */
const refused = (name) =>
  Object.assign(
    () => {
      const { codedError } = require('../../format/errors.js');
      throw codedError(TypeError, 'ERR_WORKER_UNSUPPORTED_OPERATION', `process.${name}() is not supported in workers`);
    },
    { disabled: true },
  );

/** @param {any} setup */
function adaptProcess({ argv, execArgv, env, stdin }) {
  const process = require('../lib/process.js');
  const { umask } = process;
  Object.assign(process, {
    execArgv,
    abort: refused('abort'),
    chdir: refused('chdir'),
    umask: (/** @type {unknown} */ mask) => (mask === undefined ? umask() : refused('umask')()),
  });
  for (const name of ['setuid', 'seteuid', 'setgid', 'setegid', 'setgroups', 'initgroups'])
    process[name] = refused(name);
  const makers = {
    argv: () => [process.execPath, host.options.file, ...argv],
    env: () => require('../process/env.js').replaceEnv(env),
    stdin: () => require('./stdio.js').readerOf(stdin),
  };
  defineLazily(process, makers, true);
}

function main() {
  const { handle, setup } = enter();
  handle.hold();
  const { workerData, name, environmentData, source, url } = setup;
  Object.assign(thread, { handle, workerData, name, environmentData });
  adaptProcess(setup);
  if (url) require('../modules/esm.js').runMain(url, source);
  else require('../modules/entry.js').runMain(host.options.file, source);
}

module.exports = createLifecycle({ main, report: (error) => require('./failure.js').sendFailure(error) });
