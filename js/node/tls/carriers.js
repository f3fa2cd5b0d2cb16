// What is under a TLSSocket: a net.Socket, whose connection it takes over, or any other Duplex.
const { nextTick } = require('native:schedule');
const { codedError } = require('../../format/errors.js');
const { CONNECTION, Socket } = require('../net/socket.js');

/** @typedef {(error?: any) => void} Done */
/** @typedef {{received(bytes: Uint8Array, direct: boolean): void, ended(status: number, direct: boolean): void}} Reader */

class StreamCarrier {
  /** @param {any} stream */
  constructor(stream) {
    this.stream = stream;
  }

  /** @param {Reader} reader @param {(error: Error) => void} fail */
  start(reader, fail) {
    this.stream
      .on('end', () => reader.ended(0, false))
      .on('data', (/** @type {unknown} */ chunk) => {
        if (chunk instanceof Uint8Array && !this.stream.readableObjectMode) return reader.received(chunk, false);
        fail(codedError(Error, 'ERR_STREAM_WRAP', 'Stream has StringDecoder set or is in objectMode'));
      });
  }

  /** @param {boolean} reading */
  setReading(reading) {
    if (reading) this.stream.resume();
    else this.stream.pause();
  }

  /** @param {Uint8Array} bytes @param {Done} done */
  write(bytes, done) {
    this.stream.write(bytes, done);
  }

  /** @param {Done} done */
  end(done) {
    this.stream.end(() => done());
  }
}

/** The socket's own listeners hear nothing more of what arrives. */
class SocketCarrier extends StreamCarrier {
  /** @param {any} socket */
  constructor(socket) {
    super(socket);
    /** @type {import('../net/connection.js').Connection} */
    this.connection = socket[CONNECTION];
    this.reading = false;
  }

  /** @override @param {Reader} reader */
  start(reader) {
    const { stream, connection } = this;
    const direct = !stream.encrypted;
    connection.reader = {
      received: (bytes) => reader.received(bytes, direct),
      ended: (status) => reader.ended(status, direct),
    };
    if (!stream._handle || stream.connecting) stream.once('connect', () => this.setReading(this.reading));
    if (!stream.readableLength && !stream._readableState.ended) return;
    // What it has read ahead, or was given back with unshift(), is the start of the handshake.
    nextTick(() => {
      for (let chunk; (chunk = stream.read()) instanceof Uint8Array;) reader.received(chunk, false);
      if (stream._readableState.ended) reader.ended(0, false);
    });
  }

  /** @override @param {boolean} reading */
  setReading(reading) {
    this.reading = reading;
    if (!this.stream.connecting) this.connection.setReading(reading);
  }

  /** Ciphertext waits behind any plain text that is still to be sent. @override @param {Uint8Array} bytes @param {Done} done */
  write(bytes, done) {
    const { stream } = this;
    if (stream.writableLength || stream.connecting || !stream._handle) stream.write(bytes, done);
    else this.connection.write(bytes, done);
  }

  /** @override @param {Done} done */
  end(done) {
    this.connection.shutDown(done);
  }
}

/** @param {any} stream */
const carrierOf = (stream) => (stream instanceof Socket ? new SocketCarrier(stream) : new StreamCarrier(stream));

module.exports = { carrierOf };
