import { createHash } from 'node:crypto';

export const digest = (text) => createHash('sha256').update(text).digest();

/** Like Math.random, with the same numbers for the same seed. */
export function seeded(seed) {
  let drawn = 0;
  return () => digest(`${seed}/${drawn++}`).readUInt32LE() / 2 ** 32;
}
