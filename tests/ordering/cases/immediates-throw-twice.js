process.on('uncaughtException', (error) => console.log('caught', error.message));
setImmediate(() => {
  throw new Error('first');
});
setImmediate(() => {
  setImmediate(() => console.log('next immediate'));
  setTimeout(() => console.log('timer'), 1);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
  throw new Error('last');
});
