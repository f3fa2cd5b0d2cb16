// https.Server: a tls.Server that serves HTTP.
const { validateObject } = require('../../format/validate.js');
const { connectionListener, serverMethods, setUp } = require('../http/server.js');
const { inherit } = require('../stream/inherit.js');
const tls = require('../tls/server.js');

/** @this {any} @param {any} [options] @param {any} [listener] @returns {any} */
function Server(options, listener) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [options, listener]);
  if (typeof options === 'function') [options, listener] = [undefined, options];
  options ??= {};
  validateObject(options, 'options');
  const server = /** @type {any} */ (this);
  const usual = { noDelay: true, ALPNProtocols: options.ALPNCallback ? undefined : ['http/1.1'] };
  tls.Server.call(server, { ...usual, ...options }, connectionListener);
  if (listener) server.on('request', listener);
  server.on('tlsClientError', (/** @type {Error} */ error, /** @type {any} */ socket) => {
    if (!server.emit('clientError', error, socket)) socket.destroy(error);
  });
  setUp(server, options);
}
inherit(Server, tls.Server, serverMethods);

module.exports = { Server };
