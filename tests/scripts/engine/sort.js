// Comparators that never say "equal", or never "greater", are common. Programs rely on V8's results.
const comparators = [
  (a, b) => a.key - b.key,
  (a, b) => (a.key < b.key ? -1 : 1),
  (a, b) => (a.key > b.key ? 1 : -1),
  (a, b) => (a.key > b.key ? -1 : 1),
  (a, b) => (a.key < b.key ? -1 : 0),
  (a, b) => a.key > b.key,
  () => -1,
  () => 1,
];
for (const length of [5, 30, 500]) {
  const items = Array.from({ length }, (_, id) => ({ id, key: (id * id * 7 + id) % 11 }));
  for (const comparator of comparators) {
    const ids = items.toSorted(comparator).map((item) => item.id);
    console.log(
      length,
      ids.slice(0, 12).join(),
      ids.reduce((sum, id, i) => sum + id * i),
    );
  }
}
