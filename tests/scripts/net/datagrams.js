const dgram = require('dgram');
const { once } = require('events');

(async () => {
  const server = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.on('message', (bytes, from) => {
    console.log(`${bytes}`, from.address, from.family, from.size);
    server.send(bytes.reverse(), from.port, from.address);
  });

  const client = dgram.createSocket('udp4');
  for (const args of [['plain'], [Buffer.from('a slice'), 2, 5], [['in ', Buffer.from('parts')]], ['']]) {
    client.send(...args, port, '127.0.0.1', (error, size) => console.log('sent', error, size));
    console.log('back', `${(await once(client, 'message'))[0]}`);
  }
  client.connect(port, '127.0.0.1');
  await once(client, 'connect');
  client.send('connected');
  await once(client, 'message');
  console.log(client.remoteAddress().port === port, client.setTTL(9));
  console.log((await new Promise((resolve) => client.send(Buffer.alloc(70000), resolve))).code);

  const rival = dgram.createSocket('udp4').bind(port, '127.0.0.1');
  console.log((await once(rival, 'error'))[0].code);
  for (const socket of [rival, client, server]) await once(socket.close(), 'close');
  for (const use of [() => client.send('late'), () => dgram.createSocket('tcp'), () => server.address()])
    try {
      use();
    } catch ({ code }) {
      console.log(code);
    }
})();
