// Node's `https`. A server loads nothing of the client, and a client nothing of the server.
const { defineLazily } = require('../../host/lazy.js');

const agents = () => require('../https/agent.js');

/** @param {any[]} args */
function request(...args) {
  const { ClientRequest, readArguments } = require('../http/request.js');
  const [options, callback] = readArguments(args);
  options._defaultAgent = agents().globalAgent;
  return new ClientRequest(options, callback);
}

module.exports = {
  /** @param {unknown} [options] @param {unknown} [listener] */
  createServer: (options, listener) => require('../https/server.js').Server(options, listener),
  request,
  /** @param {unknown[]} args */
  get: (...args) => request(...args).end(),
  get globalAgent() {
    return agents().globalAgent;
  },
  set globalAgent(agent) {
    agents().globalAgent = agent;
  },
};

defineLazily(module.exports, { Agent: () => agents().Agent, Server: () => require('../https/server.js').Server }, true);
