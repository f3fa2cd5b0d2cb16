// Node's `net`.
const { defineLazily } = require('../../host/lazy.js');
const { validateBoolean, validateInt32 } = require('../../format/validate.js');
const { isIP, readArguments } = require('../net/addresses.js');

const defaults = () => require('../net/connect.js').defaults;

/** @param {unknown[]} args */
function connect(...args) {
  const [options, callback] = readArguments(args);
  const socket = require('../net/socket.js').Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  // Tracers that wrap connect() expect this one list, as Node passes it.
  return socket.connect([options, callback]);
}

module.exports = {
  connect,
  createConnection: connect,
  /** @param {unknown} [options] @param {unknown} [listener] */
  createServer: (options, listener) => require('../net/server.js').Server(options, listener),
  isIP,
  /** @param {unknown} input */
  isIPv4: (input) => isIP(input) === 4,
  /** @param {unknown} input */
  isIPv6: (input) => isIP(input) === 6,
  getDefaultAutoSelectFamily: () => defaults().autoSelectFamily,
  /** @param {boolean} value */
  setDefaultAutoSelectFamily(value) {
    validateBoolean(value, 'value');
    defaults().autoSelectFamily = value;
  },
  getDefaultAutoSelectFamilyAttemptTimeout: () => defaults().attemptTimeout,
  /** @param {number} value */
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    validateInt32(value, 'value', 1);
    defaults().attemptTimeout = Math.max(10, value);
  },
};

defineLazily(
  module.exports,
  {
    BlockList: () => require('../net/block-list.js').BlockList,
    SocketAddress: () => require('../net/socket-address.js').SocketAddress,
    Server: () => require('../net/server.js').Server,
    Socket: () => require('../net/socket.js').Socket,
    Stream: () => require('../net/socket.js').Socket,
  },
  true,
);
