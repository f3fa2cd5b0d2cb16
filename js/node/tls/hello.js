// What a server decides from a ClientHello before the handshake goes on. A script may take its time over each step.
const { codedError } = require('../../format/errors.js');
const { Buffer } = require('../lib/buffer.js');
const { SecureContext, bufferOf, bytesOf } = require('./context.js');

/** No client can offer this list's one, empty name. */
const NO_PROTOCOL = new Uint8Array(1);

/** ALPN's list of names, each after its length. @param {unknown} protocols @returns {Uint8Array | undefined} */
function encodeProtocols(protocols) {
  if (ArrayBuffer.isView(protocols)) return Buffer.from(bufferOf(protocols));
  if (!Array.isArray(protocols)) return undefined;
  const parts = protocols.flatMap((protocol, index) => {
    const name = Buffer.from(protocol);
    if (name.length <= 255) return [Uint8Array.of(name.length), name];
    const message = `The byte length of the protocol at index ${index} exceeds the maximum length. It must be <= 255.`;
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `${message} Received ${name.length}`);
  });
  return Buffer.concat(parts);
}

/** @param {Uint8Array} extension */
function decodeProtocols(extension) {
  const names = [];
  for (let at = 2; at < extension.length; at += 1 + extension[at])
    names.push(bufferOf(extension.subarray(at + 1, at + 1 + extension[at])).toString());
  return names;
}

/**
 * @typedef {object} Greeting
 * @property {any} socket
 * @property {TlsSession} session
 * @property {Record<string, any>} options
 * @property {TlsHello} hello
 * @typedef {(greeting: Greeting, answer: (use: (value: any) => void) => Function) => boolean} Step
 *   Returns true if it has given the script a callback, which it made with `answer`.
 */

/** @type {Step} */
function findSession({ session, options: { server }, hello: [id, , , ticket] }, answer) {
  if (id.length === 0 || ticket?.length || !server?.listenerCount('resumeSession')) return false;
  const callback = answer((found) => found && session.setSession(bytesOf(found, 'session')));
  return server.emit('resumeSession', bufferOf(id), callback);
}

/** @type {Step} */
function chooseContext({ socket, session, options }, answer) {
  if (!socket.servername || !socket._SNICallback) return false;
  const callback = answer((found) => {
    if (!found) return;
    if (!(found instanceof SecureContext) && !found.addRootCerts) throw new Error('Invalid SNI context');
    // A session from another name would skip this one's check of client certificates.
    session.setContext(found.context ?? found, Boolean(options.requestCert));
  });
  socket._SNICallback(socket.servername, callback);
  return true;
}

/** @type {Step} */
function chooseProtocol({ socket, session, options, hello: [, , offered] }) {
  if (!offered || !options.ALPNCallback) return false;
  const protocols = decodeProtocols(offered);
  const chosen = options.ALPNCallback.call(socket, { servername: socket.servername, protocols: [...protocols] });
  if (chosen !== undefined && !protocols.includes(chosen)) {
    const message = `ALPN callback returned a value (${chosen}) that did not match any of the client's offered protocols`;
    throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', `${message} (${protocols.join(', ')})`);
  }
  session.setProtocols(encodeProtocols(chosen === undefined ? NO_PROTOCOL : [chosen]) ?? NO_PROTOCOL);
  return false;
}

/** @type {Step} */
function staple({ session, options: { server }, hello: [, , , , status] }, answer) {
  if (!status || !server?.listenerCount('OCSPRequest')) return false;
  const [own = null, issuer = null] = session.certificates(false, 2).map(bufferOf);
  const callback = answer((response) => response && session.setStaple(bytesOf(response, 'response')));
  return server.emit('OCSPRequest', own, issuer, callback);
}

const STEPS = [findSession, chooseContext, chooseProtocol, staple];

/** @param {Greeting} greeting @param {() => void} done Not called if the socket is destroyed first. */
function answerHello(greeting, done) {
  const { socket, hello } = greeting;
  // The list's length, the name's type and the name's length come first.
  socket.servername = hello[1] ? bufferOf(hello[1].subarray(5)).latin1Slice() : false;
  const steps = [...STEPS];
  const proceed = () => {
    try {
      while (steps.length > 0 && !socket.destroyed) if (steps.shift()?.(greeting, answer)) return;
    } catch (error) {
      // What a client sends must not end the server, so a callback's exception is that connection's.
      socket.destroy(error);
    }
    if (!socket.destroyed) done();
  };
  /** @param {(value: any) => void} use */
  const answer = (use) => {
    let called = false;
    return (/** @type {unknown} */ error, /** @type {unknown} */ value) => {
      if (called) return socket.destroy(codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times'));
      called = true;
      if (error) return socket.destroy(error);
      try {
        use(value);
      } catch (failure) {
        return socket.destroy(failure);
      }
      proceed();
    };
  };
  proceed();
}

module.exports = { answerHello, encodeProtocols };
