// The entry of the node and node10 modes.
const { options } = require('native:host');
const { createLifecycle } = require('./process/entry.js');

require('./globals.js');
if (options.testGlobals) require('./test/globals.js');

module.exports = createLifecycle({
  main: () => require('./modules/entry.js').runMain(options.file, options.source),
});
