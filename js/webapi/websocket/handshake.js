// The HTTP exchange that opens a WebSocket (RFC 6455, section 4.1).
const { fillRandom, hash } = require('native:crypto');
const { decode, encode, encodingId, joinBytes } = require('../encoding/codec.js');
const { platform } = require('./platform.js');

const KEY_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const MAX_HEAD = 64 * 1024;

/** @param {string} key */
const proofOf = (key) => hash('sha1', key + KEY_SUFFIX, encodingId('base64'));

class Handshake {
  /** @type {Uint8Array} */
  head = new Uint8Array(0);

  /** @param {string[]} protocols */
  constructor(protocols) {
    const key = new Uint8Array(16);
    fillRandom(key);
    this.key = decode(key, 'base64');
    this.protocols = protocols;
  }

  /** @param {import('../url/url.js').URL} url @param {Iterable<string[]>} extra Headers that have been checked. */
  request(url, extra) {
    const { username, password } = url;
    const credentials = encode(require('../url/percent.js').percentDecode(`${username}:${password}`));
    const all = [
      ['Host', url.host],
      ...platform.headers(),
      ...(username || password ? [['Authorization', `Basic ${decode(credentials, 'base64')}`]] : []),
      ['Pragma', 'no-cache'],
      ['Cache-Control', 'no-cache'],
      ...extra,
      ['Connection', 'Upgrade'],
      ['Upgrade', 'websocket'],
      ['Sec-WebSocket-Version', '13'],
      ['Sec-WebSocket-Key', this.key],
      ...(this.protocols.length > 0 ? [['Sec-WebSocket-Protocol', this.protocols.join(', ')]] : []),
    ];
    const lines = new Map(all.map(([name, value]) => [name.toLowerCase(), `${name}: ${value}\r\n`]));
    return encode(`GET ${url.pathname}${url.search} HTTP/1.1\r\n${[...lines.values()].join('')}\r\n`, 'latin1');
  }

  /**
   * Nothing until the response's head is whole.
   * @param {Uint8Array} bytes
   * @returns {{problem: string} | {protocol: string, rest: Uint8Array} | undefined}
   */
  read(bytes) {
    const searched = Math.max(0, this.head.length - 3);
    const head = (this.head = joinBytes(this.head, bytes));
    const blank = /\n\r?\n/.exec(decode(head.subarray(searched, MAX_HEAD), 'latin1'));
    if (!blank) return head.length < MAX_HEAD ? undefined : { problem: 'The response has too many headers.' };
    const end = searched + blank.index + blank[0].length;
    const [status, ...lines] = decode(head.subarray(0, end), 'latin1').trim().split(/\r?\n/);
    /** @param {string} name */
    const field = (name) =>
      lines
        .filter((line) => line.toLowerCase().startsWith(`${name}:`))
        .map((line) => line.slice(name.length + 1).trim())
        .join();
    const problem = this.check(status, field);
    return problem ? { problem } : { protocol: field('sec-websocket-protocol'), rest: head.subarray(end) };
  }

  /** @param {string} status @param {(name: string) => string} field */
  check(status, field) {
    const protocol = field('sec-websocket-protocol');
    if (!/^HTTP\/1\.1 101\b/.test(status)) return 'Received network error or non-101 status code.';
    if (this.protocols.length > 0 && !protocol) return 'Server did not respond with sent protocols.';
    if (field('upgrade').toLowerCase() !== 'websocket') return 'Server did not set Upgrade header to "websocket".';
    if (!/(^|[ ,])upgrade($|[ ,])/i.test(field('connection')))
      return 'Server did not set Connection header to "upgrade".';
    if (field('sec-websocket-accept') !== proofOf(this.key))
      return 'Incorrect hash received in Sec-WebSocket-Accept header.';
    if (field('sec-websocket-extensions')) return 'Sec-WebSocket-Extensions header does not match.';
    if (protocol && !this.protocols.includes(protocol)) return 'Protocol was not set in the opening handshake.';
    return undefined;
  }
}

module.exports = { Handshake };
