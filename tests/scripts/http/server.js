// What a server puts on the wire.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { attempt, show, talk, using } = require('./parts/wire.js');

const LAST = 'GET /last HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n';
const get = (fields = '') => `GET / HTTP/1.1\r\nHost: a\r\n${fields}\r\n`;

/** A second request follows, whose answer shows that the connection lasted. */
function wire(name, handler, text = get(), options = {}, prepare = () => {}) {
  const server = http.createServer(options, (req, res) => (req.url === '/last' ? res.end() : handler(req, res)));
  prepare(server);
  return using(server, async (port) => show(name, await talk(port, text.includes('1.0') ? text : text + LAST)));
}

const echo = async (req, res) => res.end(JSON.stringify([`${await req.toArray()}`, req.trailers]));

async function main() {
  await wire('text', (req, res) => res.end('é'));
  await wire('bytes', (req, res) => res.end(Buffer.from('ab')));
  await wire('chunks', (req, res) => (res.write('6162', 'hex'), res.write(''), res.end('c')));
  await wire('corked', (req, res) => (res.write('a'), res.cork(), res.write('b'), res.write('c'), res.end()));
  await wire('head', (req, res) => res.end('dropped'), get().replace('GET', 'HEAD'));
  await wire('204', (req, res) => res.writeHead(204).end('dropped'));
  await wire('1.0', (req, res) => (res.write('a'), res.end()), 'GET / HTTP/1.0\r\n\r\n');
  await wire('headers', (req, res) => {
    res
      .setHeader('A', [1, 2])
      .appendHeader('a', 3)
      .setHeader('Cookie', ['b', 'c'])
      .setHeader('Gone', 1)
      .removeHeader('gone');
    res.writeHead(299, 'Fine', { cookie: ['d', 'e'], F: 'g' }).end();
  });
  await wire('trailers', (req, res) => (res.setHeader('Trailer', 'T').addTrailers({ T: 1 }), res.end('a')));
  await wire(
    'interim',
    (req, res) => (res.writeEarlyHints({ link: '</a>; rel=preload' }), res.writeProcessing(), res.end()),
  );
  const repeated = 'Age: 1\r\nAge: 2\r\nCookie: a\r\nCookie: b\r\nX: c\r\nx: d\r\nSet-Cookie: e\r\nConstructor: f\r\n';
  await wire('repeated', (req, res) => res.end(JSON.stringify([req.headers, req.headersDistinct.x])), get(repeated));
  await wire('upload', echo, `${get('Transfer-Encoding: chunked\r\n')}1\r\na\r\n0\r\nT: v\r\n\r\n`);
  await wire('continue', echo, `${get('Expect: 100-continue\r\nContent-Length: 1\r\n')}a`);
  await wire('expectation', echo, get('Expect: more\r\n'));
  await wire('no host', echo, 'GET / HTTP/1.1\r\n\r\n');
  await wire('large head', echo, get(`A: ${'a'.repeat(200)}\r\n`), { maxHeaderSize: 100 });
  await wire('many headers', echo, get('A: a\r\n'.repeat(1000)));
  await wire('two lengths', echo, get('Content-Length: 1\r\nTransfer-Encoding: chunked\r\n'));
  await wire('insecure', (req, res) => res.end(req.headers.a), 'GET / HTTP/1.1\nHost: a\nA: \x01\n\n', {
    insecureHTTPParser: true,
  });
  await wire(
    'one request',
    (req, res) => res.end(),
    get(),
    {},
    (server) => (server.maxRequestsPerSocket = 1),
  );
  await wire('upgrade', echo, get('Connection: upgrade\r\nUpgrade: x\r\n'), {}, (server) =>
    server.on('upgrade', (req, socket, rest) => socket.end(rest)),
  );

  await wire('mistakes', (req, res) => {
    for (const value of ['a\r\nB: c', 'a\n', '\0', 'Ā', undefined])
      attempt('value', () => void res.setHeader('A', value));
    attempt('name', () => void res.setHeader('A\r\nB', 'c'));
    attempt('list', () => void res.writeHead(200, ['A', ['b', 'c\n']]));
    attempt('trailer', () => res.addTrailers({ A: 'b\r\n' }));
    attempt('reason', () => void res.writeHead(200, 'a\r\nB: c'));
    attempt('status', () => void res.writeHead(1000));
    attempt('chunk', () => res.write(1));
    res.writeHead(200, 'OK').end();
    attempt('late', () => void res.setHeader('A', 'b'));
  });

  for (const [name, text] of [
    ['slow head', 'GET / HT'],
    ['slow body', get('Content-Length: 1\r\n')],
    ['silence', ''],
  ]) {
    const server = http.createServer({ requestTimeout: 20, connectionsCheckingInterval: 5 }, () => {});
    await using(server, async (port) => show(name, await talk(port, text)));
  }
  const idle = http.createServer({ keepAliveTimeout: 1, keepAliveTimeoutBuffer: 0 }, (req, res) => res.end());
  await using(idle, async (port) => show('idle', await talk(port, get())));

  const tunnels = http.createServer().on('upgrade', async (req, stream) => {
    stream.write('ready');
    const body = await req.toArray();
    stream.once('data', (rest) => stream.end(`${body} then ${rest}`));
  });
  await using(tunnels, async (port) => {
    const socket = net.connect(port, '127.0.0.1');
    socket.write(get('Connection: upgrade\r\nUpgrade: x\r\nContent-Length: 4\r\n'));
    await once(socket, 'data');
    socket.write('bodyrest');
    show('upgrade with a body', `${await socket.toArray()}`);
  });
}
main();
