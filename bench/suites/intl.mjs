// Sorting and formatting for a locale, beside Node, Bun and Deno.
const WORKLOADS = [
  ['sort with localeCompare', 'localeCompare', 100_000],
  ['sort with a numeric Collator', 'collator', 100_000],
  ["a number's toLocaleString", 'number', 20_000],
  ['the same, as a currency', 'currency', 10_000],
  ["a date's toLocaleString", 'date', 10_000],
  ['toLocaleDateString in a time zone', 'zoned', 10_000],
];

export default async function (bench) {
  for (const [name, kind, usual] of WORKLOADS) {
    const contenders = (size) => bench.runtimes(bench.file('scripts/intl.cjs'), [size, kind]);
    await bench.compare({ name, size: usual, contenders });
  }
}
