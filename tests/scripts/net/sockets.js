// Each socket's events in order. The two ends are told apart, since either may be ready first.
const dns = require('dns');
const { once } = require('events');
const fs = require('fs');
const net = require('net');
const os = require('os');
const path = require('path');

const HOST = '127.0.0.1';
const EVENTS = [
  'lookup',
  'connectionAttempt',
  'connectionAttemptFailed',
  'connect',
  'ready',
  'end',
  'finish',
  'timeout',
];
const plain = (text) => text.replace(/:\d{4,5}\b/g, ':PORT').replace(/\/\S*\//g, '');
const describe = (error) => plain(`${error.code} (${error.message}) ${Object.keys(error)}`);

/** Promises what happened to the socket, once it has closed. */
function story(socket) {
  const events = (socket.events = []);
  for (const event of EVENTS) socket.on(event, () => events.push(`${event}/${socket.readyState}`));
  socket.on('error', (error) => events.push(describe(error)));
  return new Promise((resolve) => socket.on('close', (failed) => resolve([...events, `close ${failed}`].join(', '))));
}
const note = (socket, what) => (value) => socket.events.push(`${what} ${value?.code ?? value}`);
const listen = (socket) => socket.on('data', note(socket, 'data'));

async function talk(title, serve, call, { server: serverOptions, client: clientOptions } = {}) {
  const server = net.createServer(serverOptions).listen(0, HOST);
  await once(server, 'listening');
  const client = net.connect({ port: server.address().port, host: HOST, ...clientOptions });
  const stories = [
    story(client),
    new Promise((resolve) => server.on('connection', (peer) => (resolve(story(peer)), serve(peer, client)))),
  ];
  call(client);
  const [ours, theirs] = await Promise.all(stories);
  console.log(`${title}\n  client: ${ours}\n  server: ${theirs}\n  bytes: ${client.bytesWritten} ${client.bytesRead}`);
  await once(server.close(), 'close');
}

async function conversations() {
  await talk(
    'echo',
    (peer) => peer.pipe(peer),
    (client) => listen(client).end('héllo', note(client, 'ended')),
  );
  await talk(
    'corked writes before the connection',
    (peer) => listen(peer),
    (client) => {
      client.cork();
      client.write('61', 'hex', note(client, 'first'));
      client.write(Buffer.from('b'), note(client, 'second'));
      client.events.push(client.bytesWritten, client.pending);
      client.resume().end();
    },
  );
  await talk(
    'half open',
    (peer) => peer.resume().on('end', () => setImmediate(() => peer.end('late'))),
    (client) => listen(client).end(),
    { server: { allowHalfOpen: true } },
  );
  await talk(
    'a write after the other side has ended',
    (peer) => peer.resume().end(),
    (client) =>
      client
        .resume()
        .on('end', () => process.nextTick(() => process.nextTick(() => client.write('x', note(client, 'written'))))),
  );
  await talk(
    'reset',
    (peer) => peer.once('data', () => peer.resetAndDestroy()),
    (client) => client.resume().write('x'),
  );
  await talk(
    'writing to a socket that is gone',
    (peer) => peer.destroy(),
    (client) => {
      const again = (error) => error || client.write('x', again);
      client.resume().on('end', again);
    },
    { client: { allowHalfOpen: true } },
  );
  await talk(
    'timeout',
    (peer) => peer.resume(),
    (client) => client.on('connect', () => client.setTimeout(5, () => client.end())).resume(),
  );
  await talk(
    'destroyed with an error',
    (peer) => peer.resume(),
    (client) => client.on('connect', () => client.destroy(new Error('enough'))),
  );
  await talk(
    'paused on connect',
    (peer) => setImmediate(() => listen(peer).resume()),
    (client) => client.resume().end('kept'),
    { server: { pauseOnConnect: true } },
  );
  await talk(
    'a buffer of its own',
    (peer) => peer.end('abcde'),
    () => {},
    {
      client: {
        onread: {
          buffer: Buffer.alloc(2),
          callback(size, buffer) {
            this.events.push(buffer.toString('utf8', 0, size));
          },
        },
      },
    },
  );
  await talk(
    'by name',
    (peer) => peer.end(),
    (client) => client.resume(),
    {
      client: {
        host: 'example.test',
        lookup: (name, options, done) =>
          setImmediate(done, null, [
            { address: '127.0.0.2', family: 4 },
            { address: HOST, family: 4 },
          ]),
      },
    },
  );

  const large = Buffer.alloc(24 << 20, 'abcdefg');
  await talk(
    'back-pressure',
    (peer, client) => {
      const chunks = [];
      peer.on('end', () => peer.events.push(large.equals(Buffer.concat(chunks))));
      const start = () => (peer.events.push(client.writableLength > 0), peer.on('data', (chunk) => chunks.push(chunk)));
      setTimeout(start, 10);
    },
    (client) => {
      client.events.push(client.write(large, note(client, 'written')));
      client.on('drain', () => (client.events.push('drain'), client.end())).resume();
    },
  );
  await talk(
    'destroyed during a write',
    (peer, client) => client.on('close', () => peer.destroy()),
    (client) => client.on('connect', () => (client.write(large, note(client, 'written')), client.destroy())),
    { server: { pauseOnConnect: true } },
  );
}

async function failures() {
  const server = net.createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address();
  console.log(describe((await once(net.createServer().listen(port, HOST), 'error'))[0]));
  server.maxConnections = 0;
  const dropped = story(net.connect(port, HOST).resume());
  console.log(
    Object.keys((await once(server, 'drop'))[0])
      .sort()
      .join(),
    await dropped,
  );
  for (const act of [
    () => server.listen(0),
    () => net.createServer().listen(70000),
    () => net.connect(),
    () => net.connect(-1),
  ]) {
    try {
      act();
    } catch (error) {
      console.log(describe(error));
    }
  }
  await once(server.close(), 'close');
  console.log(server.address(), server.listening, describe(await new Promise((resolve) => server.close(resolve))));

  const refused = net.connect(port, HOST);
  const told = story(refused);
  refused.write('x', note(refused, 'written'));
  console.log(await told, refused.events.at(-1));
  console.log(await story(net.connect(port, HOST).destroy()));
  console.log(await story(new net.Socket().end('x')));
  console.log(await story(net.connect({ port, host: HOST, signal: AbortSignal.abort() })));
  const lookup = (name, options, done) =>
    done(
      null,
      ['127.0.0.2', HOST].map((address) => ({ address, family: 4 })),
    );
  const [both] = await once(net.connect({ port, host: 'example.test', lookup }), 'error');
  console.log(both.name, both.code, both.errors.map(describe));
}

async function addresses() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'phased-'));
  const file = path.join(folder, 'socket');
  const local = net.createServer((peer) => peer.end(JSON.stringify(peer.address()))).listen(file);
  console.log(local.address() === file, await story(net.connect(file).on('data', (data) => console.log(String(data)))));
  console.log(describe((await once(net.createServer().listen(file), 'error'))[0]));
  await once(local.close(), 'close');
  console.log(fs.readdirSync(folder), await story(net.connect(file)));
  fs.rmdirSync(folder);

  const server = net.createServer((peer) => peer.end(`${peer.remotePort}`)).listen({ port: 0, host: HOST });
  await once(server, 'listening');
  const client = new net.Socket().setNoDelay().setKeepAlive(true, 1000);
  for (const round of ['first', 'again']) {
    const [answer] = await once(client.connect(server.address().port, HOST), 'data');
    console.log(
      round,
      Number(answer) === client.localPort,
      client.remoteAddress,
      client.remoteFamily,
      client.address().family,
    );
    await once(client, 'close');
  }
  console.log(
    ['1.2.3.4', '01.2.3.4', '1.2.3', '::1', 'fe80::1%lo', '::ffff:1.2.3.4', ':::', '', null].map(net.isIP).join(),
  );
  console.log(await dns.promises.lookup('localhost', 4), await dns.promises.lookup('::1', { all: true }));

  const anywhere = net.createServer((peer) => peer.end('found')).listen();
  console.log(await net.connect(anywhere.address().port).setEncoding('utf8').toArray());
  anywhere.close();

  // Neither of these keeps the program alive.
  server
    .removeAllListeners('connection')
    .on('connection', (peer) => peer.unref())
    .unref();
  net.connect(server.address().port, HOST, () => console.log('an unreferenced socket still connects')).unref();
}

conversations().then(failures).then(addresses);
