// Node's `tls`. OpenSSL is opened when the first context is made.
const { defineLazily } = require('../../host/lazy.js');
const { defaults } = require('../tls/defaults.js');

const authorities = () => require('../tls/authorities.js');

module.exports = {
  getCiphers: () =>
    [
      ...new Set(
        require('native:tls')
          .ciphers()
          .map((name) => name.toLowerCase()),
      ),
    ].sort(),
  /** @param {unknown} [type] */
  getCACertificates: (type) => authorities().getCACertificates(type),
  /** @param {unknown} certificates */
  setDefaultCACertificates: (certificates) => authorities().setDefaultCACertificates(certificates),
  /** @param {unknown} protocols @param {Record<string, unknown>} out */
  convertALPNProtocols(protocols, out) {
    const list = require('../tls/hello.js').encodeProtocols(protocols);
    if (list) out.ALPNProtocols = list;
  },
  checkServerIdentity: require('../tls/identity.js').checkServerIdentity,
  /** @param {Record<string, any>} [options] */
  createSecureContext: (options) => require('../tls/context.js').createSecureContext(options),
  /** @param {unknown} [options] @param {unknown} [listener] */
  createServer: (options, listener) => require('../tls/server.js').Server(options, listener),
  /** @param {unknown[]} args */
  connect: (...args) => require('../tls/connect.js').connect(args, module.exports.checkServerIdentity),
};

for (const name in defaults) {
  const set = (/** @type {unknown} */ value) => void (defaults[name] = value);
  Object.defineProperty(module.exports, name, { get: () => defaults[name], set, enumerable: true, configurable: true });
}
Object.defineProperty(module.exports, 'rootCertificates', {
  get: () => authorities().getCACertificates('bundled'),
  enumerable: true,
});
defineLazily(
  module.exports,
  {
    SecureContext: () => require('../tls/context.js').SecureContext,
    TLSSocket: () => require('../tls/socket.js').TLSSocket,
    Server: () => require('../tls/server.js').Server,
  },
  true,
);
