// The dashboard and /status, in a real browser.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, test as always } from 'node:test';
import { launchChromium } from '../../chromium.mjs';
import { root } from '../support.mjs';
import { awaiting, never, serve, site } from './support.mjs';

// ./dev test installs what this needs; a plain `make check` installs nothing.
const equipped = existsSync(path.join(root, 'node_modules/playwright-core'));
const test = equipped ? always : always.skip;
const browser = equipped ? await launchChromium() : undefined;
after(() => browser?.close());

const job = (command, more) => ({ cron: never, command, ...more });
const MARKUP = '<img src=x onerror="document.title=1">';

async function open(t, jobs, { signIn = true, config, ...options } = {}) {
  const service = await serve(t, { listen: '127.0.0.1:0', jobs, ...config });
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('request', (request) => new URL(request.url()).hostname === '127.0.0.1' || trouble.push(request.url()));
  t.after(() => context.close().then(() => assert.deepEqual(trouble, [])));
  const link = (await service.ctl('open')).stdout.trim();
  if (signIn) await page.goto(link);
  return {
    service,
    page,
    link,
    sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    press: (name) => page.getByRole('button', { name }).click(),
  };
}

test('it asks for a sign-in, takes the link out of the address, and signs out', async (t) => {
  const { service, page, link, sees, press } = await open(t, { backup: job('true') }, { signIn: false });
  await page.goto(link.slice(0, -1));
  await sees('That link has expired, or is not whole');
  await sees('open the link that it prints');
  await page.goto(link);
  await sees('backup');
  assert.equal(page.url(), `${service.url}/`);
  await page.reload();
  await press('Sign out');
  await sees('open the link that it prints');
  assert.doesNotMatch(await page.content(), /backup/);
});

test('it shows failing jobs first, with runs, uptime, next runs, alerts and phases', async (t) => {
  const chat = await site(t, (_, response) => response.writeHead(503).end());
  const jobs = {
    fine: job('true', { cron: '0 0 1 1 *' }),
    backup: job('test ! -e broken', { on_failure: 'pager', notify: ['chat'] }),
    pager: { command: 'exit 7', fail_after: 1000 },
  };
  const { service, page, sees } = await open(t, jobs, { config: { channels: { chat: { webhook: chat.url } } } });
  await service.ctl('run', 'backup');
  service.write('broken');
  await service.ctl('run', 'backup');
  await sees('1 job is failing');
  const region = (name) => page.getByRole('region', { name });
  await region('Undelivered alerts').getByText('exit status 7').waitFor();
  await region('Undelivered alerts').getByText('503').waitFor();
  assert.deepEqual(await page.locator('.name a').allTextContents(), ['backup', 'pager', 'fine']);
  const row = page.locator('li.job').first();
  assert.match(await row.innerText(), /Failing\s+backup\s+exit status 1, .*\s+50%/);
  assert.equal(await row.getByRole('img').getAttribute('aria-label'), '1 failed of the last 2 runs');
  assert.match(await region('Undelivered alerts').innerText(), /backup to chat[^]*backup to pager/);
  assert.match(await region('Next runs').innerText(), /fine\s+in \d/);
  const phases = await page.locator('.phase > :first-child').allTextContents();
  assert.deepEqual(phases, ['timers', 'pending', 'prepare', 'poll', 'check', 'close']);

  await page.getByRole('link', { name: 'backup' }).first().click();
  await page.locator('.chart .good').click();
  await region('Output').getByText('exit status 0').waitFor();
  assert.equal(await page.locator('.chart rect').count(), 2);
  await service.stop();
  await sees('The daemon does not answer');
});

test('its buttons run, kill and pause a job, whose output comes live and stays text', async (t) => {
  const name = `${MARKUP} #&%+é`;
  const command = `printf '\\033[31m%s\\n' '${MARKUP}'; ${awaiting('go')}; echo later >&2; ${awaiting('never')}`;
  const { service, page, sees, press } = await open(t, { [name]: job(command) });
  await page.locator('.name a').click();
  await sees('No run is stored');
  await press('Run');
  await page.locator('#output').waitFor();
  service.write('go');
  await page.locator('#output').getByText('later').waitFor();
  assert.equal(await page.locator('#output').textContent(), `${MARKUP}\nlater\n`);
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.title(), `${name} · phased`);

  page.once('dialog', (dialog) => dialog.accept());
  await press('Kill');
  await sees('killed by an operator');
  await press('Pause');
  await service.job(name, ({ state }) => state === 'paused');
  await press('Resume');
  await service.job(name, ({ state }) => state === 'idle');
});

test("it opens a script's trace, which cannot read the session", async (t) => {
  const { page, press } = await open(t, { poll: { cron: never, script: "setTimeout(() => console.log('polled'))" } });
  await page.locator('.name a').click();
  const [trace] = await Promise.all([page.context().waitForEvent('page'), press('Trace')]);
  await trace.getByRole('button', { name: 'End' }).click();
  await trace.locator('.console').getByText('polled').waitFor();
  await assert.rejects(trace.evaluate('localStorage.length'), /sandboxed/);
  await page.getByRole('link', { name: 'Open the last trace' }).waitFor();
});

test('it works by keyboard, and keeps the focus when rows move', async (t) => {
  const jobs = Object.fromEntries(Array.from({ length: 120 }, (_, i) => [`job-${i}`, job('false')]));
  const { page, sees } = await open(t, jobs);
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  await sees('1–50 of 120');
  await page.keyboard.type('/job-11');
  await page.getByRole('navigation').waitFor({ state: 'detached' });
  await page.locator('.name a').nth(11).waitFor({ state: 'detached' });
  for (let i = 0; i < 5; i++) await page.keyboard.press('Tab');
  assert.equal(await focused(), 'Run job-110');
  await page.keyboard.press('Enter');
  await sees('1 job is failing');
  assert.equal(await focused(), 'Run job-110');
  await page.keyboard.type('/\n');
  await page.getByRole('heading', { name: 'job-110' }).waitFor();
  assert.equal(await focused(), 'job-110');
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Next' }).press('Enter');
  await sees('51–100 of 120');
});

test('both pages fit a phone, in light and in dark', async (t) => {
  const name = 'x'.repeat(128);
  const jobs = { [name]: job('printf %0500d 1; false', { public: true }) };
  const { service, page, sees } = await open(t, jobs, { viewport: { width: 360, height: 700 } });
  await service.ctl('run', name);
  for (const [address, text] of [
    ['/#', 'is failing'],
    [`/#job=${name}`, '0001'],
    ['/status', '1 of 1 is down'],
  ]) {
    await page.goto(service.url + address);
    await sees(text);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, address);
    for (const [colorScheme, colour] of Object.entries({ light: 'rgb(243, 244, 246)', dark: 'rgb(20, 22, 27)' })) {
      await page.emulateMedia({ colorScheme });
      assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), colour);
    }
  }
});

test("another site's page cannot press its buttons, read it or frame it", async (t) => {
  const { service, page, sees } = await open(t, { backup: job('true') });
  await sees('backup');
  const other = await site(t, (_, response) => response.setHeader('content-type', 'text/html').end('<body>'));
  await page.goto(other.url);
  const outcomes = await page.evaluate(async (url) => {
    const frame = Object.assign(document.createElement('iframe'), { src: url });
    await new Promise((resolve) => (document.body.appendChild(frame).onload = resolve));
    const tries = await Promise.allSettled([
      fetch(`${url}/action/pause?job=backup`, { method: 'POST', mode: 'no-cors', credentials: 'include' }),
      fetch(`${url}/api/overview`, { credentials: 'include' }),
    ]);
    return tries.map(({ status }) => status);
  }, service.url);
  assert.deepEqual(outcomes, ['fulfilled', 'rejected']);
  assert.doesNotMatch(page.frames()[1].url(), /^http/);
  assert.equal((await service.job('backup')).state, 'idle');
});

test('it works below a path of a proxy', async (t) => {
  const { service, page, link, sees, press } = await open(t, { backup: job('true') }, { signIn: false });
  const proxy = await site(t, ({ method, url, headers }, response) => {
    if (!url.startsWith('/ops/')) return response.writeHead(404).end();
    const pass = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    http
      .request(service.url + url.slice('/ops'.length), { method, headers, agent: false }, pass)
      .on('error', () => response.destroy())
      .end();
  });
  await page.goto(`${proxy.url}/ops/${new URL(link).hash}`);
  await press('Run backup');
  await sees('exit status 0');
});
