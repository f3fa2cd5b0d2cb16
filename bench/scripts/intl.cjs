// Sorts and formats for a locale: intl.cjs COUNT KIND.
const [count, kind] = [Number(process.argv.at(-2)), process.argv.at(-1)];

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647);
const words = () => Array.from({ length: count }, (_, i) => random().toString(36) + (i % 10 ? '' : 'é'));

function repeat(format) {
  let length = 0;
  for (let i = 0; i < count; i++) length += format(random()).length;
  return length;
}

const KINDS = {
  localeCompare: () => words().sort((a, b) => a.localeCompare(b))[0],
  collator: () => words().sort(new Intl.Collator('de', { numeric: true }).compare)[0],
  number: () => repeat((value) => (value / 100).toLocaleString()),
  currency: () => repeat((value) => value.toLocaleString('de', { style: 'currency', currency: 'EUR' })),
  date: () => repeat((value) => new Date(value * 1000).toLocaleString()),
  zoned: () => repeat((value) => new Date(value * 1000).toLocaleDateString('en-CA', { timeZone: 'Asia/Tokyo' })),
};

console.log(KINDS[kind]());
