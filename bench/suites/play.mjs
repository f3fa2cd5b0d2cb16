// The playground, from a keystroke until its result is drawn.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { launchChromium } from '../../tests/chromium.mjs';

const KEYSTROKES = 20;

/** In the page: `result` resolves after the frame that shows the next key's result, with the time since the key. */
function awaitResult() {
  window.result = new Promise((resolve) => {
    let pressed;
    addEventListener('keydown', ({ timeStamp }) => (pressed = timeStamp), { once: true });
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    });
    observer.observe(document.querySelector('#panels'), { childList: true });
  });
}

async function type(bench, timers) {
  const script = `for (let n = 0; n < ${timers}; n++)
  setTimeout(() => Promise.resolve().then(() => console.log(n)), n % 2);
// `;
  const server = spawn(bench.binary, ['play', 'a.js'], { cwd: bench.folder({ 'a.js': script }) });
  const [link] = await once(createInterface(server.stdout), 'line');
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.goto(link);
    await page.waitForSelector('.console .row');
    await page.press('#script', 'Control+End');
    const times = [];
    while (times.length < KEYSTROKES) {
      await page.evaluate(awaitResult);
      await page.keyboard.press('x');
      times.push(await page.evaluate('window.result'));
    }
    times.sort((a, b) => a - b);
    return { ms: times[KEYSTROKES / 2], note: `the slowest of ${KEYSTROKES} took ${times.at(-1).toFixed(0)} ms` };
  } finally {
    server.kill();
    await browser.close();
  }
}

export default async function (bench) {
  for (const timers of [4, 40, 400])
    await bench.watch({
      name: `a keystroke's result in the playground, for ${timers} timers in two modes`,
      target: timers === 4 ? { most: { ms: 100 } } : undefined,
      contenders: { phased: () => type(bench, timers) },
    });
}
