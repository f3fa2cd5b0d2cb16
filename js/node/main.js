// The entry of the node and node10 modes.
const { options, readText, sizeOf } = require('native:host');
const { variable } = require('native:process');
const { createLifecycle } = require('./process/entry.js');

/** A file of tests has one of these, and is smaller than this. */
const TEST_WORDS = ['describe', 'test', 'it(', 'it.', 'suite', 'jest', 'expect('];
const MAX_TEST_FILE = 1 << 21; // `**` would page in 230 kB of libm at every start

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

/** A file for Jest, Vitest or Mocha gets its runner. @param {string} file @param {() => void} run */
function launch(file, run) {
  const text = sizeOf(file) < MAX_TEST_FILE ? readText(file) : '';
  const mayHaveTests = TEST_WORDS.some((word) => text.includes(word));
  if (!mayHaveTests || !require('./test/detect.js').runIfTests(file, text, run)) run();
}

module.exports = createLifecycle({
  main() {
    connectToParent();
    const hasOptions = require('native:flags').words.length || variable('NODE_OPTIONS');
    const starter = hasOptions ? require('./process/flags.js') : require('./modules/entry.js');
    starter.runMain(options.file, options.source, launch);
  },
});
