const { once } = require('events');
const { receiveMessageOnPort, markAsUntransferable } = require('worker_threads');

const turn = () => new Promise((resolve) => setImmediate(() => setImmediate(resolve)));

async function creationOrder() {
  const channels = [new MessageChannel(), new MessageChannel(), new MessageChannel()];
  channels.forEach(({ port2 }, i) =>
    port2.on('message', (text) => {
      console.log(i, text);
      if (text !== 'relay') return;
      for (const { port1 } of channels) port1.postMessage('relayed');
      setImmediate(() => console.log('immediate'));
    }),
  );
  channels[2].port1.postMessage('first posted');
  channels[1].port1.postMessage('relay');
  await turn();
  for (const { port1 } of channels) port1.close();
}

async function longestVisit(waiting) {
  const { port1, port2 } = new MessageChannel();
  let count = 0;
  port2.on('message', () => {
    if (++count === 1) setImmediate(() => console.log('visit of', count, port2.close()));
    queueMicrotask(() => port1.postMessage(0));
  });
  for (let i = 0; i < waiting; i++) port1.postMessage(0);
  await once(port2, 'close');
}

async function closing() {
  const { port1, port2 } = new MessageChannel();
  port2.on('message', (text) => {
    console.log(text);
    port2.close(() => console.log('closed'));
  });
  port1.on('message', () => console.log('never')).on('close', () => console.log('peer closed'));
  port1.postMessage('one');
  port1.postMessage('still in this visit');
  await once(port1, 'close');
}

async function listeners() {
  const { port1, port2 } = new MessageChannel();
  const inner = new MessageChannel();
  inner.port1.postMessage('sent before the move');
  port1.postMessage('taken');
  port1.postMessage('once');
  port1.postMessage({ port: inner.port2 }, [inner.port2]);
  console.log(receiveMessageOnPort(port2), port2.hasRef());
  console.log(await once(port2, 'message'), port2.hasRef());
  await turn();
  port2.on('message', (value) => console.log('value', Object.keys(value)));
  const event = await new Promise((resolve) => port2.addEventListener('message', resolve));
  console.log(
    event.ports[0] === event.data.port,
    port2.listenerCount('message'),
    receiveMessageOnPort(event.data.port),
  );
  console.log(receiveMessageOnPort(port2), port2.removeAllListeners('message').listenerCount('message'));
  port1.close();
}

async function broadcast() {
  const [a, b, other] = ['news', 'news', 'other'].map((name) => new BroadcastChannel(name));
  a.onmessage = other.onmessage = () => console.log('never');
  a.postMessage({ n: 1 });
  console.log((await once(b, 'message'))[0].data, b.name);
  for (const channel of [a, b, other]) channel.close();
}

function refusals() {
  const { port1 } = new MessageChannel();
  const pinned = new ArrayBuffer(1);
  markAsUntransferable(pinned);
  for (const given of [[1, [port1]], [1, [pinned]], [() => 1], [1, 2], []]) {
    try {
      port1.postMessage(...given);
    } catch (error) {
      console.log(error.name, error.code);
    }
  }
}

(async () => {
  for (const step of [
    creationOrder,
    () => longestVisit(1),
    () => longestVisit(1500),
    closing,
    listeners,
    broadcast,
    refusals,
  ]) {
    await turn();
    await step();
  }
})();
