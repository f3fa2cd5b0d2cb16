const fs = require('fs');
const net = require('net');

const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const server = net.createServer((socket) => {
  socket.on('data', () => {
    console.log('data');
    fs.stat(__filename, () => console.log('second stat'));
    block(200);
    setImmediate(() => {
      console.log('immediate');
      socket.destroy();
      client.destroy();
      server.close();
    });
  });
  // The socket becomes ready first, and then the pool's wake-up.
  setTimeout(() => {
    client.write('x');
    block(50);
    fs.stat(__filename, () => console.log('first stat'));
    block(200);
  }, 100);
});
let client;
server.listen(0, '127.0.0.1', () => (client = net.connect(server.address().port, '127.0.0.1')));
