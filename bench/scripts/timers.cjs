// Many timers over fifty delays, of which every third is cancelled.
function run(count) {
  let fired = 0;
  const fire = () => fired++;
  const timers = [];
  for (let i = 0; i < count; i++) timers.push(setTimeout(fire, 1 + (i % 50)));
  for (let i = 0; i < count; i += 3) clearTimeout(timers[i]);
  process.on('exit', () => console.log(`${fired} fired`));
}
run(Number(process.argv[2]));
