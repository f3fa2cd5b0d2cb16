// A TLS channel in the shape of a socket's handle, so that a TLSSocket is an ordinary net.Socket above it.
const net = require('native:net');
const tls = require('native:tls');
const { setImmediate } = require('native:node_timers');
const { inContext } = require('native:schedule');
const { Channel } = require('../../webapi/tls/channel.js');
const { carrierOf } = require('./carriers.js');

const [BAD_DESCRIPTOR, BROKEN_PIPE, PROTOCOL_ERROR, CANCELED] = [-9, -32, -71, -125];

class SecureHandle {
  /** @type {(event: number, value: any) => void} */
  listener = () => {};
  /** Whether the socket is owed a WRITTEN. */
  writing = false;
  /** Whether the carrier has yet to answer in the call that gave it a write. */
  inWrite = false;
  status = 0;

  /**
   * @param {any} stream
   * @param {TlsContext} context
   * @param {boolean} isServer
   * @param {(event: number, value: any) => void} onEvent Hears all the events of native:tls but DATA and END.
   */
  constructor(stream, context, isServer, onEvent) {
    this.stream = stream;
    this.carrier = carrierOf(stream);
    /** Libraries take the class of this for Node's wrapper of streams. */
    this._parentWrap = stream.connecting === undefined ? this.carrier : stream;
    this.channel = new Channel(context, isServer, this.carrier, (event, value) => {
      if (event === tls.DATA) this.listener(net.DATA, value);
      else if (event === tls.END) this.listener(net.END, 0);
      else onEvent(event, value);
    });
    this.session = this.channel.session;
  }

  /** @param {(error: Error) => void} fail */
  start(fail) {
    const { channel } = this;
    const reader = {
      received: inContext((/** @type {Uint8Array} */ bytes, /** @type {boolean} */ direct) =>
        channel.receive(bytes, direct),
      ),
      ended: inContext((/** @type {number} */ status, /** @type {boolean} */ direct) => {
        if (!status) channel.receive(null, direct);
        else if (!channel.closed) this.listener(net.END, status);
      }),
    };
    this.carrier.start(reader, fail);
    this.carrier.setReading(true);
  }

  /** @param {(event: number, value: any) => void} listener */
  report(listener) {
    this.listener = inContext(listener);
  }

  resume() {
    this.carrier.setReading(true);
    return 0;
  }

  pause() {
    if (this.channel.secure) this.carrier.setReading(false);
    return 0;
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    if (this.channel.closed) return BAD_DESCRIPTOR;
    this.writing = this.inWrite = true;
    this.channel.write(bytes, this.written);
    this.inWrite = false;
    return 1;
  }

  /** As in Node, a write that was taken at once is reported from the check phase. @param {any} [error] */
  written = (error) => {
    this.status = !error ? 0 : (error.errno ?? (error.library ? PROTOCOL_ERROR : BROKEN_PIPE));
    if (this.inWrite) setImmediate(this.reportWrite);
    else this.reportWrite();
  };

  reportWrite = () => {
    if (!this.writing) return;
    this.writing = false;
    this.listener(net.WRITTEN, this.status);
  };

  shutdown() {
    this.channel.end(() => this.listener(net.SHUT, 0));
    return 0;
  }

  close() {
    const { stream, channel } = this;
    if (channel.closed) return BAD_DESCRIPTOR;
    if (channel.held || channel.written) this.status = CANCELED;
    channel.close();
    const closed = () => {
      this.reportWrite();
      this.listener(net.CLOSED, 0);
    };
    if (stream._handle && stream.connecting !== undefined) stream.once('close', closed);
    else setImmediate(closed);
    stream.destroy();
    return 0;
  }

  /** @param {boolean} referenced */
  ref(referenced) {
    this.stream[referenced ? 'ref' : 'unref']?.();
    return 0;
  }

  /** @param {number} option @param {number} value @returns {number} */
  set(option, value) {
    return this.stream._handle?.set?.(option, value) ?? BAD_DESCRIPTOR;
  }

  /** @param {boolean} peer @returns {NetAddress | number} */
  address(peer) {
    return this.stream._handle?.address?.(peer) ?? BAD_DESCRIPTOR;
  }

  /** @returns {number} */
  queued() {
    return this.stream._handle?.queued?.() ?? 0;
  }
}

module.exports = { PROTOCOL_ERROR, SecureHandle };
