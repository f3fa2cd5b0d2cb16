// The global console, with what Node adds to it.
const { console, hooks } = require('../../format/console/global.js');
const { defineLazily } = require('../../host/lazy.js');

hooks.warn = (message) => require('./process.js').emitWarning(message);
defineLazily(console, { Console: () => require('../console/class.js').Console }, true);

// Loggers and test tools read and replace these.
for (const [name, fd] of Object.entries({ stdout: 1, stderr: 2 })) {
  const standard = () => require('./process.js')[name];
  Object.defineProperty(console, `_${name}`, {
    get: () => hooks.streams[fd] ?? standard(),
    set(value) {
      standard(); // opening it later would take the console back
      Object.defineProperty(hooks.streams, fd, { value, configurable: true });
    },
    configurable: true,
  });
}

module.exports = console;
