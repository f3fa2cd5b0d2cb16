// A pool request that a socket's callback makes can finish in that same poll, if the pool is quick enough.
const fs = require('fs');
const net = require('net');

const WANTED = 'data, first stat, second stat, immediate';
const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function attempt(client, socket, patience) {
  const order = [];
  function note(name) {
    if (order.push(name) < 4) return;
    if (order.join(', ') !== WANTED) return setTimeout(attempt, 1, client, socket, patience * 2);
    console.log(order.join(', '));
    for (const end of [client, socket]) end.destroy();
  }
  socket.once('data', () => {
    note('data');
    fs.stat(__filename, () => note('second stat'));
    block(patience);
    setImmediate(note, 'immediate');
  });
  // The socket becomes ready first, and then the pool's wake-up.
  client.write('x');
  block(patience);
  fs.stat(__filename, () => note('first stat'));
  block(patience);
}

const server = net.createServer().listen(0, '127.0.0.1', () => {
  const client = net.connect({ port: server.address().port, host: '127.0.0.1', noDelay: true });
  server.on('connection', (socket) => {
    server.close();
    setTimeout(attempt, 1, client, socket, 5);
  });
});
