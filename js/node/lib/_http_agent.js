// Node's `_http_agent`, an old name for a part of `http`.
module.exports = require('../http/agent.js');
