// phased run: where a program comes from, how it ends, and what its errors say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { binary, execute, folderWith, phased } from './support.mjs';

const evaluate = (mode, code) => phased(['run', '--mode', mode, '-e', code]);

for (const mode of ['node', 'node10', 'browser']) {
  test(`a program comes from -e, stdin or a file [${mode}]`, async (t) => {
    const code = 'setTimeout(() => console.log("later")); console.log("café")';
    const cwd = folderWith(t, { 'a.js': code });
    for (const source of [['-e', code], ['-'], ['a.js']]) {
      const run = await phased(['run', '--mode', mode, ...source], { cwd, input: code });
      assert.deepEqual([run.status, run.lines, run.stderr], [0, ['café', 'later'], '']);
    }
  });

  test(`an uncaught error exits 1 and shows file:line [${mode}]`, async (t) => {
    const cwd = folderWith(t, {
      'thrown.js': 'function fail() {\n  throw new TypeError("no");\n}\nsetTimeout(fail);\n',
      'engine.js': '\n\nnull.field;\n',
      'syntax.js': '\n\n\nlet = = 1;\n',
    });
    const reports = {
      'thrown.js': /TypeError: no\n +at (Timeout\.)?fail \(.*thrown\.js:2:\d+\)/,
      'engine.js': /TypeError: .*\n +at .*engine\.js:3:\d+/,
      'syntax.js': /SyntaxError: .*syntax\.js:4|syntax\.js:4.*SyntaxError/s,
    };
    for (const [file, report] of Object.entries(reports)) {
      const run = await phased(['run', '--mode', mode, file], { cwd });
      assert.deepEqual([run.status, run.stdout], [1, '']);
      assert.match(run.stderr, report);
    }
  });

  test(`runaway recursion is a RangeError, past 10,000 calls [${mode}]`, async () => {
    const dive = 'let depth = 0; function dive() { depth++; dive(); }';
    const report = 'console.log(error instanceof RangeError, depth > 10000)';
    assert.deepEqual((await evaluate(mode, `${dive} try { dive(); } catch (error) { ${report} }`)).lines, [
      'true true',
    ]);
    const run = await evaluate(mode, `${dive} dive();`);
    assert.equal(run.status, 1);
    assert.match(run.stderr, /RangeError: Maximum call stack size exceeded\n/);
    assert.ok(run.stderr.split('\n').length < 30, 'the stack is cut short');
  });
}

test('only a page carries on after an uncaught error', async () => {
  const code = 'setTimeout(() => console.log("later")); throw new Error("no")';
  assert.deepEqual((await evaluate('node', code)).lines, []);
  assert.deepEqual((await evaluate('browser', code)).lines, ['later']);
});

test('the exit code is that of the real runtime', async () => {
  const cases = [
    ['node', 'process.exitCode = 3', 3],
    ['node', 'try { process.exit(4); } finally { process.exitCode = 5; }', 4],
    ['node', 'process.on("uncaughtException", () => {}); throw 1', 0],
    ['node', 'process.on("uncaughtException", () => { throw 2; }); throw 1', 7],
    ['node', 'await new Promise(() => {})', 13],
    ['node', 'Promise.reject(new Error("no"))', 1],
    ['node10', 'Promise.reject(new Error("no"))', 0],
    ['browser', 'Promise.reject(new Error("no"))', 1],
  ];
  for (const [mode, code, status] of cases) assert.equal((await evaluate(mode, code)).status, status, code);
});

test('a file needs no command, and its own options follow --', async (t) => {
  const cwd = folderWith(t, { 'a.js': 'console.log(process.argv.slice(2).join())' });
  assert.deepEqual((await phased(['a.js', 'x', '--', '--mode', 'y'], { cwd })).lines, ['x,--mode,y']);
});

test('bad usage exits 2 and names the mistake', async (t) => {
  const cases = [
    [['run'], /usage: phased run/],
    [['run', 'missing.js'], /missing\.js: No such file/],
    [['run', '--mode', 'deno', '-e', '1'], /no mode 'deno'/],
    [['run', '--mdoe', 'node', '-e', '1'], /did you mean --mode/],
    [['run', '-e'], /-e needs a value/],
    [['rnu', 'a.js'], /did you mean 'run'/],
    [['--hlep'], /did you mean '--help'/],
    [['version'], /did you mean '--version'/],
    [['start', 'jobs.yaml'], /neither a command nor a file; see 'phased --help'/],
    [['status'], /phased ctl CONFIG status/],
    [['--mode', 'node10', 'run', 'a.js'], /the command comes first/],
    [['run', '--time', '1s', 'a.js'], /did you mean --timeout/],
    [['run', '--json', 'a.js'], /it is for compare, explore, check, ctl/],
    [['run', '-p', '1'], /see 'phased run --help'/],
    [['check', 'a.js'], /a\.js is a program/],
    [['check', 'jobs.yml'], /^phased: cannot read jobs\.yml/],
    [['ctl', 'status', 'jobs.yaml'], /phased ctl jobs\.yaml status/],
    [['ctl', 'jobs.yaml', 'frobnicate'], /status or another action/],
  ];
  for (const [args, message] of cases) {
    const run = await phased(args, { cwd: folderWith(t) });
    assert.deepEqual([run.status, run.stdout], [2, ''], args.join(' '));
    assert.match(run.stderr, message);
  }
});

test('every command has help, with an example', async () => {
  const { stdout } = await phased(['--help']);
  for (const [, command] of stdout.matchAll(/^ {2}([a-z]+) {2}/gm)) {
    const help = await phased([command, '--help']);
    assert.match(help.stdout, new RegExp(`^Example:\\n  (.* \\| )?phased ${command} `, 'm'));
    assert.deepEqual(await phased(['help', command]), help);
  }
});

test('output that a full disk loses is a failure, and a reader that leaves is none', async (t) => {
  const cwd = folderWith(t, { 'a.yaml': 'state: .\njobs: {a: {every: 1s, command: seq 100000}}' });
  const shell = (line) => execute('bash', ['-o', 'pipefail', '-c', `"$0" ${line}`, binary], { cwd });
  for (const command of ['check a.yaml --next 10000', 'run a.yaml']) {
    const full = await shell(`${command} >/dev/full`);
    assert.deepEqual([full.status, /cannot write/.test(full.stderr)], [1, true]);
    const left = await shell(`${command} | head -n 1`);
    assert.deepEqual([left.status, left.stderr], [0, '']);
  }
});

test('as under a #! line, a script gets the options that are not ours', async (t) => {
  const cwd = folderWith(t, { 'a.js': 'console.log(process.argv.slice(2).join())' });
  const run = await phased(['a.js', 'x', '--verbose', '--mode', 'node10', '--help', '--', '--mode'], { cwd });
  assert.deepEqual(run.lines, ['x,--verbose,--help,--mode']);
  assert.equal((await phased(['run', 'a.js', '--verbose'], { cwd })).status, 2);
});
