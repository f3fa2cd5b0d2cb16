const http = require('http');
const net = require('net');

/** Logs a line now, and marks the first tick and the first microtask after it. */
function mark(line) {
  console.log(line);
  process.nextTick(() => console.log(`  tick after ${line}`));
  queueMicrotask(() => console.log(`  microtask after ${line}`));
}

const ANSWERS = [
  'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n0\r\n\r\n',
  'HTTP/1.1 204 No Content\r\n\r\n',
  'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ncut',
];
const server = net.createServer((peer) => peer.on('data', () => peer[ANSWERS.length > 1 ? 'write' : 'end'](ANSWERS.shift())));
const agent = new http.Agent({ keepAlive: true }).on('free', () => mark('agent free'));

function ask() {
  const request = http.get({ agent, host: '127.0.0.1', port: server.address().port }, (response) => {
    mark(`response ${response.statusCode}, reused: ${request.reusedSocket}`);
    for (const event of ['data', 'aborted', 'error', 'end', 'close']) response.on(event, () => mark(`response ${event}`));
    response.on('close', () => (ANSWERS.length ? setImmediate(ask) : server.close()));
  });
  for (const event of ['socket', 'prefinish', 'finish', 'continue', 'information', 'close'])
    request.on(event, () => mark(`request ${event}`));
  mark('get()');
}
server.listen(0, '127.0.0.1', ask);
