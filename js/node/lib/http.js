// Node's `http`. A server loads nothing of the client, and a client nothing of the server.
const { defineLazily } = require('../../host/lazy.js');
const { validateInteger } = require('../../format/validate.js');

const agents = () => require('../http/agent.js');
const headers = () => require('../http/headers.js');
const servers = () => require('../http/server.js');
const globals = /** @type {any} */ (globalThis);

/** @param {unknown[]} args */
const request = (...args) => new (require('../http/request.js').ClientRequest)(...args);

module.exports = {
  /** @param {unknown} [options] @param {unknown} [listener] */
  createServer: (options, listener) => servers().Server(options, listener),
  request,
  /** @param {unknown[]} args */
  get: (...args) => request(...args).end(),
  /** @param {unknown} name @param {string} [label] */
  validateHeaderName: (name, label) => headers().validateHeaderName(name, label),
  /** @param {unknown} name @param {unknown} value */
  validateHeaderValue: (name, value) => headers().validateHeaderValue(name, value),
  /** No parser is ever kept idle, so any limit is met. @param {unknown} max */
  setMaxIdleHTTPParsers: (max) => validateInteger(max, 'max', 1),
  get maxHeaderSize() {
    return require('../http/settings.js').MAX_HEADER_SIZE;
  },
  get globalAgent() {
    return agents().globalAgent;
  },
  set globalAgent(agent) {
    agents().globalAgent = agent;
  },
};

defineLazily(
  module.exports,
  {
    _connectionListener: () => servers().connectionListener,
    METHODS: () => require('../http/names.js').METHODS,
    STATUS_CODES: () => require('../http/names.js').STATUS_CODES,
    Agent: () => agents().Agent,
    ClientRequest: () => require('../http/request.js').ClientRequest,
    IncomingMessage: () => require('../http/incoming.js').IncomingMessage,
    OutgoingMessage: () => require('../http/outgoing.js').OutgoingMessage,
    Server: () => servers().Server,
    ServerResponse: () => require('../http/response.js').ServerResponse,
    CloseEvent: () => globals.CloseEvent,
    MessageEvent: () => globals.MessageEvent,
    WebSocket: () => globals.WebSocket,
  },
  true,
);
