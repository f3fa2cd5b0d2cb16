// The global console, with what Node adds to it.
const { console, hooks } = require('../../shared/console.js');
const { defineLazily } = require('../../shared/lazy.js');

hooks.warn = (message) => require('./process.js').emitWarning(message);
defineLazily(console, { Console: () => require('../console/class.js').Console }, true);

module.exports = console;
