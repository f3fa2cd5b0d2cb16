// A heap keeps its contents as it grows past the size at which it takes huge pages, shrinks and grows again.
const record = (id) => ({ id, name: `record ${id}`, tags: [id % 7, id % 11] });
const isWhole = ({ id, name, tags }) => name === `record ${id}` && tags[0] === id % 7 && tags[1] === id % 11;

let kept = [];
for (const every of [1000, 3, 50_000]) {
  const records = Array.from({ length: 120_000 }, (_, id) => record(id));
  console.log(records.every(isWhole), kept.length, kept.every(isWhole));
  kept = records.filter(({ id }) => id % every === 0);
}
