// Child processes, and messages to them.

// Name, form, usual count.
const CASES = [
  ['spawnSync', 'sync', 200],
  ['execFile', 'exec', 200],
  ['fork', 'fork', 10],
  ["16 MB of a child's output", 'output', 4],
  ['a message and its answer, as JSON', 'json', 5000],
  ['a message and its answer, advanced', 'advanced', 5000],
];

export default async function (bench) {
  for (const [name, form, size] of CASES)
    await bench.compare({
      name,
      size,
      contenders: (count) => bench.runtimes(bench.file('scripts/children.cjs'), [form, count]),
    });
}
