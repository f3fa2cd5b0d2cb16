// Seeded cases, one to a line: its subject, seed, input and result. tests/fuzz/library.mjs compares others with Node.
const { answerCase, subjects } = require('../../fuzz/library/cases.cjs');

for (const subject of subjects) for (let seed = 1; seed <= 200; seed++) console.log(subject, answerCase(subject, seed));
