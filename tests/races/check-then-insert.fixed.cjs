// A form is submitted twice. The name is reserved before the first await.
const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const scratchFile = require('./scratch.cjs');

const table = scratchFile('users');
const reserved = new Set();
const names = async () => (await fs.readFile(table, 'utf8')).split('\n').filter(Boolean);

async function register(name) {
  if (reserved.has(name)) return;
  reserved.add(name);
  if ((await names()).includes(name)) return;
  await fs.appendFile(table, `${name}\n`);
}

async function main() {
  await Promise.all([register('ada'), sleep(20).then(() => register('ada'))]);
  assert.deepEqual(await names(), ['ada']);
}
main();
