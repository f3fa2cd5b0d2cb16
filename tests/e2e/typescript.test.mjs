// TypeScript and JSX through the system's esbuild.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { execute, folderWith, phased } from './support.mjs';

const esbuild = (await execute('sh', ['-c', 'command -v esbuild'])).lines[0];

/** A project with a cache of its own, and an esbuild on the PATH that counts its starts. */
function project(t, files) {
  const cwd = folderWith(t, files);
  const tools = folderWith(t, {
    esbuild: `#!/bin/sh\necho "$1" >>"\${0%/*}/starts"\nexec ${esbuild} "$@"\n`,
    starts: '',
  });
  fs.chmodSync(`${tools}/esbuild`, 0o755);
  const env = { XDG_CACHE_HOME: tools, PATH: tools };
  return {
    cwd,
    tools,
    cache: `${tools}/phased/compiled`,
    run: (args, more) => phased(args.split(' '), { cwd, env: { ...env, ...more } }),
    services: () => fs.readFileSync(`${tools}/starts`, 'utf8').split('--service').length - 1,
  };
}

async function expectLines(running, lines) {
  const { lines: printed, stderr, status } = await running;
  assert.deepEqual({ printed, stderr, status }, { printed: lines, stderr: '', status: 0 });
}

const ORDER = `process.nextTick(console.log, 'tick'); Promise.resolve('promise').then(console.log);`;

test('the language, and imports as TypeScript users write them', async (t) => {
  const { run } = project(t, {
    'main.ts': `import { Color, Shapes, type Point } from './kinds.js';
      import type { Gone } from './nowhere';
      import { Unused } from './nowhere';
      import folder from './folder';
      import data from './data.json';
      import { old } from './old.cjs';
      import plain from './plain.js';
      import dotted from './user.service';
      class Box { constructor(private readonly size: number, _?: Unused) {} }
      const { late } = await import('./late.mjs');
      console.log(Color.Green, Color[0], Shapes.area({ x: 2 } satisfies Point), new Box(3));
      console.log(folder, data.a, old, plain, dotted, late);`,
    'kinds.ts': `export enum Color { Red, Green } export interface Point { x: number }
      export namespace Shapes { export const area = (p: Point) => p.x ** 2; }`,
    'kinds.js': 'throw new Error("stale")',
    'folder/index.ts': 'export default "folder" as string',
    'data.json': '{"a": 1}',
    'old.cts': 'import os = require("node:os"); export const old: string = typeof os.EOL',
    'plain.js': 'export { default } from "./folder"',
    'user.service.ts': 'export default "dotted"',
    'late.mts': 'export const late: string = "late"',
  });
  await expectLines(run('run main.ts'), ['1 Red 4 Box { size: 3 }', 'folder 1 string folder dotted late']);
});

test('the kind of module follows the package, the config and the source', async (t) => {
  const source = `export {}; ${ORDER}`;
  const [esm, commonjs] = [
    ['promise', 'tick'],
    ['tick', 'promise'],
  ];
  const cases = [
    ['a.ts', esm, source],
    ['b.ts', commonjs, ORDER],
    ['c.ts', commonjs, `${source} String(1, __dirname, 2);`],
    ['c2.ts', esm, `${source} [1].map((a, module) => ({ module, exports: a }).exports);`],
    ['d.ts', esm, `${source} const text = 'require("x")', require = () => {}; require();`],
    ['e.mts', esm, ORDER],
    ['f.cts', commonjs, source],
    ['module/a.ts', esm, ORDER],
    ['commonjs/a.ts', commonjs, source],
    ['commonjs/b.ts', esm, `await 0; ${ORDER}`],
    ['commonjs/c.ts', esm, `import.meta.url; ${ORDER}`],
    ['config/a.ts', commonjs, source],
  ];
  const { run } = project(t, {
    ...Object.fromEntries(cases.map(([name, , text]) => [name, text])),
    'module/package.json': '{"type": "module"}',
    'commonjs/package.json': '{"type": "commonjs"}',
    'config/tsconfig.json': '{"compilerOptions": {"module": "NodeNext"}}',
  });
  for (const [name, order] of cases) assert.deepEqual([name, (await run(`run ${name}`)).lines], [name, order]);
});

test('require, import and workers reach each kind', async (t) => {
  const { run } = project(t, {
    'main.js': `console.log(require('./a.cts').default, require('./b.ts').b);
      import('./a.cts').then((a) => { console.log(a.default, a.c); new (require('worker_threads').Worker)('./w.ts'); });`,
    'a.cts': 'export default "a"; export * from "./c.cjs"',
    'b.ts': 'export const b: string = "b"; export * from "./types"',
    'types.ts': 'export type T = 1',
    'c.cts': 'export const c = "c"',
    'w.ts': 'import { b } from "./b"; console.log("worker", b)',
  });
  await expectLines(run('run main.js'), ['a b', 'a c', 'worker b']);
});

test('a type may be passed on like a value, but not imported as one', async (t) => {
  const { run } = project(t, {
    'types.ts': 'export interface A {} export type B = 1; export const c = 3',
    'barrel.ts': 'import { B, c } from "./types"; export { A } from "./types"; export { B, c }',
    'outer.ts': 'export * from "./barrel"; export { A as D } from "./barrel"',
    'main.ts': 'import * as all from "./outer"; console.log({ ...all })',
    'wrong.ts': 'import { B } from "./barrel"; console.log(B)',
    'plain.mjs': 'export { A } from "./types.ts"',
  });
  await expectLines(run('run main.ts'), ['{ c: 3 }']);
  for (const file of ['wrong.ts', 'plain.mjs'])
    assert.match((await run(`run ${file}`)).stderr, /does not provide an export/);
});

test('any name can be imported from CommonJS, which runs once', async (t) => {
  const { run } = project(t, {
    'node_modules/hidden/index.js': 'console.log("ran"); Object.assign(exports, { a: 1, b: 2 })',
    'main.ts': 'import { a } from "hidden"; import { c } from "./other"; console.log(a, c)',
    'other.ts': 'import whole, { b } from "hidden"; export const c = b + whole.a',
  });
  await expectLines(run('run main.ts'), ['ran', '1 3']);
});

test('decorators that count on metadata are warned of', async (t) => {
  const { run } = project(t, {
    'tsconfig.json': '{"compilerOptions": {"experimentalDecorators": true, "emitDecoratorMetadata": true}}',
    'a.ts': 'const mark = () => {}; @mark class A {}',
  });
  assert.match((await run('run a.ts')).stderr, /a.ts: emitDecoratorMetadata has no effect/);
});

test('tsconfig.json gives paths, decorators, fields and JSX', async (t) => {
  const { run } = project(t, {
    'tsconfig.json': '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
    'tsconfig.app.json': `\ufeff// A comment\r\n{ "extends": ["shared/base", "./config/paths"], /* "jsx": "react" */
      "compilerOptions": { "target": "ES2020", }, "include": ["src/**/*"], }`,
    'config/paths.json':
      '{"compilerOptions": {"paths": {"@/*": ["../none/*", "../src/*"], "@/special/*": ["../lib/*"]}}}',
    'node_modules/shared/base.json':
      '{"compilerOptions": {"experimentalDecorators": true, "jsx": "react-jsx", "jsxImportSource": "view"}}',
    'node_modules/view/package.json': '{"exports": {"./jsx-runtime": "./runtime.js"}}',
    'node_modules/view/runtime.js': 'exports.jsx = (tag, props) => `${tag}:${props.children}`',
    'lib/b.ts': 'export default "b"',
    'src/a.ts': 'export default "a"',
    'src/main.tsx': `import a from '@/a'; import b from '@/special/b.js';
      const log = (_: unknown, key: string) => console.log('decorated', key);
      class Model { @log field?: number; }
      console.log(<p>{a + b}</p>, new Model());`,
    'other.jsx': '/** @jsx h */ const h = (tag) => tag; console.log(<b />)',
  });
  await expectLines(run('run src/main.tsx'), ['decorated field', 'p:ab Model {}']);
  await expectLines(run('run other.jsx'), ['b']);
});

test('JSX calls React.createElement only where React is there', async (t) => {
  const { run } = project(t, {
    'node_modules/react/index.js': 'exports.createElement = () => "classic"',
    'node_modules/react/jsx-runtime.js': 'exports.jsx = () => "automatic"',
    'bound.tsx': "import * as React from 'react';\nconsole.log(<b />)",
    'typed.tsx': 'export const b: React.ReactNode = <b />;\nconsole.log(b)',
  });
  await expectLines(run('run bound.tsx'), ['classic']);
  await expectLines(run('run typed.tsx'), ['automatic']);
});

test('an extension may be in upper case', async (t) => {
  const { run } = project(t, {
    'MAIN.TS': `import { a } from './A.MTS'; import { b } from './B.CTS'; import c from './C.TSX'; console.log(a, b, c);`,
    'A.MTS': 'export const a: string = typeof require;',
    'B.CTS': 'export const b: string = typeof require;',
    'C.TSX': '/** @jsx h */ const h = (tag: string) => tag; export default <p />;',
    'PAGE.TS': 'console.log(1 as number);',
    'page.html': '<script src="PAGE.TS"></script>',
    'BAD.TS': '\nlet a: = 1;',
    'jobs.yaml': 'jobs: {a: {file: MAIN.TS}, b: {file: BAD.TS}}',
  });
  await expectLines(run('run MAIN.TS'), ['undefined function p']);
  await expectLines(run('run page.html'), ['1']);
  await expectLines(run('run PAGE.TS --mode browser'), ['1']);
  const { stderr } = await run('check jobs.yaml');
  assert.match(stderr, /BAD\.TS:2.*Unexpected "="/);
  assert.equal(stderr.match(/SyntaxError/g).length, 1);
});

test('an esbuild that dies is named', async (t) => {
  const { run, tools } = project(t, { 'a.ts': '' });
  fs.writeFileSync(`${tools}/esbuild`, '#!/bin/sh\n[ "$1" = --version ] && echo 0.25.0\n');
  assert.match((await run('run a.ts')).stderr, /esbuild ended without an answer/);
});

test('a broken config is named', async (t) => {
  const { run } = project(t, {
    'a/tsconfig.json': '{"extends": "./tsconfig.json"}',
    'b/tsconfig.json': '{"extends": "gone"}',
    'c/tsconfig.json': '{\n"a" 1}',
    ...Object.fromEntries([...'abc'].map((name) => [`${name}/x.ts`, ''])),
  });
  assert.match((await run('run a/x.ts')).stderr, /a\/tsconfig.json: it extends itself/);
  assert.match((await run('run b/x.ts')).stderr, /b\/tsconfig.json: it extends 'gone', which cannot be found/);
  assert.match((await run('run c/x.ts')).stderr, /Invalid config .*c\/tsconfig.json: .*line 2/);
});

test('functions keep their names and their text', async (t) => {
  const { run } = project(t, {
    'names.ts': `function run() { function run() {} return run.name; }
      class Queue { static one = new Queue(); }
      const make = () => { const make = () => 1; return make.name; };
      console.log(run(), Queue.name, make());`,
    'text.ts': 'console.log(eval(`(${(n: number) => { const twice = () => 2 * n; return twice(); }})`)(2))',
  });
  await expectLines(run('run names.ts'), ['run Queue make']);
  await expectLines(run('run text.ts'), ['4']);
});

const PADDING = 'interface Long {\n  a: 1;\n}\n\n';

test('stacks, reports, assertions and traces show the original places', async (t) => {
  const { run, cwd } = project(t, {
    'throws.ts': `${PADDING}function f<T>(é: T): never {    throw new Error('no'); }\n\n      f<number>(1);`,
    'asserts.mts': `import assert from 'node:assert';\n${PADDING}const n: number = 1; assert.ok((n as number) > 1);`,
    'timer.ts': `${PADDING}setTimeout(function later(): void {}, 1);`,
    'link.ts': `${PADDING}import {\n  absent } from './asserts.mts'; absent();`,
    'syntax.ts': `${PADDING}const é = 'é' +;`,
  });
  for (const pass of ['cold', 'cached']) {
    const { stderr } = await run('run throws.ts');
    assert.match(stderr, /throws.ts:5\nfunction f<T>.*\n {32}\^\n/, pass);
    assert.match(stderr, /at f \(.*throws.ts:5:39\)\n.*throws.ts:7:7\)/, pass);
  }
  assert.match((await run('run asserts.mts')).stderr, /falsy value:\n\n {2}assert.ok\(\(n as number\) > 1\)\n/);
  assert.match((await run('run link.ts')).stderr, /link.ts:6:3/);
  assert.match((await run('run syntax.ts')).stderr, /syntax.ts:5\n.*\n {15}\^\n\nSyntaxError: Unexpected ";"[^]*:5:16/);
  assert.match((await run('run timer.ts --trace -')).stdout, /timer.ts:5/);
  for (const file of ['trace.json', 'trace.html']) {
    await run(`run timer.ts --trace ${file}`);
    assert.match(fs.readFileSync(path.join(cwd, file), 'utf8'), /timer.ts:5/);
  }
});

test('each call is placed on its own line and column, wherever it is written', async (t) => {
  let seed = 17;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const fillers = ['\n', '\r\n', ' ', '\t', '/* é😀 */', 'type T = 1;', 'void "ü😀";', '{ enum E { a } }', '// x\n'];
  let source = 'const at = (): void => console.log(/(\\d+:\\d+)\\)?$/.exec(new Error().stack!.split("\\n")[2])![1]);';
  const places = [];
  while (places.length < 200) {
    for (let n = below(6); n--;) source += fillers[below(fillers.length)];
    const lines = source.split('\n');
    places.push(`${lines.length}:${lines.at(-1).length + 1}`);
    source += 'at();';
  }
  const { run } = project(t, { 'a.cts': source, 'a.mts': source });
  for (const file of ['a.cts', 'a.mts']) await expectLines(run(`run ${file}`), places);
});

test('the cache is private, follows its inputs, and may be damaged', async (t) => {
  const { run, cwd, cache, tools, services } = project(t, {
    'a.ts': 'import "./b"; class A { x }; console.log(new A)',
    'b.ts': '',
  });
  const expect = async (line, count) => {
    await expectLines(run('run a.ts'), [line]);
    assert.equal(services(), count);
  };
  await expect('A { x: undefined }', 1);
  await expect('A { x: undefined }', 1);
  assert.equal(fs.statSync(cache).mode & 0o777, 0o700);
  fs.writeFileSync(`${cwd}/a.ts`, 'import "./b"; class B { x }; console.log(new B)');
  await expect('B { x: undefined }', 2);
  fs.writeFileSync(`${cwd}/tsconfig.json`, '{"compilerOptions": {"useDefineForClassFields": false}}');
  await expect('B {}', 3);
  fs.appendFileSync(`${tools}/esbuild`, '# another release\n');
  await expect('B {}', 4);

  let count = 4;
  for (const damage of [(text) => text.slice(0, -3), () => '', (text) => text.replace('new B()', 'new C()')]) {
    for (const name of fs.readdirSync(cache)) {
      fs.writeFileSync(`${cache}/${name}`, damage(fs.readFileSync(`${cache}/${name}`, 'latin1')), 'latin1');
    }
    await expect('B {}', ++count);
  }
  fs.rmSync(cache, { recursive: true });
  await expect('B {}', ++count);
  fs.chmodSync(cache, 0o777);
  await expect('B {}', ++count);
});

test('with no home to write in, results are still kept', async (t) => {
  const { run, services } = project(t, { 'a.ts': 'console.log(1 as number)' });
  for (let i = 0; i < 2; i++) await expectLines(run('run a.ts', { XDG_CACHE_HOME: '', HOME: '/dev/null' }), ['1']);
  assert.equal(services(), 1);
});

test("the project's own esbuild comes first, and a lack of any is explained", async (t) => {
  const { run, cwd, services } = project(t, {
    'a.ts': 'console.log(1)',
    'jobs.yaml': 'jobs: {a: {every: 1h, file: a.ts}}',
  });
  for (const command of ['run a.ts', 'check jobs.yaml']) {
    const { stderr, status } = await run(command, { PATH: '/nonexistent' });
    assert.match(stderr, /a\.ts.*need esbuild.*npm install --save-dev esbuild/);
    assert.notEqual(status, 0);
  }
  const folder = `${cwd}/node_modules/@esbuild/linux-${process.arch}/bin`;
  for (const made of [folder, `${cwd}/node_modules/esbuild`]) fs.mkdirSync(made, { recursive: true });
  fs.symlinkSync(esbuild, `${folder}/esbuild`);
  await expectLines(run('run a.ts'), ['1']);
  assert.equal(services(), 0);
});

test('explore and compare transform once, and not as a side effect', async (t) => {
  const race = `import fs from 'node:fs'; const say = (what: string) => () => console.log(what);
    fs.stat('.', say('stat')); setTimeout(say('timer'), 5);`;
  const { run, services } = project(t, {
    'race.ts': race,
    'both.ts': 'import { n } from "./n"; console.log(n)',
    'n.ts': 'export const n: number = 1',
  });
  const explored = await run('explore race.ts --json');
  assert.equal(JSON.parse(explored.stdout).outcomes.length, 2);
  assert.equal(services(), 1);
  assert.equal((await run('compare both.ts --check')).status, 0);
});

test('a page runs TypeScript as a script, a module and a worker', async (t) => {
  const { run } = project(t, {
    'page.html': '<script src="classic.ts"></script><script type="module" src="main.ts"></script>',
    'classic.ts': 'const shared: number = 1;',
    'main.ts': `import { n } from './n'; new Worker('worker.ts').onmessage = (e: MessageEvent) => console.log(shared, n, e.data);`,
    'n.ts': 'export const n: number = 2',
    'worker.ts': 'postMessage(3 as number); close()',
    'bare.ts': `${PADDING}throw new Error(typeof <any>window)`,
    'broken.html': '<script type="module" src="broken.ts"></script>',
    'broken.ts': '\nlet a: = 1',
  });
  await expectLines(run('run page.html'), ['1 2 3']);
  assert.match((await run('run bare.ts --mode browser')).stderr, /Error: object\n.*bare.ts:5:7/);
  assert.match((await run('run broken.html')).stderr, /SyntaxError[^]*broken.ts:2:8/);
});

test('a job may be TypeScript, and check finds its syntax errors', async (t) => {
  const { run } = project(t, {
    'good.yaml': 'jobs: {a: {every: 1h, file: good.ts}}',
    'good.ts': 'enum E { a = 4 }; console.log("job", E.a)',
    'bad.yaml': 'jobs: {a: {every: 1h, file: bad.ts}}',
    'bad.ts': `${PADDING}let a: = 1`,
  });
  assert.match((await run('check good.yaml')).stdout, /is valid/);
  assert.match((await run('run good.yaml')).stdout, /job 4/);
  assert.match((await run('check bad.yaml')).stderr, /bad.ts:5: SyntaxError: Unexpected "="/);
  assert.match((await run('check good.ts')).stderr, /is a program/);
});
