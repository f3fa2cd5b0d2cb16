// The diagnostics channels on which node:http publishes.
const { channel } = require('../lib/diagnostics_channel.js');

module.exports = {
  clientCreated: channel('http.client.request.created'),
  clientStart: channel('http.client.request.start'),
  clientError: channel('http.client.request.error'),
  clientResponse: channel('http.client.response.finish'),
  serverRequest: channel('http.server.request.start'),
  serverCreated: channel('http.server.response.created'),
  serverFinish: channel('http.server.response.finish'),
};
