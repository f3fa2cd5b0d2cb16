const net = require('net');

const server = net.createServer((peer) => {
  server.close();
  peer.on('data', () => console.log('data at the peer'));
  // By now the client has connected, and no earlier event is left over.
  setTimeout(() => setImmediate(() => client.end('x', () => console.log('shut down'))), 100);
});
let client;
server.listen(0, '127.0.0.1', () => {
  client = net.connect(server.address().port, '127.0.0.1');
});
