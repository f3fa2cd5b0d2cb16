// tls.connect(), and its judgement of the server.
const { codedError, invalidArgValue } = require('../../format/errors.js');
const { validateFunction, validateNumber } = require('../../format/validate.js');
const { verifyError } = require('../../webapi/tls/trust.js');
const { Buffer } = require('../lib/buffer.js');
const process = require('../lib/process.js');
const { isIP, readArguments } = require('../net/addresses.js');
const { checkServerIdentity } = require('./identity.js');
const { STATE, TLSSocket } = require('./socket.js');

const MAX_MATCHED = 256;
let warned = false;

function verifiesByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  if (!warned) {
    process.emitWarning(
      "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS " +
        'requests insecure by disabling certificate verification.',
    );
  }
  warned = true;
  return false;
}

/** For each host, the certificate that last matched it, since describing one costs as much as a handshake. @type {Map<string, Uint8Array>} */
const matched = new Map();

/** @param {any} socket @param {Record<string, any>} options @returns {any} */
function identityError(socket, options) {
  const host = options.servername || options.host || options.socket?._host || 'localhost';
  // The script's own check has passed before, for the session that is resumed.
  if (options.checkServerIdentity !== checkServerIdentity)
    return socket.isSessionReused() ? undefined : options.checkServerIdentity(host, socket.getPeerCertificate(true));
  const [certificate] = socket._handle.session.certificates(true, 1);
  const known = matched.get(host);
  if (!certificate || (known && Buffer.compare(known, certificate) === 0)) return undefined;
  if (checkServerIdentity(host, socket.getPeerCertificate()))
    return checkServerIdentity(host, socket.getPeerCertificate(true));
  if (matched.size >= MAX_MATCHED) matched.clear();
  matched.set(host, certificate);
  return undefined;
}

/** @param {any} socket @param {Record<string, any>} options */
function judge(socket, options) {
  const key = socket.getEphemeralKeyInfo();
  if (key.type === 'DH' && key.size < options.minDHSize) {
    const message = `DH parameter size ${key.size} is less than the minimum`;
    return void socket.destroy(codedError(Error, 'ERR_TLS_DH_PARAM_SIZE', message));
  }
  let error;
  try {
    error = verifyError(socket._handle.session) ?? identityError(socket, options);
  } catch (thrown) {
    // Nothing may be sent to a server whose check did not finish.
    socket.destroy();
    throw thrown;
  }
  socket.authorized = !error;
  if (error) socket.authorizationError = error.code || error.message;
  if (error && options.rejectUnauthorized !== false) return void socket.destroy(error);
  socket.secureConnecting = false;
  socket.emit('secureConnect');
  const { session } = socket[STATE];
  socket[STATE].session = undefined;
  if (session) socket.emit('session', session);
}

/** @param {Record<string, any>} options */
function cutShort({ path, host, port, localAddress }) {
  const error = new Error('Client network socket disconnected before secure TLS connection was established');
  return Object.assign(error, { code: 'ECONNRESET', path, host, port, localAddress });
}

/** @param {any[]} args @param {Function} usualCheck What `tls.checkServerIdentity` is now. */
function connect(args, usualCheck) {
  const [place, callback] = readArguments(args);
  const more = args.slice(1, 3).find((value) => typeof value === 'object' && value);
  /** @type {Record<string, any>} */
  const options = { checkServerIdentity: usualCheck, minDHSize: 1024, ...place, ...more };
  if (!verifiesByDefault() && !('rejectUnauthorized' in options)) options.rejectUnauthorized = false;
  validateFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  validateNumber(options.minDHSize, 'options.minDHSize', 1);
  if (options.servername && isIP(options.servername)) {
    const reason = 'Setting the TLS ServerName to an IP address is not permitted.';
    throw invalidArgValue('options.servername', options.servername, reason);
  }

  const socket = TLSSocket(options.socket, { ...options, isServer: false, server: undefined, verifies: true });
  socket._releaseControl();
  if (callback) socket.once('secureConnect', callback);
  if (socket.destroyed) return socket;
  if (options.servername) socket.setServername(options.servername);
  socket.on('secure', () => judge(socket, options));
  socket.prependListener('end', () => socket.secureConnecting && socket.destroy(cutShort(options)));
  if (!options.socket) {
    if (options.timeout) socket.setTimeout(options.timeout);
    if (options.noDelay) socket.setNoDelay();
    if (options.keepAlive) socket.setKeepAlive(true, options.keepAliveInitialDelay);
    socket.connect(options);
  }
  socket._start();
  return socket;
}

module.exports = { connect };
