// Text goes out as UTF-8 and is counted in bytes, whether the kernel takes it at once or in parts.
const net = require('node:net');

const texts = ['plain', '', 'é€😀', 'lone \ud800 and \udc00', 'ü'.repeat(6_000_000), 'last'];
const server = net.createServer(async (socket) => {
  const bytes = Buffer.concat(await socket.toArray());
  console.log(bytes.length, bytes.equals(Buffer.from(texts.join(''))));
  server.close();
});

server.listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1', async () => {
    for (const text of texts) {
      await new Promise((resolve) => socket.write(text, resolve));
      console.log(socket.bytesWritten);
    }
    socket.end();
  });
});
