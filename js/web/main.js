// The entry of browser mode.
const host = require('native:host');
const { EventTarget } = require('../shared/events/target.js');
const { openScope } = require('./scope/scope.js');

/** @type {Side} */
const side = {
  ...openScope(class Window extends EventTarget {}),
  main() {
    const { file, source = host.readText(file) } = host.options;
    host.evaluate(source, file);
  },
};

module.exports = side;
