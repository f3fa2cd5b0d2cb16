// Whole processes that schedule callbacks, beside Node, Bun and Deno.

// Name, script, usual size, target, and the script's further arguments.
const WORKLOADS = [
  ['start a one-line script', 'hello.cjs', undefined, { speed: 5, memory: 1 / 7 }],
  ['chained setImmediate', 'chain.cjs', 100_000, { speed: 8, memory: 1 / 10 }, 'setImmediate'],
  ['timers, a third cancelled', 'timers.cjs', 500_000, { speed: 1.5, memory: 1 / 2 }],
  ['replace deadlines among 5,000', 'deadlines.cjs', 500_000, { speed: 1.5, memory: 1 / 10 }],
  ['chained queueMicrotask', 'chain.cjs', 1_000_000, { speed: 1, memory: 1 / 8 }, 'queueMicrotask'],
  ['chained nextTick', 'chain.cjs', 1_000_000, { speed: 0.6, memory: 1 / 10 }, 'nextTick'],
  ['a loop of await', 'await.cjs', 500_000, { speed: 0.8, memory: 1 / 8 }],
  ['a loop of async calls', 'promises.cjs', 500_000, { speed: 0.5, memory: 1 / 8 }, 'calls'],
  ['a loop of then', 'promises.cjs', 500_000, { speed: 0.5, memory: 1 / 8 }, 'steps'],
  ['one long chain of then', 'promises.cjs', 100_000, {}, 'chain'],
  ['an async generator', 'promises.cjs', 200_000, {}, 'generator'],
  ['Promise.all in tens', 'promises.cjs', 200_000, {}, 'batches'],
  ['plain computing', 'compute.cjs', 20_000, {}],
  ...['parser', 'records', 'text', 'classes', 'collections'].map((kind) => [
    `everyday code: ${kind}`,
    'language.cjs',
    10_000,
    {},
    kind,
  ]),
];

export default async function (bench) {
  for (const [name, script, usual, target, ...args] of WORKLOADS) {
    const contenders = (size) => bench.runtimes(bench.file(`scripts/${script}`), size ? [size, ...args] : []);
    await bench.compare({ name, size: usual, target, contenders });
  }
}
