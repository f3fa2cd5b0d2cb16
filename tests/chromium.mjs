// Headless Chromium, for the fuzzer, the benchmarks and recordings. One browser serves many pages, from loopback.
//
//   node tests/chromium.mjs FILE [SELECTOR...]    prints what the page logs, after clicking each selector
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { root } from './e2e/support.mjs';

const QUIET_MS = 500;
const TYPES = { '.html': 'text/html', '.json': 'application/json' };

/** Flags that keep it off the network. */
export const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** Installs it if need be. CHROMIUM names another. */
export function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  execFileSync(path.join(root, 'dev'), ['need', 'chromium'], { stdio: 'inherit' });
  return execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
}

/** Serves only the folders of the pages that it has been asked to open. */
async function serve(folders) {
  const server = createServer(async (request, response) => {
    const file = path.normalize(decodeURIComponent(new URL(request.url, 'http://localhost').pathname));
    const body =
      [...folders].some((folder) => file.startsWith(`${folder}/`)) && (await readFile(file).catch(() => null));
    const type = `${TYPES[path.extname(file)] ?? 'text/javascript'}; charset=utf-8`;
    response.writeHead(body ? 200 : 404, { 'content-type': type, 'cache-control': 'no-store' }).end(body || '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

export async function launchChromium() {
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: findChromium(), args: OFFLINE });
}

export async function openChromium() {
  const browser = await launchChromium();
  const context = await browser.newContext();
  const folders = new Set();
  const server = await serve(folders);
  const spare = [];

  /** Opens a page and gives `drive` its means. Returns the lines that it logged. */
  async function visit(file, drive) {
    const page = spare.pop() ?? (await context.newPage());
    const lines = [];
    let heard = () => {};
    const listener = (message) => message.type() === 'log' && heard(lines.push(message.text()));
    folders.add(path.dirname(path.resolve(file)));
    page.on('console', listener);
    await page.goto(`http://127.0.0.1:${server.address().port}${encodeURI(path.resolve(file))}`);
    await drive({
      async logged(line, patience) {
        const timeout = sleep(patience, 'late', { ref: false });
        while (!lines.includes(line)) {
          const next = new Promise((resolve) => (heard = resolve));
          if ((await Promise.race([next, timeout])) === 'late') throw new Error(`${file} never logged '${line}'`);
        }
      },
      async quiet() {
        for (let count = -1; count < lines.length; await sleep(QUIET_MS)) count = lines.length;
      },
      async click(selector) {
        const box = await page.evaluate((s) => document.querySelector(s).getBoundingClientRect().toJSON(), selector);
        await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
      },
    });
    spare.push(page.off('console', listener));
    return lines;
  }

  async function close() {
    await browser.close();
    server.close();
  }
  return { visit, close };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [file, ...selectors] = process.argv.slice(2);
  const browser = await openChromium();
  const lines = await browser.visit(file, async (page) => {
    await page.quiet();
    for (const selector of selectors) await page.click(selector).then(page.quiet);
  });
  await browser.close();
  for (const line of lines) console.log(line);
}
