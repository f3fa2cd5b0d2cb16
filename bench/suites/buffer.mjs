// Buffer's codecs and number methods, beside Node, Bun and Deno.
const WORKLOADS = [
  ['short text to bytes and back', 'short', 100_000],
  ['100 kB of UTF-8 to bytes and back', 'utf8', 200],
  ['100 kB to base64 and back', 'base64', 200],
  ['write and read a number', 'numbers', 200_000],
];

export default async function (bench) {
  for (const [name, kind, usual] of WORKLOADS) {
    const contenders = (size) => bench.runtimes(bench.file('scripts/buffer.cjs'), [size, kind]);
    await bench.compare({ name, size: usual, contenders });
  }
}
