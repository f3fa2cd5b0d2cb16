// A digest of each twenty seeded cases. To see a difference, run tests/fuzz/library.mjs with that seed.
const { answerCase, subjects } = require('../../fuzz/library/cases.cjs');

for (const subject of subjects) {
  for (let first = 1; first <= 200; first += 20) {
    const hash = require('node:crypto').createHash('sha1');
    for (let seed = first; seed < first + 20; seed++) hash.update(answerCase(subject, seed));
    console.log(subject, first, hash.digest('hex').slice(0, 12));
  }
}
