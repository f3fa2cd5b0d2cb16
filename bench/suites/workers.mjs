// Workers, messages, cloning, URLs and hashes, beside Node, Bun and Deno.

// Name, script, usual size, and the script's further arguments.
const WORKLOADS = [
  ['start workers in turn', 'start', 10],
  ['messages, one at a time', 'messages', 10_000, 'pingpong'],
  ['messages, streamed', 'messages', 20_000, 'stream'],
  ['messages on one thread', 'channel', 20_000],
  ['clone a small object', 'calls', 20_000, 'cloneSmall'],
  ['clone 10,000 records', 'calls', 5, 'cloneLarge'],
  ['clone a Map, Set, Date and bytes', 'calls', 10_000, 'cloneKinds'],
  ['clone 10,000 dated records', 'calls', 5, 'cloneDated'],
  ['parse a URL', 'calls', 20_000, 'url'],
  ['resolve a relative URL', 'calls', 20_000, 'relativeUrl'],
  ['parse and write a query', 'calls', 20_000, 'query'],
  ['hash a short text', 'calls', 20_000, 'hashSmall'],
  ['HMAC of a short text', 'calls', 20_000, 'hmac'],
  ['hash a megabyte', 'calls', 20, 'hashLarge'],
  ['randomUUID', 'calls', 100_000, 'uuid'],
];

export default async function (bench) {
  for (const [name, script, usual, ...args] of WORKLOADS) {
    const contenders = async (size) => {
      const runtimes = await bench.runtimes(bench.file(`scripts/workers/${script}.cjs`), [size, ...args]);
      // conda-forge's Bun 1.3.11 crashes, or prints nothing, when a worker ends.
      if (script === 'start' || script === 'messages') delete runtimes.bun;
      return runtimes;
    };
    await bench.compare({ name, size: usual, contenders });
  }
}
