// What an 'upgrade' listener gets in place of the socket while the request's body is still coming. Writes go
// straight through, and reads begin with the first byte after that body.
const Duplex = require('../stream/duplex.js');

/** @typedef {(error?: unknown) => void} Callback */

class Tunnel extends Duplex {
  #socket;
  /** Null once its body has all come. */
  #request;

  /** @param {any} socket @param {any} request */
  constructor(socket, request) {
    super({ allowHalfOpen: socket.allowHalfOpen });
    this.#socket = socket;
    this.#request = request;
    socket.on('error', (/** @type {unknown} */ error) => this.destroy(error));
    socket.on('close', () => this.destroy());
    socket.on('end', () => this.push(null));
  }

  /** @param {Uint8Array} first */
  open(first) {
    this.#request = null;
    if (first.length > 0) this.push(first);
    this.#socket.on('data', (/** @type {Uint8Array} */ bytes) => this.push(bytes) || this.#socket.pause());
  }

  _read() {
    (this.#request ?? this.#socket).resume();
  }

  /** @param {Uint8Array} bytes @param {string} encoding @param {Callback} callback */
  _write(bytes, encoding, callback) {
    this.#socket.write(bytes, encoding, callback);
  }

  /** @param {Callback} callback */
  _final(callback) {
    this.#socket.end(callback);
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    this.#socket.destroy(error);
    callback(error);
  }
}

module.exports = { Tunnel };
