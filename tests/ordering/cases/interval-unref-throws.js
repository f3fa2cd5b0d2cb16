const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
let beats = 0;
process.on('uncaughtException', () => console.log('caught'));
const interval = setInterval(() => {
  console.log('beat', ++beats);
  if (beats === 2) return clearInterval(interval);
  setImmediate(() => console.log('immediate'));
  sleep(3);
  throw new Error('beat');
}, 1).unref();
setImmediate(() => setImmediate(() => {}));
sleep(3);
