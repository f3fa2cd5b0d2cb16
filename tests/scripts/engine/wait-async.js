const cells = new Int32Array(new SharedArrayBuffer(16));
console.log(Atomics.waitAsync(cells, 0, 1), Atomics.waitAsync(cells, 0, 0, 0), Atomics.waitAsync.length);
for (const wrong of [new Int32Array(4), new Uint8Array(new SharedArrayBuffer(4)), {}]) {
  try {
    Atomics.waitAsync(wrong, 0, 0);
  } catch (error) {
    console.log(error.name);
  }
}

async function main() {
  const waits = ['first', 'second'].map((name) =>
    Atomics.waitAsync(cells, 0, 0).value.then((outcome) => console.log(name, outcome)),
  );
  console.log('woke', Atomics.notify(cells, 0, 1));
  await waits[0];
  console.log('woke', Atomics.notify(cells, 0));
  await waits[1];

  console.log(await Atomics.waitAsync(cells, 1, 0, 2).value, Atomics.notify(cells, 1));
  const wide = new BigInt64Array(cells.buffer);
  console.log(Atomics.waitAsync(wide, 1, 5n).value);

  const { value } = Atomics.waitAsync(cells, 2, 0);
  const { Worker } = require('node:worker_threads');
  new Worker(`Atomics.notify(require('node:worker_threads').workerData, 2)`, { eval: true, workerData: cells });
  console.log('from a worker', await value);

  // This one does not keep the program alive.
  Atomics.waitAsync(cells, 3, 0).value.then(console.log);
}
const alive = setInterval(() => {}, 1000);
main().then(() => clearInterval(alive));
