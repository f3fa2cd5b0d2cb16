// What is under a WebSocket: its state, from the opening handshake to the 'close' event.
const { NETWORK, after, post } = require('native:schedule');
const { blobOver } = require('../blob/blob.js');
const { decode, joinBytes } = require('../encoding/codec.js');
const { Event } = require('../events/event.js');
const { CloseEvent, MessageEvent } = require('../events/kinds.js');
const { fire } = require('../events/target.js');
const { CLOSE, FrameReader, PING, PONG, TEXT, encodeFrame } = require('./frames.js');
const { Handshake } = require('./handshake.js');
const { Link } = require('./link.js');
const { platform } = require('./platform.js');

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const { CONNECTING, OPEN, CLOSING, CLOSED } = STATES;
const [NO_STATUS, ABNORMAL] = [1005, 1006];
/** Chromium's waits, for the server's Close frame and then for its end of the connection. */
const [ANSWER_WAIT, END_WAIT] = [20_000, 2000];

/** @param {number} code */
const codeBytes = (code) => Uint8Array.of(code >> 8, code);

class Connection {
  /** What the script sees, which in a browser lags by the tasks that are queued. */
  state = CONNECTING;
  buffered = 0;
  protocol = '';
  binaryType = 'blob';
  closeSent = false;
  /** The body of the server's Close frame. @type {Uint8Array | undefined} */
  farewell;
  /** @type {Scheduled | undefined} */
  timer;
  finished = false;

  /** @param {object} target @param {import('../url/url.js').URL} url @param {string[]} protocols @param {Iterable<string[]>} headers */
  constructor(target, url, protocols, headers) {
    const secure = url.protocol === 'wss:';
    this.target = target;
    this.origin = url.origin;
    /** @type {Handshake | undefined} */
    this.handshake = new Handshake(protocols);
    this.reader = new FrameReader(this.frame.bind(this), (code, reason) => this.fail(reason, undefined, code));
    this.link = new Link(url.hostname.replace(/^\[|\]$/g, ''), Number(url.port) || (secure ? 443 : 80), secure, this);
    this.link.send(this.handshake.request(url, headers), 0);
  }

  /** @param {Uint8Array} bytes */
  received(bytes) {
    if (!this.handshake) return this.reader.add(bytes);
    const response = this.handshake.read(bytes);
    if (!response) return;
    if ('problem' in response) return this.fail(response.problem);
    this.handshake = undefined;
    platform.deliver(() => {
      if (this.state !== CONNECTING) return;
      this.state = OPEN;
      this.protocol = response.protocol;
      fire(this.target, new Event('open'));
    });
    // Whoever awaits 'open' gets to listen before the first message.
    require('native:host').checkpoint();
    this.reader.add(response.rest);
  }

  /** @param {number} opcode @param {Uint8Array} payload */
  frame(opcode, payload) {
    if (opcode === CLOSE) this.closeReceived(payload);
    else if (opcode === PING) this.closeSent || this.link.sendPong(encodeFrame(PONG, payload));
    else if (opcode !== PONG) platform.deliver(() => this.message(opcode, payload));
  }

  /** @param {number} opcode @param {Uint8Array} payload */
  message(opcode, payload) {
    if (this.state !== OPEN) return;
    let data;
    if (opcode === TEXT) data = decode(payload);
    else data = this.binaryType === 'blob' ? blobOver(payload.slice(), '') : payload.slice().buffer;
    fire(this.target, new MessageEvent('message', { data, origin: this.origin }));
  }

  /** @param {number} opcode @param {Uint8Array} payload */
  send(opcode, payload) {
    this.buffered += payload.length;
    if (this.state === OPEN && !this.closeSent) this.link.send(encodeFrame(opcode, payload), payload.length);
  }

  /** @param {number} counted */
  sent(counted) {
    this.buffered -= counted;
  }

  /** @param {number | undefined} code @param {Uint8Array} reason */
  close(code, reason) {
    if (this.state >= CLOSING) return;
    const opened = this.state === OPEN;
    this.state = CLOSING;
    if (opened) return this.sendClose(code ? joinBytes(codeBytes(code), reason) : reason, ANSWER_WAIT);
    this.link.close();
    post(NETWORK, () => this.fail('Connection was closed before it was established.'));
  }

  /** @param {Uint8Array} body @param {number} patience */
  sendClose(body, patience) {
    if (this.finished) return;
    if (!this.closeSent) this.link.send(encodeFrame(CLOSE, body), 0);
    this.closeSent = true;
    this.link.hurry();
    this.timer?.close();
    this.timer = after(patience, () => this.ended()).unref();
  }

  /** @param {Uint8Array} body */
  closeReceived(body) {
    this.farewell = body.slice();
    platform.deliver(() => {
      if (this.state === OPEN) this.state = CLOSING;
    });
    this.sendClose(body.subarray(0, 2), END_WAIT);
  }

  /** @param {Error} [error] */
  ended(error) {
    if (this.farewell || (!this.handshake && !platform.reportsLoss)) this.finish();
    else this.fail('', error);
  }

  /** @param {string} message @param {unknown} [cause] @param {number} [code] What the server is told. */
  fail(message, cause, code) {
    if (code) this.sendClose(codeBytes(code), END_WAIT);
    this.finish(platform.failure(message, cause));
  }

  /** @param {Event} [failure] */
  finish(failure) {
    if (this.finished) return;
    this.finished = this.reader.stopped = true;
    this.timer?.close();
    this.link.close();
    const { farewell } = this;
    const wasClean = !failure && farewell !== undefined;
    const body = !wasClean ? codeBytes(ABNORMAL) : farewell.length > 0 ? farewell : codeBytes(NO_STATUS);
    const outcome = { wasClean, code: body[0] * 256 + body[1], reason: decode(body.subarray(2)) };
    platform.deliver(() => {
      this.state = CLOSED;
      if (failure) fire(this.target, failure);
      fire(this.target, new CloseEvent('close', outcome));
    });
  }
}

module.exports = { Connection, STATES };
