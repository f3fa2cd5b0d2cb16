// Plain computing, where a JIT is at its best: make records, sort them, group them and hash the result.
function records(count) {
  let seed = 1;
  const next = () => (seed = (seed * 48271) % 2147483647);
  return Array.from({ length: count }, (_, id) => ({ id, group: `g${next() % 1000}`, score: next() % 100_000 }));
}

function digest(count) {
  const totals = new Map();
  for (const { group, score } of records(count).sort((a, b) => a.score - b.score || a.id - b.id)) {
    let hash = totals.get(group) ?? 0;
    for (let round = 0; round < 50; round++) hash = (Math.imul(hash, 31) + score + round) | 0;
    totals.set(group, hash);
  }
  return [...totals.values()].reduce((a, b) => a ^ b);
}
console.log(`digest ${digest(Number(process.argv[2]))}`);
