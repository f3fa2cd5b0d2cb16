// A WebSocket server on loopback. The path says how it behaves, and by default it echoes.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';

function frame(first, payload = '') {
  const body = Buffer.from(payload);
  const head = Buffer.alloc(body.length < 126 ? 2 : body.length < 65536 ? 4 : 10);
  head.set([first, { 2: body.length, 4: 126, 10: 127 }[head.length]]);
  if (head.length > 2) head.writeUIntBE(body.length, head.length === 4 ? 2 : 4, head.length === 4 ? 2 : 6);
  return Buffer.concat([head, body]);
}

const euro = Buffer.from('€');
const OPENINGS = {
  '/pieces': [frame(1, euro.subarray(0, 1)), frame(0x89, 'ping'), frame(0x80, euro.subarray(1))],
  '/goodbye': [frame(0x81, 'last'), frame(0x88, [0x0f, 0xa1, ...Buffer.from('bye')])],
  '/bad-text': [frame(0x81, [0xff])],
  '/bad-opcode': [frame(0x83)],
  '/bad-code': [frame(0x88, [0x03, 0xed])],
  '/stray': [frame(0x80, 'x')],
  '/huge': [Buffer.from([0x82, 127, 0xff, 0, 0, 0, 0, 0, 0, 0])],
};

function echo(socket) {
  let bytes = Buffer.alloc(0);
  socket.on('data', (more) => {
    for (bytes = Buffer.concat([bytes, more]); bytes.length >= 6;) {
      const short = bytes[1] & 127;
      const start = short < 126 ? 6 : short === 126 ? 8 : 14;
      if (bytes.length < start) return;
      const size = short < 126 ? short : short === 126 ? bytes.readUInt16BE(2) : bytes.readUIntBE(4, 6);
      if (bytes.length < start + size) return;
      const payload = bytes.subarray(start, start + size).map((byte, at) => byte ^ bytes[start - 4 + (at % 4)]);
      if (bytes[0] === 0x88) return void socket.end(socket.saidGoodbye ? '' : frame(0x88, payload));
      socket.write(bytes[0] === 0x8a ? frame(0x81, `answered ${payload}`) : frame(bytes[0], payload));
      bytes = bytes.subarray(start + size);
    }
  });
}

function upgrade({ url, headers }, socket) {
  socket.on('error', () => {}).on('end', () => socket.end());
  if (url === '/refuse') return void socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n');
  const key = url === '/bad-key' ? '' : headers['sec-websocket-key'];
  const proof = createHash('sha1').update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  const protocol = headers['sec-websocket-protocol']?.split(', ')[1];
  socket.write(
    `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${proof}\r\n` +
      `${protocol ? `Sec-WebSocket-Protocol: ${protocol}\r\n` : ''}\r\n`,
  );
  for (const byte of Buffer.concat(OPENINGS[url] ?? [])) socket.write(Buffer.of(byte));
  socket.saidGoodbye = url === '/goodbye';
  if (url === '/vanish') socket.end();
  else echo(socket);
}

/** With a key and a certificate, it speaks TLS. */
export async function webSocketServer(identity) {
  const server = (identity ? https.createServer(identity) : http.createServer()).on('upgrade', upgrade);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `ws${identity ? 's' : ''}://127.0.0.1:${server.address().port}`;
}
