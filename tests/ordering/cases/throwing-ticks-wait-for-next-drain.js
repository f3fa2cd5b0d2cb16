process.on('uncaughtException', (error) => console.log('caught', error.message));

function throwFromTicks(name, count, pause, next) {
  setImmediate(() => {
    console.log(name, 'immediate');
    setTimeout(next, pause);
  });
  for (let i = 1; i <= count; i++) {
    process.nextTick(() => {
      throw new Error(`${name} ${i}`);
    });
  }
  process.nextTick(() => console.log(name, 'last tick'));
}

// Node's own background work ends, with drains of its own, during the first pause.
throwFromTicks('main', 5, 250, () => {
  throwFromTicks('timer', 1, 1, () => setImmediate(() => throwFromTicks('check', 1, 1, () => {})));
});
