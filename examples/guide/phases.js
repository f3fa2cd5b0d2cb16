require('fs').stat(__filename, () => {
  console.log('poll');
  setTimeout(() => console.log('timers'), 0);
  setImmediate(() => console.log('check'));
  const { port1 } = new MessageChannel();
  port1.on('close', () => console.log('close'));
  port1.close();
});
