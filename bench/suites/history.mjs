// Reading a history of a million runs: by ctl, with no daemon to have warmed it, and on the dashboard.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { launchChromium } from '../../tests/chromium.mjs';

/** A config whose history has this many runs, of which only the first is of the job `rare`. */
function configWith(bench, runs) {
  const job = { cron: '0 0 29 2 *', command: 'true' };
  const jobs = { rare: job, ...Object.fromEntries(Array.from({ length: 9999 }, (_, i) => [`j${i}`, job])) };
  const folder = bench.folder({ 'jobs.json': JSON.stringify({ state: 'state', listen: '127.0.0.1:0', jobs }) });
  const file = path.join(folder, 'jobs.json');
  execFileSync(bench.binary, ['serve', '--daemon', file]);
  execFileSync(bench.binary, ['ctl', file, 'stop']);
  execFileSync('sqlite3', [
    path.join(folder, 'state/history.db'),
    `INSERT INTO runs SELECT value, iif(value = 1, 'rare', 'j' || (value % 100)), 'schedule', 'ok', 'exit status 0',
       ${Date.now() - runs * 1000} + value * 1000, 1, 5000000, 5000000 FROM generate_series(1, ${runs});
     INSERT INTO outputs SELECT id, 'the output of run ' || id FROM runs`,
  ]);
  return file;
}

/** From opening the link, with an empty cache, until the rows are in the page. */
async function firstView(bench, file) {
  const browser = await launchChromium();
  execFileSync(bench.binary, ['serve', '--daemon', file]);
  try {
    const page = await browser.newPage();
    await page.addInitScript(() => {
      const look = () => document.querySelector('li.job .good') && (window.shown ??= performance.now());
      new MutationObserver(look).observe(document, { childList: true, subtree: true });
    });
    const link = execFileSync(bench.binary, ['ctl', file, 'open'], { encoding: 'utf8' }).trim();
    // The browser's own start is not the page's.
    await page.goto(new URL('/healthz', link).href, { waitUntil: 'networkidle' });
    await page.goto(link);
    await page.waitForSelector('li.job .good');
    return { ms: await page.evaluate('window.shown') };
  } finally {
    execFileSync(bench.binary, ['ctl', file, 'stop']);
    await browser.close();
  }
}

export default async function (bench) {
  const file = configWith(bench, 1_000_000);
  for (const words of ['history --json', 'history j0', 'logs rare'])
    await bench.watch({
      name: `ctl ${words}, with a million runs stored`,
      target: { most: { ms: 200 } },
      contenders: {
        phased: async () => {
          const start = performance.now();
          const { length } = execFileSync(bench.binary, ['ctl', file, ...words.split(' ')]);
          return { ms: performance.now() - start, note: `${length} bytes` };
        },
      },
    });
  await bench.watch({
    name: "the dashboard's first view, with 10,000 jobs and a million runs stored",
    target: { most: { ms: 200 } },
    contenders: { phased: () => firstView(bench, file) },
  });
}
