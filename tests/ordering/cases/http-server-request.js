const http = require('http');
const net = require('net');

/** Logs a line now, and marks the first tick and the first microtask after it. */
function mark(line) {
  console.log(line);
  process.nextTick(() => console.log(`  tick after ${line}`));
  queueMicrotask(() => console.log(`  microtask after ${line}`));
}

const server = http.createServer((request, response) => {
  mark(`request ${request.url}, complete: ${request.complete}`);
  for (const event of ['resume', 'end', 'close']) request.on(event, () => mark(`request ${event}`));
  for (const event of ['prefinish', 'finish', 'close']) response.on(event, () => mark(`response ${event}`));
  if (request.method === 'GET') return response.end('now', () => mark('end callback'));
  request.on('data', (chunk) => mark(`request data ${chunk}, complete: ${request.complete}`));
  request.on('end', () => {
    response.write('one', () => mark('write callback'));
    setImmediate(() => response.end('two'));
  });
});

server.listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1');
  socket.write('GET /get HTTP/1.1\r\nHost: a\r\n\r\n');
  socket.once('data', () => {
    socket.write('POST /post HTTP/1.1\r\nHost: a\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n0\r\n\r\n');
  });
  socket.on('close', () => server.close());
});
