// console.log into a pipe, beside Node. Bun and Deno print objects their own way, so they run only the strings.
const WORKLOADS = [
  ['console.log of short strings', 'strings', 50_000],
  ['console.log of 19 kB strings', 'pages', 500],
  ['console.log of strings and numbers', 'mixed', 50_000, ['node']],
  ['console.log with a format', 'formats', 50_000, ['node']],
  ['console.log of small objects', 'objects', 20_000, ['node']],
  ['console.log of 60 objects at once', 'lists', 500, ['node']],
  ['console.log of class instances', 'instances', 20_000, ['node']],
  ['console.log of Maps', 'maps', 5_000, ['node']],
  ['console.log of objects with a function', 'handlers', 5_000, ['node']],
  ['console.log of objects with a Buffer', 'buffers', 2_000, ['node']],
];

export default async function (bench) {
  for (const [name, kind, usual, peers] of WORKLOADS) {
    const contenders = (size) => bench.runtimes(bench.file('scripts/console.cjs'), [size, kind], peers);
    await bench.compare({ name, size: usual, contenders });
  }
}
