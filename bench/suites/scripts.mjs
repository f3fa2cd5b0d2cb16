// Whole processes that schedule callbacks, beside Node, Bun and Deno.
const FIFTH = 1 / 5;

// Name, script, usual size, target, and the script's further arguments.
const WORKLOADS = [
  ['start a one-line script', 'hello.cjs', undefined, { speed: 3, memory: FIFTH }],
  ['chained setImmediate', 'chain.cjs', 100_000, { speed: 4, memory: FIFTH }, 'setImmediate'],
  ['timers, a third cancelled', 'timers.cjs', 500_000, { speed: 1.5, memory: 1 / 2 }],
  ['replace deadlines among 5,000', 'deadlines.cjs', 500_000, { speed: 1, memory: FIFTH }],
  ['chained queueMicrotask', 'chain.cjs', 1_000_000, { speed: 0.7, memory: FIFTH }, 'queueMicrotask'],
  ['chained nextTick', 'chain.cjs', 1_000_000, { speed: 0.4, memory: FIFTH }, 'nextTick'],
  ['a loop of await', 'await.cjs', 500_000, { speed: 0.8, memory: FIFTH }],
  ['plain computing', 'compute.cjs', 20_000, {}],
];

export default async function (bench) {
  for (const [name, script, usual, target, ...args] of WORKLOADS) {
    const contenders = (size) => bench.runtimes(bench.file(`scripts/${script}`), size ? [size, ...args] : []);
    await bench.compare({ name, size: usual, target, contenders });
  }
}
