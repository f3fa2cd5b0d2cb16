// A chain of messages on one thread, as schedulers use a MessageChannel.
const { port1, port2 } = new MessageChannel();

port2.onmessage = ({ data }) => {
  if (data) return port1.postMessage(data - 1);
  console.log('done');
  port2.close();
};
port1.postMessage(Number(process.argv[2]));
