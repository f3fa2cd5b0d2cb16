// chain.cjs COUNT HOW: each step queues the next.
const count = Number(process.argv[2]);
const queue = { setImmediate, queueMicrotask, nextTick: process.nextTick }[process.argv[3]];
let done = 0;
function step() {
  if (++done < count) queue(step);
  else console.log(`${done} steps`);
}
queue(step);
