// The globals of every mode.
const { queueMicrotask } = require('native:host');
const { defineLazily } = require('./lazy.js');

require('./stack/install.js');

Object.assign(globalThis, { queueMicrotask });
defineLazily(globalThis, {
  console: () => require('./console.js').console,
});
