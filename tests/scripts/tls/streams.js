// TLS over an open socket, over TLS and over any Duplex, which may cut the bytes anywhere.
const { once } = require('node:events');
const net = require('node:net');
const { Duplex } = require('node:stream');
const tls = require('node:tls');
const { hear, identity, listen, read } = require('./parts/common.js');

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;

function choppyPair(most) {
  const ends = [0, 1].map(
    (own) =>
      new Duplex({
        read() {},
        write(bytes, _, done) {
          for (let at = 0; at < bytes.length;) ends[1 - own].push(bytes.subarray(at, (at += 1 + below(most))));
          if (below(2)) done();
          else setImmediate(done);
        },
        final: (done) => (ends[1 - own].push(null), done()),
      }),
  );
  return ends;
}

(async () => {
  const echo = tls.createServer({ ...identity('server'), allowHalfOpen: true }, (socket) => socket.pipe(socket));
  const trusted = { ca: read('ca.pem'), servername: 'localhost' };
  for (const most of [7, 300, 20_000, 100_000]) {
    const [near, far] = choppyPair(most);
    echo.emit('connection', far);
    const client = tls.connect({ ...trusted, socket: near });
    const parts = Array.from({ length: 20 }, (_, index) => `${index}`.repeat(below(most * 2)));
    for (const part of parts) client.write(part);
    console.log(most, (await hear(client.end())) === parts.join(''));
  }

  const plain = net.createServer((socket) =>
    socket.once('data', () => {
      socket.write('go ahead');
      const secure = new tls.TLSSocket(socket, { isServer: true, ...identity('server') });
      secure.on('secure', () => echo.emit('connection', secure));
    }),
  );
  const raw = net.connect(await listen(plain));
  raw.on('data', (bytes) => console.log(`in the clear: ${bytes}`)).write('STARTTLS');
  await once(raw, 'data');
  const outer = tls.connect({ ...trusted, socket: raw });
  await once(outer, 'secureConnect');
  const large = 'x'.repeat(3e6);
  const inner = tls.connect({ ...trusted, socket: outer });
  console.log((await hear(inner.end(large))) === large, inner.bytesWritten);
  await once(plain.close(), 'close');

  for (const act of [(socket) => socket.end(), (socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n')]) {
    const wrong = net.createServer((socket) => socket.on('error', () => {}).once('data', () => act(socket)));
    console.log(await hear(tls.connect(await listen(wrong))));
    wrong.close();
  }

  const impatient = tls.createServer({ ...identity('server'), handshakeTimeout: 1 });
  const silent = net.connect(await listen(impatient));
  console.log((await once(impatient, 'tlsClientError'))[0].code);
  silent.destroy();
  impatient.close();
})();
