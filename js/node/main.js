// The entry of the node and node10 modes.
const { options } = require('native:host');
const { createLifecycle } = require('./process/entry.js');

require('./globals.js');
if (options.testGlobals) require('./test/globals.js');

module.exports = createLifecycle({
  main() {
    // A parent may wait for an answer from the channel, even if the script never looks at `process`.
    if (require('native:process').variable('NODE_CHANNEL_FD')) require('./lib/process.js');
    const starter = require('native:flags').words.length
      ? require('./process/flags.js')
      : require('./modules/entry.js');
    starter.runMain(options.file, options.source);
  },
});
