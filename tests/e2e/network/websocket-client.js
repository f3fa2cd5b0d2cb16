// Talks to websocket-server.mjs. The test puts `const server = URL` above this.
/* global server */
const brief = (data) =>
  typeof data === 'string'
    ? `${data.slice(0, 20)} ${data.length}`
    : `${data.constructor.name} ${data.size ?? data.byteLength}`;

function attempt(action) {
  try {
    action();
  } catch (error) {
    console.log(`threw ${error.name}`);
  }
}

function talk(path, { protocols, begin, open, messages, close = [] } = {}) {
  console.log(path);
  const socket = new WebSocket(server + path, protocols);
  const { promise, resolve } = Promise.withResolvers();
  socket.onopen = () => (console.log(`  open ${socket.readyState} "${socket.protocol}"`), open?.(socket));
  socket.onerror = (event) => console.log(`  ${event.constructor.name} ${socket.readyState}`);
  socket.onmessage = ({ data, origin }) => {
    console.log(`  message ${brief(data)} ${origin === server}`);
    if (--messages === 0) socket.close(...close);
  };
  socket.onclose = ({ code, reason, wasClean }) =>
    resolve(console.log(`  close ${code} "${reason}" ${wasClean} ${socket.readyState}`));
  begin?.(socket);
  return promise;
}

(async () => {
  attempt(() => new WebSocket(`${server}/#`));
  attempt(() => new WebSocket(server.replace(/^wss?/, 'ftp')));
  attempt(() => new WebSocket(server, ['a', 'a']));
  attempt(() => new WebSocket(server, 'a\r\nb'));
  await talk('/echo', {
    protocols: ['a', 'b'],
    begin: (socket) => attempt(() => socket.send('early')),
    open(socket) {
      for (const size of [0, 125, 126, 65535, 65536, 300000]) socket.send('x'.repeat(size));
      socket.send(new Uint16Array(3));
      socket.send(new Blob(['blob']));
      attempt(() => socket.close(1001));
      attempt(() => socket.close(1000, '€'.repeat(42)));
    },
    messages: 8,
    close: [3000, 'done'],
  });
  await talk('/buffers', {
    open(socket) {
      socket.binaryType = 'arraybuffer';
      socket.send(new ArrayBuffer(5));
      console.log(`  buffered ${socket.bufferedAmount}`);
    },
    messages: 1,
  });
  await talk('/pieces', { messages: 2 });
  await talk('/no-protocol', { protocols: 'a' });
  await talk('/impatient', { begin: (socket) => socket.close() });
  for (const path of 'goodbye vanish refuse bad-key bad-text bad-opcode bad-code stray huge'.split(' '))
    await talk(`/${path}`);
})();
