// What Intl takes from the environment, and what it costs a script that does not use it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { phased } from './support.mjs';

async function printed(source, variables = {}, options = []) {
  const env = { PATH: process.env.PATH, ...variables };
  const run = await phased(['run', ...options, '-e', `console.log(${source})`], { env });
  assert.equal(run.status, 0, run.stderr);
  return run.stdout.trim();
}

test('the default locale follows the environment', async () => {
  const source = 'Intl.NumberFormat().resolvedOptions().locale, 1234.5.toLocaleString()';
  assert.equal(await printed(source, { LC_ALL: 'de_DE.UTF-8', LANG: 'fr_FR' }), 'de-DE 1.234,5');
  assert.equal(await printed(source, { LC_ALL: 'C.UTF-8' }), 'en-US 1,234.5');
});

test('a rule in TZ gives the time that Date has', async () => {
  const source = 'new Date(0).getHours(), new Date(0).toLocaleTimeString("de")';
  assert.equal(await printed(source, { TZ: 'XYZ-3' }), '3 03:00:00');
});

test('"now" is on the virtual clock', async () => {
  const year = 'new Intl.DateTimeFormat("en", { year: "numeric" }).format()';
  const wait = `(days) => days ? setTimeout(wait, 864e5, days - 1) : console.log(${year} - first)`;
  const source = `(first = ${year}, wait = ${wait}, wait(1461), 'waiting')`;
  assert.equal(await printed(source, {}, ['--clock', 'virtual']), 'waiting\n4');
});

test('making a formatter does not open ICU, and using it does', async () => {
  const isOpen = 'require("fs").readFileSync("/proc/self/maps", "utf8").includes("libicu")';
  const made =
    '[new Intl.Segmenter(), new Intl.Collator("en"), new Intl.NumberFormat(), new Intl.DateTimeFormat()].length';
  assert.equal(await printed(`${made}, ${isOpen}, 1e3.toLocaleString("en"), ${isOpen}`), '4 false 1,000 true');
});
