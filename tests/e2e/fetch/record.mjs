// node tests/e2e/fetch/record.mjs NAME...: writes cases/NAME.out from a real runtime.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { findChromium, OFFLINE } from '../../chromium.mjs';
import { execute, root } from '../support.mjs';
import { fileOf, modesOf, prepare } from './cases.mjs';

async function inNode({ program }) {
  const peer = execFileSync(`${root}/dev`, ['peer', 'node26']).toString().trim();
  return (await execute(`${peer}/bin/node`, ['-'], { input: program })).stdout;
}

async function inChromium({ base, program }) {
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({ executablePath: findChromium(), args: OFFLINE });
  const page = await browser.newPage();
  let output = '';
  page.on('console', (message) => message.type() === 'log' && (output += `${message.text()}\n`));
  await page.goto(`${base}/reply?text=page&content-type=text/html`);
  await page.evaluate(program);
  await browser.close();
  return output;
}

for (const name of process.argv.slice(2)) {
  const cleanups = [];
  const prepared = await prepare({ after: (cleanup) => cleanups.push(cleanup) }, name);
  writeFileSync(fileOf(`${name}.out`), await (modesOf(name).includes('node') ? inNode : inChromium)(prepared));
  for (const cleanup of cleanups) cleanup();
}
