// The page of --trace OUT.html, in a real browser.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { after, test as always } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../../chromium.mjs';
import { root } from '../support.mjs';
import { inFolder } from './support.mjs';

// ./dev test installs what this needs; a plain `make check` installs nothing.
const equipped = existsSync(path.join(root, 'node_modules/playwright-core'));
const test = equipped ? always : always.skip;
const browser = equipped ? await launchChromium() : undefined;
after(() => browser?.close());

async function open(t, files, args) {
  const run = await inFolder(t, files, [...args, '--trace', 't.html']);
  assert.equal(run.status, 0, run.stderr);
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, colorScheme: 'light' });
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('request', (request) => request.url().endsWith('/t.html') || trouble.push(request.url()));
  await page.goto(pathToFileURL(path.join(run.cwd, 't.html')).href);
  t.after(() => assert.deepEqual(trouble, []));
  return { page, texts: (selector) => page.locator(selector).allTextContents() };
}

const SOURCE = `function later() {
  setTimeout(() => {
    Promise.resolve().then(() => console.log('inner'));
    console.log('timer');
  }, 5);
}
later();
console.log('</script><img src=x onerror="document.title=1">');`;

test('the page steps, plays and scrubs, and shows the line, stack, queues and cause', async (t) => {
  const { page, texts } = await open(t, SOURCE, ['run', 'a.js']);
  await page.keyboard.press('ArrowRight');
  await page.click('#next');
  assert.deepEqual(await texts('.source .current'), ['  setTimeout(() => {']);
  assert.deepEqual((await texts('.stack li')).slice(0, 2), ['setTimeout()', 'later (a.js:2)']);
  assert.deepEqual(await texts('.chip'), ['5 ms timer from a.js:2']);

  await page.keyboard.press('ArrowDown');
  assert.deepEqual(await texts('.console .current'), ['</script><img src=x onerror="document.title=1">']);
  assert.deepEqual([await page.locator('img').count(), await page.title()], [0, 'a.js · phased']);

  await page.locator('.console .row', { hasText: 'inner' }).click();
  assert.deepEqual(await texts('.cause li'), ['main script', '5 ms timer from a.js:2', 'promise job from a.js:3']);
  assert.deepEqual([await texts('.loop .current'), await texts('.loop .within')], [['microtasks'], ['timers']]);

  await page.locator('#scrub').fill('0');
  assert.equal(await page.locator('.console .future').count(), 3);
  await page.keyboard.press(' ');
  await page.locator('.stack', { hasText: 'main script' }).waitFor();
  await page.keyboard.press(' ');
  await page.keyboard.press('End');
  assert.deepEqual(await texts('.story'), ['The run is over.']);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.notEqual(await background(), light);
});

test('from compare, the modes sit side by side', async (t) => {
  const { page, texts } = await open(t, SOURCE, ['compare', 'a.js']);
  assert.deepEqual(await texts('.mode'), ['node', 'node10', 'browser']);
  await page.locator('.console .row', { hasText: 'timer' }).first().click();
  assert.deepEqual(await texts('.console .current'), ['timer', 'timer', 'timer']);
});

test("a browser's frames show their DOM changes", async (t) => {
  const files = { 'a.html': "<p id=box></p><script>setTimeout(() => { box.style.color = 'red'; }, 1)</script>" };
  const { page, texts } = await open(t, files, ['run', 'a.html']);
  await page.keyboard.press('End');
  assert.match((await texts('.chip')).join(), /#box style\.color = red/);
});

test('with 100,000 callbacks only what is in sight is in the page', async (t) => {
  const source = 'for (let i = 0; i < 100000; i++) setImmediate(console.log, i);';
  const { page, texts } = await open(t, source, ['run', 'a.js']);
  await page.locator('#scrub').fill('100002');
  assert.ok((await texts('.queues dt')).includes('check (100000)'));
  await page.keyboard.press('End');
  assert.equal((await texts('.console .row')).at(-1), '99999');
  assert.ok((await page.locator('*').count()) < 300);
});
