const http = require('http');
const net = require('net');

const server = http.createServer((request, response) => {
  const { url } = request;
  console.log(`request ${url}`);
  process.nextTick(() => console.log(`tick ${url}`));
  for (const event of ['socket', 'finish', 'close']) response.on(event, () => console.log(`response ${event} ${url}`));
  for (const event of ['aborted', 'error', 'end', 'close']) request.on(event, () => console.log(`request ${event} ${url}`));
  if (url === '/1') setImmediate(() => response.end());
  if (url === '/2') response.end();
});

server.listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1');
  socket.write([1, 2, 3, 4].map((number) => `GET /${number} HTTP/1.1\r\nHost: a\r\n\r\n`).join(''));
  socket.once('data', () => socket.end()).on('close', () => server.close());
});
