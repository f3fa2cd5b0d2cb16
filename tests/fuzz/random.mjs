import { createHash } from 'node:crypto';

export const digest = (text) => createHash('sha256').update(text).digest();

/** Like Math.random, with the same numbers for the same seed. */
export function seeded(seed) {
  let drawn = 0;
  return () => digest(`${seed}/${drawn++}`).readUInt32LE() / 2 ** 32;
}

/** Choices that are made with a random(). */
export class Dice {
  constructor(random) {
    this.random = random;
  }

  below = (count) => Math.floor(this.random() * count);
  between = (least, most) => least + this.below(most - least + 1);
  chance = (odds) => this.random() < odds;
  pick = (choices) => choices[this.below(choices.length)];
  /** One of the words in a text. */
  word = (words) => this.pick(words.trim().split(/\s+/));
  maybe = (odds, text) => (this.chance(odds) ? text : '');
  several = (least, most, make) => Array.from({ length: this.between(least, most) }, (_, index) => make(index));

  /** One of these rows, each of which begins with its weight. */
  weighted(rows) {
    let left = this.random() * rows.reduce((sum, [weight]) => sum + weight, 0);
    return rows.find(([weight]) => (left -= weight) < 0);
  }
}
