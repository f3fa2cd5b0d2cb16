// A chain of callbacks of one kind: promise jobs, for which a trace takes no stack, or immediates, for which it does.
const [count, kind] = [Number(process.argv.at(-2)), process.argv.at(-1)];
const settled = Promise.resolve();
let done = 0;
function step() {
  if (++done === count) console.log(done);
  else if (kind === 'immediates') setImmediate(step);
  else settled.then(step);
}
step();
