const cluster = require('cluster');
const { once } = require('events');
const net = require('net');
const { text } = require('stream/consumers');

async function lead() {
  const ports = [];
  for (const name of ['a', 'b']) {
    const worker = cluster.fork({ NAME: name });
    ports.push((await once(worker, 'listening'))[0].port);
    console.log(worker.id, worker.state, worker.isConnected());
  }
  const answers = new Set();
  while (answers.size < 2) answers.add(await text(net.connect(ports[0], '127.0.0.1')));
  console.log(ports[0] === ports[1], [...answers].sort());

  cluster.workers[1].send('hello');
  const [from, message] = await once(cluster, 'message');
  console.log(from.id, message);
  from.kill();
  console.log(await once(from, 'exit'), from.exitedAfterDisconnect);
  const last = cluster.workers[2];
  cluster.disconnect();
  console.log(await once(last, 'exit'), last.exitedAfterDisconnect);
}

if (cluster.isPrimary) lead();
else {
  net.createServer((socket) => socket.end(`${cluster.worker.id}${process.env.NAME}`)).listen(0, '127.0.0.1');
  process.on('message', (message) => process.send(`${message} back`));
}
