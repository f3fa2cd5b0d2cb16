// Node's `_http_agent`, an old name for a part of `http`.
const { Agent, globalAgent } = require('../http/agent.js');

module.exports = { Agent, globalAgent };
