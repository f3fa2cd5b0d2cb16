// Random bytes and UUIDs.
const { fillRandom, uuid } = require('native:crypto');

const POOL_SIZE = 2048;
const UUID_SIZE = 16;

/** Small requests share one call to the system. */
const pool = new Uint8Array(POOL_SIZE);
let used = POOL_SIZE;

/**
 * Where `size` fresh bytes are in the pool.
 * @param {number} size
 */
function draw(size) {
  if (used + size > POOL_SIZE) {
    fillRandom(pool);
    used = 0;
  }
  return (used += size) - size;
}

const randomUUID = () => uuid(pool, draw(UUID_SIZE));

/**
 * Evenly from 0 to `range` - 1.
 * @param {number} range Below 2 ** 48.
 */
function randomBelow(range) {
  // The numbers past the last whole multiple would favour small results.
  const limit = 2 ** 48 - (2 ** 48 % range);
  for (;;) {
    let number = 0;
    for (let at = draw(6), end = at + 6; at < end; at++) number = number * 256 + pool[at];
    if (number < limit) return number % range;
  }
}

module.exports = { fillRandom, randomBelow, randomUUID };
