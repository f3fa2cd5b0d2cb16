// Small objects between a worker and its parent: `pingpong` waits for each answer, `stream` does not.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

if (isMainThread) {
  const count = Number(process.argv[2]);
  const streams = process.argv[3] === 'stream';
  const worker = new Worker(__filename);
  const send = (id) => worker.postMessage({ id, method: 'add', params: [id, 2] });
  let sum = 0;
  worker.on('message', ({ id, result }) => {
    sum += result;
    if (id === count) worker.terminate().then(() => console.log(String(sum)));
    else if (!streams) send(id + 1);
  });
  for (let id = 1; id <= (streams ? count : 1); id++) send(id);
} else {
  parentPort.on('message', ({ id, params }) => parentPort.postMessage({ id, result: params[0] + params[1] }));
}
