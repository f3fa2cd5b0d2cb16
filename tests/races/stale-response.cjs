// A search box shows each answer as it comes, so a slow early one replaces the answer to the newer query.
const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const scratchFile = require('./scratch.cjs');

const index = { lo: scratchFile('lo', 'lock, log, loop'), loop: scratchFile('loop', 'loop') };
let shown;

async function search(query) {
  const results = await fs.readFile(index[query], 'utf8');
  shown = results;
}

async function main() {
  await Promise.all([search('lo'), sleep(50).then(() => search('loop'))]);
  assert.equal(shown, 'loop');
}
main();
