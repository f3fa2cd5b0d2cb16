// Takes many minutes if the cost of a new key grows with the number of keys.
const COUNT = 300_000;

// While an empty object lives, each record starts from a shape that it shares.
const empty = {};
const records = JSON.parse(`[${Array.from({ length: COUNT }, (_, i) => `{"k${i}":${i}}`)}]`);
console.log(records.length, JSON.stringify([empty, records[0], records.at(-1)]));

const names = {};
const sizes = {};
for (let i = 0; i < COUNT / 3; i++) {
  names[`k${i}`] = `name ${i}`;
  sizes[`k${i}`] = i;
}
console.log(Object.keys(names).length, names.k127, names.k99999, sizes.k128, sizes.k99999);
