// A script's pskCallback, as OpenSSL calls it.
const { codedError, invalidArgType, invalidArgValue } = require('../../format/errors.js');
const { validateFunction, validateString } = require('../../format/validate.js');
const { Buffer } = require('../lib/buffer.js');
const { bufferOf } = require('./context.js');

const MAX_HINT = 256;

/** @param {any} key @param {number} room */
function checkKey(key, room) {
  if (!ArrayBuffer.isView(key)) throw invalidArgType('psk', ['Buffer', 'TypedArray', 'DataView'], key);
  if (key.byteLength > room) throw invalidArgValue('psk', key, `Pre-shared key exceeds ${room} bytes`);
  return bufferOf(key);
}

/** @param {any} identity @param {number} room */
function checkIdentity(identity, room) {
  validateString(identity, 'identity');
  if (Buffer.byteLength(identity) > room)
    throw invalidArgValue('identity', identity, `PSK identity exceeds ${room} bytes`);
  return identity;
}

/** @param {any} socket @param {TlsSession} session @param {Record<string, any>} options */
function usePsk(socket, session, { isServer, pskCallback, pskIdentityHint }) {
  validateFunction(pskCallback, 'pskCallback');
  if (pskIdentityHint) validateString(pskIdentityHint, 'options.pskIdentityHint');
  if (pskIdentityHint && Buffer.byteLength(pskIdentityHint) > MAX_HINT) {
    socket.destroy(codedError(Error, 'ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED', 'Failed to set PSK identity hint'));
    return;
  }
  session.usePsk((name, maxKey, maxIdentity) => {
    try {
      const answer = isServer ? pskCallback(socket, name) : pskCallback(name);
      if (answer == null) return undefined;
      if (isServer) return [checkKey(ArrayBuffer.isView(answer) ? answer : answer.psk, maxKey)];
      if (typeof answer !== 'object') throw invalidArgType('ret', 'object', answer);
      return [checkKey(answer.psk, maxKey), checkIdentity(answer.identity, maxIdentity)];
    } catch (error) {
      socket.destroy(error);
      return undefined;
    }
  }, pskIdentityHint);
}

module.exports = { usePsk };
