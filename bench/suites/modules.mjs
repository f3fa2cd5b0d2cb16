// Loading code: a real package, and generated trees of CommonJS and ES modules.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../tests/e2e/support.mjs';

const FAN_OUT = 4;

/** About 2 KB of the sort of code that libraries hold. */
const filler = (n) =>
  Array.from(
    { length: 8 },
    (_, i) => `/** Sums the items of group ${n}.${i} that pass a test. */
function sum${i}(items, { test = () => true, start = ${i} } = {}) {
  let total = start;
  for (const item of items) if (test(item)) total += item.weight ?? 1;
  return { total, label: \`group ${n}: \${total}\` };
}
`,
  ).join('');

const FORMATS = {
  CommonJS: { extension: 'cjs', take: (n) => `const { count: c${n} } = require('./${n}.cjs');`, give: 'exports.count' },
  ES: { extension: 'mjs', take: (n) => `import { count as c${n} } from './${n}.mjs';`, give: 'export const count' },
};

function tree({ extension, take, give }, size) {
  const files = { [`main.${extension}`]: `${take(0)} console.log(c0);` };
  for (let n = 0; n < size; n++) {
    const children = Array.from({ length: FAN_OUT }, (_, i) => n * FAN_OUT + i + 1).filter((child) => child < size);
    const count = ['sum1([]).total', ...children.map((child) => `c${child}`)].join(' + ');
    files[`${n}.${extension}`] = `${children.map(take).join('\n')}\n${filler(n)}${give} = ${count};\n`;
  }
  return files;
}

export default async function (bench) {
  const beside = (files, main) => bench.runtimes(path.join(bench.folder(files), main), [], ['node']);

  for (const [kind, format] of Object.entries(FORMATS)) {
    const contenders = (size) => beside(tree(format, size), `main.${format.extension}`);
    await bench.compare({ name: `ten ${kind} modules`, target: { speed: 2 }, contenders: () => contenders(10) });
    await bench.compare({ name: `a tree of ${kind} modules`, size: 500, target: { speed: 1 }, contenders });
  }

  const typed = { extension: 'ts', take: (n) => `import { count as c${n} } from './${n}.ts';`, give: 'export const count: number' };
  for (const cold of [false, true]) {
    const contenders = (size) => {
      const folder = bench.folder({ ...tree(typed, size), 'package.json': '{"type": "module"}', 'cache/.keep': '' });
      const script = `${cold ? 'rm -rf "$0"/*; ' : ''}XDG_CACHE_HOME="$0" DENO_DIR="$0" exec "$@"`;
      return Object.fromEntries(
        Object.entries(bench.runtimes(path.join(folder, 'main.ts'))).map(([name, contender]) => [
          name,
          { ...(contender.argv && contender), argv: ['/bin/sh', '-c', script, path.join(folder, 'cache'), ...(contender.argv ?? contender)] },
        ]),
      );
    };
    const name = `a tree of TypeScript modules, ${cold ? 'cold' : 'cached'}`;
    await bench.compare({ name, size: 200, target: { speed: 1 }, contenders });
  }

  // The linters' own packages: ESLint's parser, its schema validator, and the 9 MB of TypeScript.
  for (const name of ['espree', 'ajv', 'typescript']) {
    const contenders = () => {
      if (!existsSync(path.join(root, 'node_modules', name))) {
        bench.need('npm');
        execFileSync('npm', ['ci', '--no-audit', '--no-fund'], { cwd: root, stdio: ['ignore', 'ignore', 'inherit'] });
      }
      const main = `console.log(typeof require(${JSON.stringify(path.join(root, 'node_modules', name))}));`;
      return beside({ 'main.cjs': main }, 'main.cjs');
    };
    await bench.compare({ name: `require('${name}')`, target: { speed: 1 }, contenders });
  }
}
