// Where Node and a browser treat a WebSocket differently.
const { options } = require('native:host');
const { NETWORK, post } = require('native:schedule');
const { Event } = require('../events/event.js');

const scope = /** @type {any} */ (globalThis);

const node = {
  /** Runs what the script is to hear of. @param {() => void} news */
  deliver: (news) => news(),
  /** @returns {[string, string][]} */
  headers: () => [['User-Agent', 'node']],
  verifies: () => scope.process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0',
  /** @param {string} message @param {unknown} cause @returns {Event} */
  failure(message, cause) {
    const error = new TypeError(message, cause ? { cause } : undefined);
    return new (require('../events/kinds.js').ErrorEvent)('error', { error, message });
  },
  /** Whether the constructor takes `{protocols, headers}`. */
  takesOptions: true,
  /** Whether an open connection that ends with no Close frame fires 'error'. */
  reportsLoss: true,
};

/** @type {typeof node} */
const browser = {
  deliver: (news) => void post(NETWORK, news),
  headers: () => [
    ['User-Agent', scope.navigator.userAgent],
    ['Origin', scope.location?.origin ?? 'null'],
  ],
  verifies: () => true,
  failure: () => new Event('error'),
  takesOptions: false,
  reportsLoss: false,
};

module.exports = { platform: options.mode === 'browser' ? browser : node };
