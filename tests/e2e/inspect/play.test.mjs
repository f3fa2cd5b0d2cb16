// phased play, in a real browser.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { binary, folderWith, root } from '../support.mjs';
import { PHONE, test, visit } from './browser.mjs';

async function play(t, files = {}, args = []) {
  const [cwd, TMPDIR] = [folderWith(t, files), folderWith(t)];
  const child = spawn(binary, ['play', ...args], { cwd, env: { ...process.env, TMPDIR } });
  const closed = once(child, 'close');
  const [link] = await once(createInterface(child.stdout), 'line');
  t.after(() => child.kill());
  return { link, cwd, TMPDIR, child, closed };
}

/** Waits until the consoles, one for each mode, show these lines. */
const shows = (page, ...consoles) =>
  page.waitForFunction((wanted) => {
    const lines = (box) => [...box.querySelectorAll('.row')].map((row) => row.textContent);
    return JSON.stringify([...document.querySelectorAll('.console')].map(lines)) === wanted;
  }, JSON.stringify(consoles));

test("it opens with the guide's examples, and runs what is typed in the chosen modes", async (t) => {
  const { page, texts } = await visit(t, (await play(t)).link);
  const stack = ['outer returns', 'script ends', 'promise', 'timer'];
  await shows(page, stack, stack);
  const offered = await texts('#example option');
  for (const [, name] of readFileSync(path.join(root, 'docs/guide.md'), 'utf8').matchAll(/examples\/([\w/]+\.\w+)/g))
    assert.ok(offered.includes(name), name);

  await page.fill('#script', "setTimeout(() => console.log('one'), 1);\nsetTimeout(() => console.log('zero'));");
  await shows(page, ['one', 'zero'], ['zero', 'one']);
  await page.uncheck('#modes [value=browser]');
  await shows(page, ['one', 'zero']);
  await page.reload();
  await shows(page, ['one', 'zero']);
});

test('each example shows what the guide says of it', async (t) => {
  const { page, texts } = await visit(t, (await play(t)).link, { viewport: { width: 1400, height: 1200 } });
  await page.locator('.console .row').first().waitFor();
  const [first, second] = ['first', 'second'].map((name) => [name, `microtask of ${name}`]);
  const byScript = ['-- a script clicks', first[0], second[0], first[1], second[1]];
  for (const [name, ...consoles] of [
    ['guide/drain.js', ['tick 1', 'promise 1', 'promise 2', 'tick 2']],
    ['guide/phases.js', ['poll', 'check', 'close', 'timers']],
    ['order.js', ['t1', 'p1', 't2', 'p2'], ['t1', 't2', 'p1', 'p2']],
    ['guide/zero.js', ['one', 'zero'], ['zero', 'one']],
    ['guide/click.html', [...byScript, '-- the user clicks', ...first, ...second]],
  ]) {
    await page.selectOption('#example', name);
    await shows(page, ...consoles);
    assert.doesNotMatch((await texts('#verdict p'))[0], /fails/);
  }
});

test('each file keeps its edits until Reset, and a new one can be TypeScript', async (t) => {
  const { page } = await visit(t, (await play(t, { 'a.js': 'console.log(1);\r\n' }, ['a.js'])).link);
  await shows(page, ['1'], ['1']);
  assert.ok(await page.isHidden('#reset'));
  await page.fill('#script', 'console.log(2)');
  await page.selectOption('#example', 'a new script.ts');
  await page.fill('#script', 'const n: number = 3;\nconsole.log(n);');
  await shows(page, ['3'], ['3']);
  await page.reload();
  await shows(page, ['3'], ['3']);
  await page.selectOption('#example', 'a.js');
  await shows(page, ['2'], ['2']);
  await page.click('#reset');
  await shows(page, ['1'], ['1']);
});

test('the option that a verdict advises can be ticked', async (t) => {
  const source = "setTimeout(() => console.log('timer'));\nsetImmediate(() => console.log('immediate'));";
  const { page } = await visit(t, (await play(t, { 'a.js': source }, ['a.js'])).link);
  await page.locator('#verdict', { hasText: '--polyfill adds' }).waitFor();
  await page.check('#polyfill');
  await shows(page, ['timer', 'immediate'], ['timer', 'immediate']);
  await page.click('#explore');
  await page.locator('#outcomes button').nth(1).click();
  await shows(page, ['timer', 'immediate'], ['immediate', 'timer']);
});

test('the editor marks the line that fails, and an old result as old', async (t) => {
  const { page, texts } = await visit(t, (await play(t, { 'a.js': '\nnull.x;\n' }, ['a.js'])).link);
  await page.locator('#numbers mark').waitFor();
  assert.deepEqual(await texts('#numbers mark'), ['2\n']);
  const held = new Promise((resolve) => page.route('**/trace', resolve));
  await page.fill('#script', 'console.log(1)');
  await page.locator('.stale main').waitFor();
  await (await held).continue();
  await shows(page, ['1'], ['1']);
  assert.equal(await page.locator('.stale, #numbers mark').count(), 0);
});

test('a low window shows the stack, the queues and the output, and a phone the output beside the script', async (t) => {
  const { link } = await play(t);
  for (const [options, selectors] of [
    [{ viewport: { width: 1280, height: 600 } }, ['.stack', '.queues', '.console', '.cause']],
    [PHONE, ['#script', '#printed']],
  ]) {
    const { page, texts } = await visit(t, link, options);
    await page.locator('.console .row').first().waitFor();
    assert.equal((await texts('#printed li'))[0], 'node outer returns · script ends · promise · timer');
    for (const selector of selectors) {
      const { y, height } = await page.locator(selector).first().boundingBox();
      assert.ok(y + height <= 600, selector);
    }
  }
});

test('a click on the page is a user’s click, and the result saves as an offline page', async (t) => {
  const { link, cwd } = await play(t);
  const { page } = await visit(t, link, PHONE);
  await page.locator('.console .row').first().waitFor();
  await page.fill(
    '#script',
    "lamp.onclick = ({ isTrusted }) => console.log('click', isTrusted); console.log('ready');",
  );
  await page.tap('#markup-box summary');
  await page.fill('#markup', '<button id=lamp>lamp</button><img src=x onerror="parent.document.title=1">');
  await shows(page, ['ready']);
  await page.frameLocator('#preview').locator('#lamp').tap();
  await shows(page, ['ready', 'click true']);
  assert.match(await page.textContent('.story'), /^The user's input arrives/);
  assert.notEqual(await page.title(), '1');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);

  const [download] = await Promise.all([page.waitForEvent('download'), page.tap('#save')]);
  await download.saveAs(path.join(cwd, 'saved.html'));
  await shows((await visit(t, pathToFileURL(path.join(cwd, 'saved.html')).href)).page, ['ready', 'click true']);
});

test('it explores the other orders of a file, whose writes stay private', async (t) => {
  const source = `require('fs').writeFileSync('made', '');
setTimeout(() => console.log(require('./word.js')));
setImmediate(() => console.log('immediate'));`;
  const { link, cwd } = await play(t, { 'a.js': source, 'word.js': "module.exports = 'timer'" }, ['a.js']);
  const { page, texts } = await visit(t, link);
  await page.locator('#verdict', { hasText: 'Mode browser has no `require`' }).waitFor();
  await page.click('#explore');
  await page.locator('#outcomes button').nth(1).click();
  await shows(page, ['timer', 'immediate'], ['immediate', 'timer']);
  assert.deepEqual(await texts('#tally'), ['The rules allow 2 outcomes.']);
  assert.deepEqual(readdirSync(cwd), ['a.js', 'word.js']);
});

test('what is typed is also what the script finds in its own file', async (t) => {
  const { link, cwd } = await play(t);
  const { page } = await visit(t, link);
  await page.locator('.console .row').first().waitFor();
  await page.uncheck('#modes [value=browser]');
  const source = "console.log(require('fs').readFileSync(__filename, 'utf8'))";
  await page.fill('#script', source);
  await shows(page, [source]);
  assert.deepEqual(readdirSync(cwd), []);
});

test('a program that never ends is stopped, and one that reaches outside is refused', async (t) => {
  const { page } = await visit(t, (await play(t, { 'a.js': 'for (;;);' }, ['a.js'])).link);
  await page.locator('#verdict', { hasText: 'never ends' }).waitFor();
  await page.fill('#script', "require('child_process').execSync('true')");
  await page.locator('#problem', { hasText: 'starts a child process' }).waitFor();
});

test('only the holder of the link may use it, and it leaves nothing behind', async (t) => {
  const { link, child, closed, TMPDIR } = await play(t);
  const program = { name: 'a.js', script: '', markup: '', modes: ['node'], clicks: [] };
  async function status(url, headers, body = JSON.stringify(program)) {
    const [response] = await once(request(url, { method: 'POST', headers, agent: false }).end(body), 'response');
    return response.resume().statusCode;
  }
  const { origin, port, hostname } = new URL(link);
  assert.equal(hostname, '127.0.0.1');
  assert.equal(await status(`${link}trace`, { origin }), 200);
  // A browser leaves port 80 out of both.
  assert.equal(await status(`${link}trace`, { host: 'localhost', origin: 'http://localhost' }), 200);
  assert.equal(await status(`${link}trace`, { origin: 'http://127.0.0.1' }), 403);
  assert.equal(await status(`${origin}/trace`), 403);
  assert.equal(await status(`${origin}/${'0'.repeat(32)}/trace`), 403);
  assert.equal(await status(`${link}trace`, { origin: 'http://other.example' }), 403);
  assert.equal(await status(`${link}trace`, { origin: 'null' }), 403);
  assert.equal(await status(`${link}trace`, { host: `other.example:${port}` }), 403);
  assert.equal(await status(`${link}trace`, {}, '{"script": 1}'), 400);
  assert.equal(await status(`${link}trace`, { 'content-length': 5 << 20 }, ''), 413);
  child.kill('SIGINT');
  await closed;
  assert.deepEqual(readdirSync(TMPDIR), []);
});
