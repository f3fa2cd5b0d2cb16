import { openChromium } from '../../chromium.mjs';
import { generate, CLICKED } from '../browser-programs.mjs';

const PATIENCE_MS = 20_000;

export default async function () {
  const browser = await openChromium();
  async function drive(page) {
    await page.logged('ready', PATIENCE_MS);
    await page.click(CLICKED);
    await page.logged('end', PATIENCE_MS);
  }
  return {
    extension: 'html',
    args: ['--click', CLICKED],
    generate,
    oracle: (file) =>
      browser.visit(file, drive).then(
        (lines) => ({ stdout: `${lines.join('\n')}\n`, status: 0 }),
        () => ({ status: null }),
      ),
    close: browser.close,
  };
}
