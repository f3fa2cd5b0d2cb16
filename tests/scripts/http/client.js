// Requests, agents, back-pressure and the async context.
const { AsyncLocalStorage } = require('node:async_hooks');
const channels = require('node:diagnostics_channel');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { answerTo, attempt, request, show, using } = require('./parts/wire.js');

async function describe(req, res) {
  const fields = req.rawHeaders.join(' ').replace(/:\d+/, ':PORT');
  res.end(`${req.method} ${req.url} ${fields} [${Buffer.concat(await req.toArray())}] ${req.rawTrailers}`);
}

async function requests(port) {
  const sent = async (name, options, finish = (req) => req.end()) =>
    show(name, (await answerTo(finish(request(port, options)))).text);
  await sent('get', { path: '/a?b', auth: 'me:secret' });
  await sent('post', { method: 'post' }, (req) => req.end('é'));
  await sent('chunks', { method: 'PUT' }, (req) => (req.write('a'), req.addTrailers({ T: 1 }), req.end('b')));
  await sent('list', { headers: ['Host', 'a', 'B', 1, 'B', 2] });
  await sent('continue', { method: 'PUT', headers: { Expect: '100-continue' } }, (req) =>
    req.on('continue', () => req.end('a')),
  );
  for (const options of [
    { path: '/a b' },
    { path: '/\r\n' },
    { method: 'A B' },
    { headers: { A: '\n' } },
    { protocol: 'ftp:' },
  ])
    attempt('mistake', () => request(port, options));
}

async function agents(port) {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
  const storage = new AsyncLocalStorage();
  const sockets = new Set();
  const ask = (id) =>
    new Promise((resolve) => {
      const req = request(port, { agent }).on('socket', (socket) => sockets.add(socket));
      req.on('response', (res) => res.resume().on('end', () => resolve(storage.getStore() === id))).end();
    });
  const counts = () =>
    [agent.sockets, agent.requests, agent.freeSockets].map((lists) => Object.values(lists).flat().length);
  const asked = [1, 2, 3, 4, 5].map((id) => storage.run(id, ask, id));
  show('in use, waiting, free', counts());
  show('contexts', await Promise.all(asked), sockets.size);
  await new Promise(setImmediate);
  show('in use, waiting, free', counts());
  show('reused', await storage.run(6, ask, 6), sockets.size);
  agent.destroy();
}

async function published(port) {
  const names = ['client.request.created', 'client.request.start', 'client.response.finish'];
  names.push('server.request.start', 'server.response.created', 'server.response.finish');
  const heard = [];
  const hear = (message, name) => heard.push(`${name} ${Object.keys(message)}`);
  for (const name of names) channels.subscribe(`http.${name}`, hear);
  await answerTo(request(port).end());
  for (const name of names) channels.unsubscribe(`http.${name}`, hear);
  show('channels', heard);
}

/** The events of a request whose server sends this and then ends, or else says nothing. */
function events(name, answer, options, act = () => {}) {
  const server = net.createServer((peer) =>
    peer.on('error', () => {}).once('data', () => answer === null || peer.end(answer)),
  );
  return using(server, async (port) => {
    const seen = [];
    const watch = (emitter, who, names) =>
      names.forEach((event) => emitter.on(event, (it) => seen.push(`${who} ${event} ${it?.code ?? ''}`.trim())));
    const req = request(port, options).end();
    watch(req, 'req', ['response', 'timeout', 'error', 'close']);
    req.on('response', (res) => watch(res, 'res', ['data', 'aborted', 'error', 'end', 'close']));
    act(req);
    await new Promise((resolve) => req.on('close', () => setImmediate(resolve)));
    show(name, seen);
  });
}

/** Neither end takes more than it has room for while the other is not reading. */
async function backPressure() {
  const [COUNT, PIECE] = [1024, Buffer.alloc(64 * 1024)];
  let made = 0;
  const source = new Readable({ read: () => source.push(made++ < COUNT ? PIECE : null) });
  await using(
    http.createServer((req, res) => req.pipe(res)),
    async (port) => {
      const req = request(port, { method: 'PUT' });
      const sending = pipeline(source, req);
      const [res] = await once(req, 'response');
      for (let before; made !== before; await new Promise((resolve) => setTimeout(resolve, 20))) before = made;
      show('held back', made < COUNT);
      let size = 0;
      for await (const chunk of res) size += chunk.length;
      await sending;
      show('echoed', size);
    },
  );
}

async function main() {
  for (const action of [requests, agents, published]) await using(http.createServer(describe), action);
  await events('until the end', 'HTTP/1.0 200 OK\r\n\r\na');
  await events('cut short', 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\na');
  await events('hang up', '');
  await events('garbage', 'nonsense');
  await events('timeout', null, { timeout: 5 }, (req) => req.on('timeout', () => req.destroy()));
  await events('signal', null, { signal: AbortSignal.timeout(5) });
  await events('abort', null, {}, (req) => req.abort());
  await events('connect', 'HTTP/1.1 200 OK\r\n\r\nrest', { method: 'CONNECT', path: 'a:1' }, (req) =>
    req.on('connect', (res, socket, rest) => (show('tunnel', `${rest}`), socket.destroy())),
  );
  await backPressure();
}
main();
