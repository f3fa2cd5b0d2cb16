// Thousands of modules behind one `export *` barrel take time in proportion to their number.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';

const url = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const numbers = Array.from({ length: 3000 }, (_, i) => i);
const names = numbers.map((i) => `a${i}`);
const leaves = numbers.map((i) => url(`export const a${i} = ${i}, b${i} = 1, c${i} = 2, everywhere = 3`));

const folder = mkdtempSync(`${tmpdir()}/phased-`);
try {
  writeFileSync(`${folder}/barrel.mjs`, leaves.map((leaf) => `export * from "${leaf}";`).join('\n'));
  writeFileSync(`${folder}/sum.mjs`, `import { ${names} } from './barrel.mjs'; export default ${names.join('+')}`);
  const namespace = await import(`${folder}/barrel.mjs`);
  console.log(Object.keys(namespace).length, namespace.a2999, 'everywhere' in namespace);
  console.log((await import(`${folder}/sum.mjs`)).default);
} finally {
  rmSync(folder, { recursive: true });
}
