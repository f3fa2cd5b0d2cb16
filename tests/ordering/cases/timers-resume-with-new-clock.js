const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
process.on('uncaughtException', () => console.log('caught'));
setTimeout(() => {
  setImmediate(() => console.log('immediate'));
  setTimeout(() => console.log('second timer'), 1);
  sleep(3);
  throw new Error('first timer');
}, 1);
