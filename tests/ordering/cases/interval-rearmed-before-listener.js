const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
let beats = 0;
process.on('uncaughtException', () => {
  setTimeout(() => console.log('timer of the listener'), 1);
  sleep(3);
});
const interval = setInterval(() => {
  console.log('beat', ++beats);
  if (beats === 1) throw new Error('beat');
  clearInterval(interval);
}, 1);
