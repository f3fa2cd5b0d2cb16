// Seeded choices that every runtime makes alike.
let state = 1;

const seed = (value) => (state = Math.imul(value, 0x9e3779b1) >>> 0 || 1);

function below(count) {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) % count;
}

const pick = (...choices) => choices[below(choices.length)];
const chance = (oneIn) => below(oneIn) === 0;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const textOf = (most, ...pieces) => times(below(most + 1), () => pick(...pieces)).join('');

/** Runs it twice on the same choices. */
function twice(make) {
  const before = state;
  const first = make();
  state = before;
  return [first, make()];
}

module.exports = { below, chance, pick, seed, textOf, times, twice };
