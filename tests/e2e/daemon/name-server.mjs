// A DNS server on loopback, over UDP and TCP.
import dgram from 'node:dgram';
import { once } from 'node:events';
import net from 'node:net';

const CODES = { A: 1, NS: 2, CNAME: 5, SOA: 6, PTR: 12, MX: 15, TXT: 16, AAAA: 28, SRV: 33, NAPTR: 35, TLSA: 52, CAA: 257 };
const ANY = 255;
const UDP_LIMIT = 512;

const words = (...numbers) => Buffer.from(numbers.flatMap((number) => [number >> 8, number & 255]));
const texts = (pieces) => Buffer.concat(pieces.map((piece) => Buffer.from([piece.length, ...Buffer.from(piece)])));
const domain = (name) => texts([...name.split('.'), '']);
const withHost = (value) => {
  const parts = value.split(' ');
  return Buffer.concat([words(...parts.slice(0, -1).map(Number)), domain(parts.at(-1))]);
};

function encode(owner, [type, value]) {
  const data = Buffer.isBuffer(value)
    ? value
    : type === 'A'
      ? Buffer.from(value.split('.').map(Number))
      : type === 'AAAA'
        ? words(...value.split(':').map((group) => parseInt(group, 16)))
        : type === 'TXT'
          ? texts([value].flat())
          : withHost(value);
  return Buffer.concat([domain(owner), words(CODES[type], 1, 0, 60, data.length), data]);
}

function answer(zone, query, limit) {
  const labels = [];
  let at = 12;
  for (; query[at]; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
  const name = labels.join('.');
  const entry = zone[name.toLowerCase()] ?? 3;
  const found = typeof entry === 'function' ? entry() : entry;
  if (found === 'silence') return undefined;
  const asked = query.readUInt16BE(at + 1);
  const records = Array.isArray(found) ? found.filter(([type]) => [CODES[type], ANY].includes(asked) || type === 'CNAME') : [];
  const reply = (flags, list) =>
    Buffer.concat([query.subarray(0, 2), words(0x8180 | flags, 1, list.length, 0, 0), query.subarray(12, at + 5), ...list]);
  const whole = reply(Array.isArray(found) ? 0 : found, records.map((record) => encode(name, record)));
  return whole.length > limit ? reply(0x200, []) : whole;
}

/** `zone` gives each name its `[type, value]` records, an error's code or 'silence'; or a function for one of those. */
export async function nameServer(t, zone) {
  for (;;) {
    const tcp = net.createServer((socket) =>
      socket
        .on('error', () => socket.destroy())
        .on('data', (bytes) => {
          const reply = answer(zone, bytes.subarray(2), Infinity);
          socket.write(Buffer.concat([words(reply.length), reply]));
        }),
    );
    const udp = dgram.createSocket('udp4', (query, { port, address }) => {
      const reply = answer(zone, query, UDP_LIMIT);
      if (reply) udp.send(reply, port, address);
    });
    t.after(() => [tcp, udp].forEach((server) => server.close()));
    await once(tcp.listen(0, '127.0.0.1'), 'listening');
    const { port } = tcp.address();
    if (await once(udp.bind(port, '127.0.0.1'), 'listening').catch(() => false)) return `127.0.0.1:${port}`;
  }
}
