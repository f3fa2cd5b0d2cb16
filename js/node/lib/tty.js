// node:tty
const host = require('native:host');
const { defineLazily } = require('../../host/lazy.js');

/** @param {number} fd */
const isatty = (fd) => fd === (fd | 0) && fd >= 0 && host.isTerminal(fd);

module.exports = { isatty };
defineLazily(
  module.exports,
  {
    ReadStream: () => require('../process/terminal.js').ReadStream,
    WriteStream: () => require('../process/terminal.js').WriteStream,
  },
  true,
);
