// The entry of the node and node10 modes.
const { options } = require('native:host');
const { createSide } = require('./process/life.js');

require('./globals.js');
if (options.testGlobals) require('./test/globals.js');

module.exports = createSide({
  main: () => require('./modules/entry.js').runMain(options.file, options.source),
});
