// Takes many minutes if keys that differ only in their high bits fall into one bucket.
function lookUp(name, count, rounds, keyOf) {
  const keys = Array.from({ length: count }, (_, i) => keyOf(i));
  const set = new Set(keys);
  let found = 0;
  for (let round = 0; round < rounds; round++) for (const key of keys) found += set.has(key);
  console.log(name, set.size, found);
}

lookUp('small integers', 1000, 100, (i) => i);
lookUp('pairs packed in a number', 200_000, 1, (i) => 2 ** 52 + i * 2 ** 32 + i);
lookUp('BigInts', 50_000, 1, (i) => BigInt(i) << 64n);
lookUp('objects', 50_000, 1, () => ({}));
console.log(new Set([0, -0, 1, 0.5 + 0.5, NaN, 0 / 0, 1n, 2n ** 64n, 4n ** 32n]).size);
