// The bytes to and from a WebSocket's server, over TCP or TLS.
const net = require('native:net');
const { inContext, NETWORK, post } = require('native:schedule');
const { errnoError } = require('../../format/errors.js');
const { concatBytes } = require('../blob/blob.js');
const { platform } = require('./platform.js');

/** @typedef {(error?: any) => void} Done */

const MAX_WAITING_PONGS = 1000;

/** @type {{context: TlsContext, version: number} | undefined} */
let shared;

function usualContext() {
  const { trust, trustDefaults } = require('../tls/trust.js');
  if (shared?.version !== trust.version) {
    shared = { context: require('native:tls').context(), version: trust.version };
    trustDefaults(shared.context);
  }
  return shared.context;
}

class Link {
  /** @type {NetHandle | undefined} */
  handle;
  /** @type {import('../tls/channel.js').Channel | undefined} */
  channel;
  /** @type {Done | undefined} */
  written;
  /** What waits to be sent, and how much of that the script has counted. @type {Uint8Array[]} */
  queue = [];
  counted = 0;
  /** Where the pongs are in that. @type {number[]} */
  pongs = [];
  /** Until it has connected, too. */
  sending = true;
  closed = false;

  /**
   * @param {string} host @param {number} port @param {boolean} secure
   * @param {{received(bytes: Uint8Array): void, sent(counted: number): void, ended(error?: Error): void}} listener
   */
  constructor(host, port, secure, listener) {
    this.host = host;
    this.port = port;
    this.secure = secure;
    this.listener = listener;
    /** @param {NetAddress[] | number} found */
    const resolved = (found) =>
      typeof found === 'number' ? this.end(errnoError(found, 'getaddrinfo', host)) : this.tryEach(found);
    const family = net.familyOf(host);
    const status = family ? 0 : net.lookup(host, 0, inContext(resolved));
    if (family || status) post(NETWORK, () => resolved(status || [[host, 0, family]]));
  }

  /** @param {NetAddress[]} addresses */
  tryEach([[address, , family], ...others]) {
    if (this.closed) return;
    this.handle?.close();
    const handle = (this.handle = net.open());
    /** @param {number} status */
    const refused = (status) =>
      others.length > 0 ? this.tryEach(others) : this.end(errnoError(status, 'connect', address, this.port));
    handle.report((event, value) => {
      if (this.closed || handle !== this.handle) return;
      if (event === net.DATA) this.received(new Uint8Array(value));
      else if (event === net.WRITTEN) this.written?.(value && errnoError(value, 'write'));
      else if (event === net.END) this.end(value ? errnoError(value, 'read') : undefined);
      else if (event === net.CONNECTED) value ? refused(value) : this.connected(handle);
    });
    const status = handle.connect([address, this.port, family]);
    if (status) refused(status);
  }

  /** @param {NetHandle} handle */
  connected(handle) {
    handle.set(net.NO_DELAY, 1);
    handle.resume();
    if (this.secure) this.encrypt();
    this.sending = false;
    this.flush();
  }

  encrypt() {
    const tls = require('native:tls');
    const carrier = { write: this.transmit.bind(this), end: (/** @type {Done} */ done) => done() };
    const { session } = (this.channel = new (require('../tls/channel.js').Channel)(
      usualContext(),
      false,
      carrier,
      (event, value) => {
        const error = event === tls.SECURE && platform.verifies() && require('../tls/trust.js').verifyError(session);
        if (event === tls.DATA) this.listener.received(new Uint8Array(value));
        else if (error || event === tls.FAILED || event === tls.END) this.end(error || value);
      },
    ));
    const name = this.host.replace(/\.$/, '');
    try {
      session.expectHost(name);
      if (!net.familyOf(name)) session.setServername(name);
    } catch (error) {
      this.end(/** @type {Error} */ (error));
    }
  }

  /** @param {Uint8Array} bytes */
  received(bytes) {
    if (this.channel) this.channel.receive(bytes);
    else this.listener.received(bytes);
  }

  /** @param {Uint8Array} bytes @param {Done} done */
  transmit(bytes, done) {
    const status = /** @type {NetHandle} */ (this.handle).write(bytes);
    if (status > 0) this.written = done;
    else done(status && errnoError(status, 'write'));
  }

  /** @param {Uint8Array} bytes @param {number} counted */
  send(bytes, counted) {
    this.queue.push(bytes);
    this.counted += counted;
    this.flush();
  }

  /** A server that pings and never reads must not fill the memory. RFC 6455 lets the latest pong stand for others. @param {Uint8Array} bytes */
  sendPong(bytes) {
    if (this.pongs.length === MAX_WAITING_PONGS) this.queue[this.pongs[MAX_WAITING_PONGS - 1]] = bytes;
    else this.pongs.push(this.queue.push(bytes) - 1);
    this.flush();
  }

  /** What is sent meanwhile goes in one write, a task later. If a write fails, the read that follows says so. */
  flush() {
    if (this.sending || this.closed || this.queue.length === 0) return;
    const { queue, counted } = this;
    const bytes = queue.length === 1 ? queue[0] : concatBytes(queue);
    this.queue = [];
    this.pongs = [];
    this.counted = 0;
    this.sending = true;
    /** @type {Done} */
    const done = (error) =>
      void post(NETWORK, () => {
        this.sending = false;
        if (!error) this.listener.sent(counted);
        this.flush();
      });
    if (this.channel) this.channel.write(bytes, done);
    else this.transmit(bytes, done);
  }

  /** @param {Error} [error] */
  end(error) {
    if (this.closed) return;
    this.close();
    this.listener.ended(error);
  }

  /** Sends what is queued now, without waiting for the next task, unless a write is still under way. */
  hurry() {
    if (this.handle?.queued() === 0) this.sending = false;
    this.flush();
  }

  close() {
    this.closed = true;
    this.channel?.close();
    this.handle?.close();
  }
}

module.exports = { Link };
