// What import() and require() do with a graph that fails, waits or is long, and in which promise job.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';

const folder = realpathSync(mkdtempSync(`${tmpdir()}/phased-`));
const require = createRequire(`${folder}/`);
const files = {
  plain: 'note("body")',
  entry: 'import "./partner.mjs"; import "./absent.mjs"',
  partner: 'import "./entry.mjs"',
  wants: 'import "./holds.mjs"; import { missing } from "./plain.mjs"',
  holds: 'import "./wants.mjs"; import { x } from "./x1.mjs"; export let own = x',
  x1: 'export let x',
  x2: 'export let x',
  both: 'export * from "./x1.mjs"; export * from "./x2.mjs"',
  ambiguous: 'import { x } from "./both.mjs"',
  loop: 'export { x } from "./loop.mjs"',
  waits: 'console.log("started"); if (true) { String(await 0) }',
  reenters: 'import "./inner.mjs"',
  inner: 'load("./reenters.mjs")',
  link500: 'export const url = (() => import.meta.url)()',
};
for (let i = 0; i < 500; i++) files[`link${i}`] = `export { url } from "./link${i + 1}.mjs"`;
for (const [name, source] of Object.entries(files)) writeFileSync(`${folder}/${name}.mjs`, source);
globalThis.load = require;

let job;
globalThis.note = (what) => console.log(`${what}@${job}`);
for (const name of ['plain', 'plain', 'absent']) {
  await new Promise((resolve) => setTimeout(resolve));
  job = 0;
  import(`${folder}/${name}.mjs`).then(
    () => globalThis.note('imported'),
    () => globalThis.note('failed'),
  );
  while (job < 20) job = 1 + (await job);
}

for (const name of ['entry', 'wants', 'holds', 'ambiguous', 'loop', 'reenters'])
  await import(`${folder}/${name}.mjs`).catch((error) => console.log(name, error.code ?? error.message));
await import(`${folder}/partner.mjs`).catch(() => console.log('its partner fails too'));
try {
  require('./waits.mjs');
} catch (error) {
  console.log(error.code);
}
console.log((await import(`${folder}/link0.mjs`)).url.split('/').pop());
rmSync(folder, { recursive: true });
