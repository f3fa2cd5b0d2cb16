// echo.cjs SOCKETS SIZE COUNT: COUNT messages of SIZE bytes go to an echo server and back.
const net = require('node:net');

const [sockets, size, count] = process.argv.slice(2).map(Number);
const message = Buffer.alloc(size, 'x');
let left = count;
let total = 0;

const server = net.createServer({ noDelay: true }, (peer) => peer.pipe(peer));
server.listen(0, '127.0.0.1', () => {
  let open = sockets;
  for (let index = 0; index < sockets; index++) {
    const socket = net.connect({ port: server.address().port, host: '127.0.0.1', noDelay: true });
    let awaited = 0;
    const send = () => (left-- > 0 ? ((awaited = size), socket.write(message)) : socket.end());
    socket.on('connect', send);
    socket.on('data', (chunk) => {
      total += chunk.length;
      if ((awaited -= chunk.length) === 0) send();
    });
    socket.on('close', () => --open || server.close(() => console.log(String(total))));
  }
});
