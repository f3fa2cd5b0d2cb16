// Starts workers one after another, each to send one message.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

function start(left) {
  if (left) new Worker(__filename).on('exit', () => start(left - 1));
  else console.log('done');
}

if (isMainThread) start(Number(process.argv[2]));
else parentPort.postMessage('hello');
