// A search box shows only the answer to its latest query.
const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const scratchFile = require('./scratch.cjs');

const index = { lo: scratchFile('lo', 'lock, log, loop'), loop: scratchFile('loop', 'loop') };
let shown;
let latest;

async function search(query) {
  latest = query;
  const results = await fs.readFile(index[query], 'utf8');
  if (query === latest) shown = results;
}

async function main() {
  await Promise.all([search('lo'), sleep(50).then(() => search('loop'))]);
  assert.equal(shown, 'loop');
}
main();
