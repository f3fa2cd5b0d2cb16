// Reports on stderr, and the standard streams under a slow or absent peer.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { binary, execute, folderWith, phased } from './support.mjs';

// A file, its text, the line to blame, the mark under it, and the error's first line.
const FAILURES = [
  ['a.js', 'let a;\n  throw new RangeError("x");', 2, '  ^', /^RangeError: x$/],
  ['a.js', '\tthrow new Error("x");', 1, '\t^', /^Error: x$/],
  ['a.mjs', 'await 0;\nthrow new Error("x");', 2, '^', /^Error: x$/],
  ['a.js', '\nPromise.reject(Error("x"));', 2, undefined, /^Error: x$/],
  ['a.js', '\nnull.x;', 2, undefined, /^TypeError: /],
  ['a.js', '\nf(;', 2, '  ^', /^SyntaxError: /],
  ['a.js', '\nif (a) {', 2, '        ^', /^SyntaxError: /],
  ['a.js', 'import "path";\nf(;', 2, '  ^', /^SyntaxError: /],
  ['a.mjs', '\nimport { b } from "./a.mjs";', 2, '         ^', /^SyntaxError: .* does not provide an export named 'b'$/],
  ['a.js', '\nrequire("./gone");', 2, undefined, /^Error: Cannot find module '.\/gone'$/],
  ['a.js', '\nconst f = () => 1 + f(); f();', 2, undefined, /^RangeError: Maximum call stack size exceeded$/],
];

for (const [file, source, line, mark, headline] of FAILURES) {
  test(`the report of ${JSON.stringify(source)} in ${file} shows its place`, async (t) => {
    const { stderr, status } = await phased([file], { cwd: folderWith(t, { [file]: source }) });
    const [place, shown, pointer, , first, ...frames] = stderr.split('\n');
    assert.equal(status, 1);
    assert.ok(place.endsWith(`/${file}:${line}`), stderr);
    assert.equal(shown, source.split('\n')[line - 1]);
    if (mark) assert.equal(pointer, mark);
    assert.match(first, headline);
    assert.ok(frames.join('\n').includes(`/${file}:${line}:`), stderr);
  });
}

test('a thrown value that is no error is shown', async () => {
  assert.match((await phased(['-e', 'throw { a: 1 }'])).stderr, /Uncaught \{ a: 1 \}/);
  assert.equal((await phased(['-e', 'throw new Proxy({}, { get() { throw 1; } })'])).status, 1);
});

test('node10 only warns of a rejection', async () => {
  const { stderr, status } = await phased(['--mode', 'node10', '-e', 'Promise.reject(new Error("lost"))']);
  assert.equal(status, 0);
  assert.match(stderr, /UnhandledPromiseRejectionWarning: Error: lost/);
});

for (const [policy, status, warns] of [
  ['none', 0, false],
  ['warn', 0, true],
  ['warn-with-error-code', 1, true],
  ['strict', 1, false],
]) {
  test(`--unhandled-rejections=${policy}`, async () => {
    const run = await phased(['-e', 'Promise.reject(1)'], {
      env: { NODE_OPTIONS: `--unhandled-rejections=${policy}` },
    });
    assert.deepEqual([run.status, run.stderr.includes('RejectionWarning')], [status, warns]);
  });
}

test('exit loses nothing that a slow reader has yet to take', async () => {
  const script = `
    console.error('begun');
    for (let i = 0; i < 2000; i++) i % 2 ? console.log('x'.repeat(999)) : process.stdout.write(Buffer.alloc(1000));
    process.exit(3);`;
  const child = spawn(binary, ['-e', script]);
  await once(child.stderr, 'data');
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  assert.deepEqual([output.length, status], [2_000_000, 3]);
});

for (const [script, said] of [
  [`for (;;) console.log('x')`, ''],
  [`for (;;) console.log('x', 1)`, ''],
  [`for (;;) process.stdout.write('x')`, ''],
  [`process.on('exit', () => console.error('bye')); setInterval(() => process.stdout.write(Buffer.alloc(1)))`, 'bye\n'],
  [
    `const beat = setInterval(() => console.log('x'));
     process.stdout.once('error', (error) => { console.error(error.code); clearInterval(beat); })`,
    'EPIPE\n',
  ],
]) {
  test(`a closed pipe quietly ends: ${script}`, async () => {
    const child = spawn(binary, ['-e', script], { timeout: 60_000 });
    await once(child.stdout, 'data');
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    assert.deepEqual([stderr, status], [said, 0]);
  });
}

for (const release of ['pause', 'unref', 'destroy']) {
  test(`stdin that stays open does not hold the program after ${release}()`, async () => {
    const script = `process.stdin.on('data', (chunk) => { console.log('' + chunk); process.stdin.${release}(); })`;
    const child = spawn(binary, ['-e', script], { timeout: 60_000 });
    child.stdin.write('one');
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    assert.deepEqual([output, status], ['one\n', 0]);
  });
}

test('a closed stdin is empty', async () => {
  const script = `process.stdin.resume().on('end', () => console.log('end'))`;
  assert.equal((await execute('sh', ['-c', 'exec "$0" -e "$1" <&-', binary, script])).stdout, 'end\n');
});

test('a large input arrives whole', async () => {
  const input = 'é0123456789'.repeat(100_000);
  assert.equal((await phased(['-e', 'process.stdin.pipe(process.stdout)'], { input })).stdout, input);
});
