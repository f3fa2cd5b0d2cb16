// One TLS connection over anything that carries bytes. node:tls and WebSocket both use it.
const native = require('native:tls');
const explorer = require('native:explorer');
const { checkpoint } = require('native:host');
const { nextTick } = require('native:schedule');

const { DATA, END, FAILED, HELLO, SECURE } = native;

/** @typedef {(error?: any) => void} Done */

/**
 * @typedef {object} Carrier
 * @property {(bytes: Uint8Array, done: Done) => void} write Is given one write at a time.
 * @property {(done: Done) => void} end
 */

class Channel {
  /** Pairs of an event and its value, which the session adds to. @type {any[]} */
  events = [];
  /** How many of those have been dealt with. */
  next = 0;
  /** Ciphertext that came while the listener was holding things up. @type {(Uint8Array | null | undefined)[]} */
  backlog = [];
  /** A write that waits for a handshake. @type {[Uint8Array, Done] | undefined} */
  held;
  /** Called when the carrier has taken all output. @type {Done | undefined} */
  written;
  /** @type {Done | undefined} */
  ending;
  started = false;
  secure = false;
  dispatching = false;
  suspended = false;
  sending = false;
  inputEnded = false;
  closed = false;
  /** Why nothing more can be sent. @type {any} */
  failure;

  /**
   * @param {TlsContext} context
   * @param {boolean} isServer
   * @param {Carrier} carrier
   * @param {(event: number, value: any) => void} listener Hears the events of native:tls. HELLO wants a resume().
   */
  constructor(context, isServer, carrier, listener) {
    this.session = native.session(context, isServer, this.events);
    this.carrier = carrier;
    this.listener = listener;
  }

  /** Has a client begin its handshake. So does its first write. */
  start() {
    if (this.started) return;
    this.started = true;
    this.receive();
  }

  /**
   * @param {Uint8Array | null} [ciphertext] Null at its end.
   * @param {boolean} [direct] Whether ticks may run between events, as they would between callbacks.
   */
  receive(ciphertext, direct = false) {
    if (this.suspended || this.dispatching) return void this.backlog.push(ciphertext);
    this.feed(ciphertext);
    this.dispatch(direct);
  }

  /** @param {Uint8Array | null | undefined} ciphertext */
  feed(ciphertext) {
    if (ciphertext === null) this.events.push(END, undefined);
    else this.session.advance(ciphertext);
    if (explorer.active) this.offerSplit();
  }

  /** A cut in the ciphertext shows nothing, so --faults parts a message as if it had been sent in two records. */
  offerSplit() {
    const { events } = this;
    for (let i = this.next; i < events.length; i += 2) {
      const at = events[i] === DATA && explorer.split(new Uint8Array(events[i + 1]));
      if (at) events.splice(i + 1, 1, events[i + 1].slice(0, at), DATA, events[i + 1].slice(at));
    }
  }

  /** Nothing is reported or sent until resume(). */
  suspend() {
    this.suspended = true;
  }

  resume() {
    this.suspended = false;
    this.backlog.unshift(undefined);
    if (!this.dispatching) this.dispatch(false);
  }

  /** Output goes last, so a listener that refuses the peer does so before the handshake's last message. @param {boolean} direct */
  dispatch(direct) {
    const { events, backlog } = this;
    this.dispatching = true;
    try {
      while (!this.suspended && !this.closed) {
        if (this.next < events.length) {
          if (direct && this.next) checkpoint();
          if (!this.closed) this.report(events[this.next++], events[this.next++]);
        } else {
          events.length = this.next = 0;
          if (backlog.length === 0) break;
          this.feed(backlog.shift());
        }
      }
    } catch (error) {
      nextTick(() => this.receive());
      throw error;
    } finally {
      this.dispatching = false;
    }
    if (this.held && this.secure) this.write(...this.release());
    else this.flush();
  }

  /** @param {number} event @param {any} value */
  report(event, value) {
    if (event === SECURE) {
      this.secure = true;
    } else if (event === HELLO) {
      this.suspend();
    } else if (event === END) {
      if (this.inputEnded) return;
      this.inputEnded = true;
    } else if (event === FAILED) {
      this.failure = value;
      this.send();
    }
    this.listener(event, value);
    if (event === FAILED && this.held) this.release()[1](value);
  }

  release() {
    const held = /** @type {[Uint8Array, Done]} */ (this.held);
    this.held = undefined;
    return held;
  }

  /** One at a time. `done` may be called before this returns. @param {Uint8Array} plaintext @param {Done} done */
  write(plaintext, done) {
    if (this.failure) return done(this.failure);
    try {
      if (this.secure && this.session.write(plaintext)) this.written = done;
      else this.held = [plaintext, done];
    } catch (error) {
      return done(error);
    }
    if (!this.secure) this.start();
    this.flush();
  }

  /** Says goodbye, once any handshake that can still succeed has, and then ends the carrier. @param {Done} done */
  end(done) {
    this.ending = done;
    if (!this.secure) this.start();
    this.flush();
  }

  flush() {
    if (this.secure || (!this.suspended && !this.dispatching)) this.send();
  }

  send() {
    if (this.sending || this.closed) return;
    const ends = this.ending && !this.held && (this.secure || this.inputEnded || this.failure);
    if (ends) this.session.shutdown();
    const ciphertext = this.session.take();
    if (ciphertext) {
      this.sending = true;
      return this.carrier.write(ciphertext, this.sent);
    }
    const { written, ending } = this;
    this.written = undefined;
    if (ends) this.ending = undefined;
    written?.();
    if (ends) this.carrier.end(/** @type {Done} */ (ending));
  }

  /** @type {Done} */
  sent = (error) => {
    const { written } = this;
    this.sending = false;
    if (!error) return this.send();
    this.failure = error;
    this.written = undefined;
    written?.(error);
    this.send();
  };

  /** No callback is made after this. */
  close() {
    this.closed = true;
    this.held = this.written = this.ending = undefined;
    this.session.close();
  }
}

module.exports = { Channel };
