// The settings are kept once they have loaded, so a second caller during the load starts another.
const assert = require('node:assert/strict');
const fs = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const scratchFile = require('./scratch.cjs');

const file = scratchFile('settings.json', '{"retries": 3}');
let settings;

const load = async () => JSON.parse(await fs.readFile(file, 'utf8'));

async function getSettings() {
  if (!settings) settings = await load();
  return settings;
}

async function main() {
  const [first, second] = await Promise.all([getSettings(), sleep(20).then(getSettings)]);
  assert.ok(first === second, 'the settings were loaded twice');
}
main();
