import { once } from 'node:events';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url));
  const bytes = new Uint8Array(100_000).fill(1);
  worker.postMessage(bytes, [bytes.buffer]);
  const [back] = await once(worker, 'message');
  console.log(bytes.length, back.length, back[99_999]);
  console.log(await worker.terminate(), await worker.terminate());
} else {
  parentPort.on('message', (bytes) => parentPort.postMessage(bytes.fill(2), { transfer: [bytes.buffer] }));
}
