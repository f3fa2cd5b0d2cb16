// A client's side of WebSocket framing (RFC 6455, section 5).
const { isUtf8 } = require('native:codec');
const { mask } = require('native:websocket');
const { concatBytes } = require('../blob/blob.js');
const { randomBelow } = require('../crypto/random.js');

const [CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG] = [0, 1, 2, 8, 9, 10];
const [FINAL, RESERVED, MASKED] = [0x80, 0x70, 0x80];
const [MAX_SHORT, SIZE_16, SIZE_64] = [125, 126, 127];
const [PROTOCOL_ERROR, BAD_TEXT, TOO_BIG] = [1002, 1007, 1009];
const MAX_MESSAGE = 128 * 2 ** 20;
const MAX_FRAGMENTS = 2 ** 17;

/** @param {number} opcode @param {Uint8Array} payload */
function encodeFrame(opcode, payload) {
  const { length } = payload;
  const extra = length <= MAX_SHORT ? 0 : length <= 0xffff ? 2 : 8;
  const start = 2 + extra + 4;
  const frame = new Uint8Array(start + length);
  frame[0] = FINAL | opcode;
  frame[1] = MASKED | (extra === 0 ? length : extra === 2 ? SIZE_16 : SIZE_64);
  for (let at = 1 + extra, rest = length; at > 1; at--, rest = Math.floor(rest / 256)) frame[at] = rest;
  for (let at = start - 4, key = randomBelow(2 ** 32); at < start; at++, key >>>= 8) frame[at] = key;
  frame.set(payload, start);
  mask(frame, start);
  return frame;
}

/** @param {number} code */
const mayBeSent = (code) =>
  (code >= 1000 && code <= 1014 && (code < 1004 || code > 1006)) || (code >= 3000 && code < 5000);

class FrameReader {
  /** What has come of a frame that is not yet whole. @type {Uint8Array[]} */
  chunks = [];
  size = 0;
  /** How many bytes it takes to get any further. */
  wanted = 2;
  /** The parts of a message that is not yet whole. @type {Uint8Array[]} */
  fragments = [];
  messageSize = 0;
  opcode = CONTINUATION;
  stopped = false;

  /**
   * @param {(opcode: number, payload: Uint8Array) => void} deliver Is given whole messages and control frames.
   * @param {(code: number, reason: string) => void} refuse
   */
  constructor(deliver, refuse) {
    this.deliver = deliver;
    this.refuse = refuse;
  }

  /** @param {Uint8Array} chunk */
  add(chunk) {
    if (this.stopped) return;
    this.chunks.push(chunk);
    if ((this.size += chunk.length) < this.wanted) return;
    const bytes = this.chunks.length === 1 ? chunk : concatBytes(this.chunks);
    let at = 0;
    for (let end; !this.stopped && (end = this.readFrame(bytes, at));) at = end;
    this.size = bytes.length - at;
    this.chunks = this.size > 0 ? [bytes.subarray(at)] : [];
  }

  /** @param {number} code @param {string} reason */
  fail(code, reason) {
    this.stopped = true;
    this.refuse(code, reason);
    return 0;
  }

  /** Returns where the frame ends, or 0 if it has not all come. @param {Uint8Array} bytes @param {number} at */
  readFrame(bytes, at) {
    const left = bytes.length - at;
    if (left < (this.wanted = 2)) return 0;
    const first = bytes[at];
    const opcode = first & 15;
    let size = bytes[at + 1] & ~MASKED;
    const problem = this.check(first, bytes[at + 1]);
    if (problem) return this.fail(PROTOCOL_ERROR, problem);

    const header = size <= MAX_SHORT ? 2 : size === SIZE_16 ? 4 : 10;
    if (left < (this.wanted = header)) return 0;
    if (header > 2) size = bytes.subarray(at + 2, at + header).reduce((sum, byte) => sum * 256 + byte, 0);
    if (opcode < CLOSE && (this.messageSize + size > MAX_MESSAGE || this.fragments.length >= MAX_FRAGMENTS))
      return this.fail(TOO_BIG, 'The message is too large');
    if (left < (this.wanted = header + size)) return 0;

    const payload = bytes.subarray(at + header, at + header + size);
    if (opcode === CLOSE) this.readClose(payload);
    else if (opcode > CLOSE) this.deliver(opcode, payload);
    else this.readFragment(opcode, payload, first >= FINAL);
    return at + header + size;
  }

  /** What is wrong with a frame's first two bytes. @param {number} first @param {number} second */
  check(first, second) {
    const opcode = first & 15;
    if (second & MASKED) return 'Frame cannot be masked';
    if (first & RESERVED) return 'RSV1, RSV2, RSV3 must be clear';
    if ((opcode & 7) > BINARY) return 'Invalid opcode received';
    if (opcode >= CLOSE)
      return first < FINAL || second > MAX_SHORT ? 'Control frame either too large or fragmented' : '';
    if (opcode === CONTINUATION) return this.opcode ? '' : 'Unexpected continuation frame';
    return this.opcode ? 'Expected continuation frame' : '';
  }

  /** @param {number} own @param {Uint8Array} payload @param {boolean} last */
  readFragment(own, payload, last) {
    const opcode = (this.opcode ||= own);
    if (!last) {
      // A copy, or each small fragment could keep a large chunk alive.
      this.fragments.push(payload.slice());
      this.messageSize += payload.length;
      return;
    }
    const message = this.fragments.length > 0 ? concatBytes([...this.fragments.splice(0), payload]) : payload;
    this.opcode = this.messageSize = 0;
    if (opcode === TEXT && !isUtf8(message)) this.fail(BAD_TEXT, 'Received invalid UTF-8 in text frame.');
    else this.deliver(opcode, message);
  }

  /** @param {Uint8Array} payload */
  readClose(payload) {
    if (payload.length === 1 || (payload.length > 0 && !mayBeSent(payload[0] * 256 + payload[1])))
      return void this.fail(PROTOCOL_ERROR, 'Invalid status code');
    if (!isUtf8(payload.subarray(2))) return void this.fail(BAD_TEXT, 'Invalid UTF-8');
    this.stopped = true;
    this.deliver(CLOSE, payload);
  }
}

module.exports = { BINARY, CLOSE, FrameReader, PING, PONG, TEXT, encodeFrame };
