// A script's pskCallback, as OpenSSL calls it.
const { nextTick } = require('native:schedule');
const { invalidArgType, invalidArgValue } = require('../../format/errors.js');
const { validateFunction, validateString } = require('../../format/validate.js');
const { Buffer } = require('../lib/buffer.js');
const { bufferOf } = require('./context.js');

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
  session.usePsk((name, maxKey, maxIdentity) => {
    try {
      const answer = isServer ? pskCallback(socket, name) : pskCallback(name);
      if (answer == null) return undefined;
      if (isServer) return [checkKey(ArrayBuffer.isView(answer) ? answer : answer.psk, maxKey)];
      return [checkKey(answer.psk, maxKey), checkIdentity(answer.identity, maxIdentity)];
    } catch (error) {
      nextTick(() => {
        throw error;
      });
      return undefined;
    }
  }, pskIdentityHint);
}

module.exports = { usePsk };
