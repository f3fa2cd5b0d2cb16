// What the tests of the trace page and the playground share.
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
export const test = equipped ? always : always.skip;
const browser = equipped ? await launchChromium() : undefined;
after(() => browser?.close());

export const PHONE = { viewport: { width: 390, height: 600 }, hasTouch: true, isMobile: true };

/** Opens the address, and fails the test if the page throws or asks for anything that is not below it. */
export async function visit(t, address, options) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, colorScheme: 'light', ...options });
  const trouble = [];
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('request', (request) => request.url().startsWith(address) || trouble.push(request.url()));
  await page.goto(address);
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  return { page, texts: (selector) => page.locator(selector).allTextContents() };
}

/** Runs phased with `--trace t.html`, and opens that. */
export async function open(t, files, args, { status = 0, ...options } = {}) {
  const run = await inFolder(t, files, [...args, '--trace', 't.html']);
  assert.equal(run.status, status, run.stderr);
  return { run, ...(await visit(t, pathToFileURL(path.join(run.cwd, 't.html')).href, options)) };
}

/** Presses Step from the start to the end, and gives what the first run shows at each step. */
export const walk = (page) =>
  page.evaluate(() => {
    const all = (selector) =>
      [...document.querySelectorAll(`article:first-child ${selector}`)].map((n) => n.textContent);
    const steps = [];
    document.querySelector('#first').click();
    for (let before; before !== location.hash; document.querySelector('#next').click()) {
      before = location.hash;
      const [[story], [line]] = [all('.story'), all('.source .current')];
      steps.push({ story, line, stack: all('.stack li'), waiting: all('.chip'), causes: all('.cause li') });
    }
    return steps;
  });
