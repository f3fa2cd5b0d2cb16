// Random ES modules export the same values, from the same lines, when a runner's loader has rewritten them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Dice, seeded } from '../../fuzz/random.mjs';
import { projectWith } from '../../runners/support.mjs';
import { phased } from '../support.mjs';

const MODULES = 60;
const LINE = '/\\.mjs:(\\d+)/.exec(new Error().stack)[1]';
const VALUES = [
  '1',
  '"export const no = 1"',
  '`a${[1, { b: `}` }].length}\nimport x from "y"`',
  '/[}`]/.source',
  '(1, 2)',
  '1 +\n2',
  '[1, 2]\n.length',
  'typeof\nundefined',
  '({ import: 1, export: 2 }).export',
  '{ import() { return 3 } }.import()',
  'true\n? 1\n: 2',
  '() => 4',
  'function () { return 5 }',
  LINE,
];
const STATEMENTS = [
  (name, value) => `export const ${name} = ${value()}`,
  (name, value) => `export let ${name} = ${value()},\n${name}b, ${name}c = ${value()}`,
  (name, value) => `export var { a: ${name} = ${value()}, ...${name}b } = { c: 1 }`,
  (name, value) => `export const [, ${name}, [${name}b]] = [0, ${value()}, [1]]`,
  (name, value) => `export function ${name}() { return ${value()} }`,
  (name) => `export class ${name} { static made = ${LINE} }`,
  (name, value) => `const ${name} = ${value()}\nexport { ${name} as ${name}b, ${name} as "${name} c", }`,
  (name, value) => `export let ${name} = () => 0\n${name} = ${value()}`,
  (name) => `let ${name} = () => 0\nexport { ${name} }\nexport const ${name}b = () => void (${name} = () => 1)`,
  (name) =>
    `import ${name}, {\nnext as ${name}b } from './base.mjs'\nexport const ${name}c = [${name}, typeof ${name}b]`,
  (name) => `import * as ${name} from './base.mjs'\nexport const ${name}b = ${name}.next() - ${name}.count`,
  (name) => `export { default as ${name}, next as ${name}b } from './base.mjs'`,
  () => "export * from './base.mjs'",
  () => '/* export const hidden = 1 */ void 0',
];
const DEFAULTS = [
  '',
  'export default 7',
  'export default function () { return 8 }',
  'export default class { static made = 9 }',
];

function randomModule(seed) {
  const { pick } = new Dice(seeded(seed));
  const statements = Array.from({ length: 8 }, (_, i) => pick(STATEMENTS)(`v${i}`, () => pick(VALUES)));
  statements.splice(pick([0, 3, 8]), 0, pick(DEFAULTS));
  return statements.map((statement) => statement + pick(['\n', ';\n', '; ', ' // }\n'])).join('');
}

const names = Array.from({ length: MODULES }, (_, i) => `m${i}`);
const files = {
  'base.mjs': "export let count = 0; export const next = () => ++count; export default 'base';",
  ...Object.fromEntries(names.map((name, i) => [`${name}.mjs`, randomModule(i)])),
};
const PRINT = `${names.map((name) => `import * as ${name} from './${name}.mjs';`).join('\n')}
  const shown = (value) => (typeof value === 'function' ? (value.made ?? value()) : value);
  for (const each of [${names}]) {
    const keys = Object.keys(each).filter((key) => key !== 'count' && key !== 'next').sort();
    console.log(JSON.stringify([1, 2].map(() => keys.map((key) => [key, shown(each[key])]))));
  }`;

for (const [title, runner, more] of [
  ['Jest', 'jest', {}],
  ['ts-jest', 'jest', { 'jest.config.json': '{ "preset": "ts-jest" }' }],
  ['Vitest', 'vitest', { 'vitest.config.js': 'export default { test: { globals: true } }' }],
]) {
  test(`random modules mean the same under ${title}`, async (t) => {
    const cwd = projectWith(t, runner, {
      ...files,
      ...more,
      'plain.mjs': PRINT,
      'a.test.js': `${PRINT}\ntest('a', () => {});`,
    });
    const [plain, rewritten] = [
      await phased(['run', 'plain.mjs'], { cwd }),
      await phased(['run', 'a.test.js'], { cwd }),
    ];
    assert.equal(plain.lines.length, MODULES, plain.stderr);
    names.forEach((name, i) =>
      assert.equal(
        rewritten.lines[i],
        plain.lines[i],
        `${rewritten.lines[i]}\n${plain.lines[i]}\n${rewritten.stderr}${files[`${name}.mjs`]}`,
      ),
    );
  });
}
