// The entry of the node and node10 modes.
const { options } = require('native:host');
const { variable } = require('native:process');
const { createLifecycle } = require('./process/entry.js');

require('./globals.js');
if (options.testGlobals) require('./test/globals.js');

/** A parent may wait for an answer from the channel, even if the script never looks at `process`. */
function connectToParent() {
  const fd = variable('NODE_CHANNEL_FD');
  if (!fd) return;
  const serialization = variable('NODE_CHANNEL_SERIALIZATION_MODE') ?? 'json';
  require('./child_process/channel.js').connect(require('./lib/process.js'), parseInt(fd), serialization);
  if (variable('NODE_UNIQUE_ID')) require('./lib/cluster.js');
}

module.exports = createLifecycle({
  main() {
    connectToParent();
    const hasOptions = require('native:flags').words.length || variable('NODE_OPTIONS');
    const starter = hasOptions ? require('./process/flags.js') : require('./modules/entry.js');
    starter.runMain(options.file, options.source);
  },
});
