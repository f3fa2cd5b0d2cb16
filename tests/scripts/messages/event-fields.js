// What a message's event holds, for values that look like none.
const { port1, port2 } = new MessageChannel();
const values = [undefined, null, 0, 'last'];
port2.onmessage = (event) => {
  const { type, data, origin, lastEventId, source, ports } = event;
  console.log(event instanceof MessageEvent, type, data, [origin, lastEventId], source, ports.length);
  if (data !== 'last') return;
  ports[0].close();
  port2.close();
  const [sender, receiver] = [new BroadcastChannel('a'), new BroadcastChannel('a')];
  receiver.onmessage = (broadcast) => {
    console.log('broadcast', broadcast.data);
    sender.close();
    receiver.close();
  };
  sender.postMessage(undefined);
};
for (const value of values) port1.postMessage(value, value === 'last' ? [new MessageChannel().port1] : []);
