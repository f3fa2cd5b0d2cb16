// Child processes and compression with the rest of the product: traces, explore, workers, jobs and other runtimes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertOutcomes, exploreScript } from './explore/support.mjs';
import { binary, execute, folderWith, phased, root } from './support.mjs';

const PRELUDE = "const { log } = console, cp = require('child_process'), fs = require('fs'), zlib = require('zlib');";
const run = (source, args = [], options = {}) => phased(['run', ...args, '-e', PRELUDE + source], options);

test('either end of a channel may be a real Node', async () => {
  const script = path.join(root, 'tests/scripts/child-process/ipc.js');
  const expected = readFileSync(script.replace(/js$/, 'out'), 'utf8');
  assert.equal((await phased([script, process.execPath])).stdout, expected);
  assert.equal((await execute(process.execPath, [script, binary])).stdout, expected);
});

test('a trace names the end of a child, and the work of compression', async () => {
  const { stdout } = await run(`cp.spawn('true'); zlib.gzip('a', (_, bytes) => zlib.gunzip(bytes, () => {}))`, [
    '--trace',
    '-',
  ]);
  for (const name of ['child exit', 'compress', 'decompress']) assert.match(stdout, new RegExp(` ${name}\\b`));
});

test('a trace shows the wait for a synchronous child, without its arguments', async (t) => {
  const source = `cp.spawnSync('sh', ['-c', 'exit 3', 'secret']); cp.spawnSync('sh', ['-c', 'kill $$']); cp.spawnSync('./absent')`;
  const { stdout } = await run(source, ['--trace', '-']);
  assert.deepEqual(stdout.match(/(?:waits for|child ended).*/g), [
    'waits for sh',
    'child ended: exit status 3',
    'waits for sh',
    'child ended: signal 15',
    'waits for ./absent',
    'child ended: it did not start',
  ]);
  assert.doesNotMatch(stdout, /secret/);

  const cwd = folderWith(t);
  for (const file of ['out.json', 'out.html']) await run(source, ['--trace', file], { cwd });
  const { traceEvents } = JSON.parse(readFileSync(path.join(cwd, 'out.json'), 'utf8'));
  const [begin, end] = traceEvents.filter(({ name }) => name === 'child process');
  assert.deepEqual([begin.ph, begin.args.program, end.ph, end.args.result], ['B', 'sh', 'E', 'exit status 3']);
  assert.match(readFileSync(path.join(cwd, 'out.html'), 'utf8'), /\["wait",0,\d+,"sh",\d+\]\n,\["waited",0,/);
});

test("a refused option of Node's is explained in Node's terms", async () => {
  const { stdout } = await run(`log(cp.spawnSync(process.execPath, ['--check', 'a.js']).stderr.toString())`);
  assert.match(stdout, /^phased: --check is not one of the options of Node's that phased has\n/);
  assert.match((await phased(['run', '-r', 'fs', 'a.js'])).stderr, /go with no command: phased -r \.\.\./);
});

for (const call of ["cp.execSync('touch made')", "cp.exec('touch made')"]) {
  test(`compare and explore refuse ${call} without --live`, async (t) => {
    const cwd = folderWith(t);
    for (const command of [['compare', '--modes', 'node,node10'], ['explore']]) {
      const { status, stderr } = await phased([...command, '-e', PRELUDE + call], { cwd });
      assert.notEqual(status, 0);
      assert.match(stderr, /starts a child process, \/bin\/sh\.[^]*--live/);
    }
    assert.throws(() => readFileSync(path.join(cwd, 'made')), { code: 'ENOENT' });
  });
}

test('with --live, an explored program has real children', async (t) => {
  const source = `const cp = require('child_process');
    cp.exec('echo later', (error, text) => log(text.trim()));
    log(cp.execSync('echo now').toString().trim());`;
  assert.deepEqual((await exploreScript(t, source, ['--live'])).texts, ['now later']);
});

test('under explore, compression finishes at any time', async (t) => {
  const source = `require('zlib').gzip('a', () => log('gzip')); setTimeout(log, 20, 'timer');`;
  assertOutcomes(await exploreScript(t, source), ['gzip timer', 'timer gzip']);
});

test('a worker starts children, and one that outlives it is reaped', async () => {
  const { lines } = await run(`
    const worker = new (require('worker_threads').Worker)(\`
      const cp = require('child_process');
      cp.exec('echo async', (error, text) =>
        require('worker_threads').parentPort.postMessage([text + cp.execSync('echo sync'), cp.spawn('cat').pid]));
      require('zlib').gzip(Buffer.alloc(1 << 24), () => {});\`, { eval: true });
    worker.on('message', async ([text, pid]) => {
      await worker.terminate();
      while (fs.existsSync('/proc/' + pid)) await new Promise((resolve) => setTimeout(resolve, 1));
      log(text + 'reaped');
    });`);
  assert.deepEqual(lines, ['async', 'sync', 'reaped']);
});

test("a job's script starts children, and forks one that is no job", async (t) => {
  const cwd = folderWith(t, {
    'jobs.yaml': 'jobs:\n  parent: {every: 1h, file: parent.js}\n',
    'parent.js': `${PRELUDE} cp.fork('child.js').on('message', (type) => log(cp.execSync('echo child has ' + type) + ''));`,
    'child.js': 'process.send(typeof job)',
  });
  const { stdout, stderr, status } = await phased(['run', 'jobs.yaml'], { cwd });
  assert.equal(status, 0, stderr);
  assert.match(stdout + stderr, /child has undefined/);
});

test('fork() passes on the mode and what is preloaded', async (t) => {
  const cwd = folderWith(t, { 'early.js': '', 'child.js': 'console.log(process.execArgv.join(" "))' });
  const { stdout } = await run(`cp.fork('child.js')`, ['--mode', 'node10', '--require', './early.js'], { cwd });
  assert.equal(stdout, '--mode node10 --require ./early.js\n');
});

test("a child's status is kept where SIGCHLD was ignored", async () => {
  const source = `${PRELUDE} log(cp.spawnSync('sh', ['-c', 'exit 3']).status)`;
  assert.equal((await execute('env', ['--ignore-signal=CHLD', binary, '-e', source])).stdout, '3\n');
});

test('many children leave no descriptor and no zombie', async () => {
  const { lines } = await run(`
    const closed = (child) => new Promise((resolve) => child.on('error', () => {}).on('close', resolve));
    async function round() {
      cp.spawnSync('cat', { input: 'a' }), cp.spawnSync('absent'), cp.spawnSync('yes', { maxBuffer: 1 });
      try { cp.spawn('true', { cwd: '/dev/null' }); } catch {}
      const killed = cp.spawn('cat', { stdio: ['pipe', 'ignore', 'pipe', 'ipc', 'pipe'] });
      killed.kill();
      await Promise.all([killed, cp.spawn('absent'), cp.exec('echo a')].map(closed));
      await new Promise((resolve) => setTimeout(resolve, 1));
      return fs.readdirSync('/proc/self/fd').length;
    }
    (async () => {
      const first = await round();
      for (let i = 0; i < 30; i++) await round();
      log((await round()) - first, JSON.stringify(fs.readFileSync('/proc/thread-self/children', 'utf8')));
    })();`);
  assert.deepEqual(lines, ['0 ""']);
});

test('a child takes the ids that it is given', { skip: process.getuid() !== 0 && 'needs root' }, async () => {
  const { lines } = await run(
    `log(cp.execSync('id -u; id -G', { uid: 1234, gid: 5678, cwd: '/' }) + '' + process.getuid())`,
  );
  assert.deepEqual(lines, ['1234', '5678', '0']);
});

test('--timeout ends a program that waits in spawnSync()', async () => {
  const source = `cp.spawnSync('sh', ['-c', 'read line <&3'], { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] })`;
  const { status, stderr } = await run(source, ['--timeout', '50ms']);
  assert.equal(status, 1, stderr);
});

test('packages may use the members of a zlib stream that Node leaves in reach', async () => {
  const { lines } = await run(`
    const gzip = new zlib.Gzip(), handle = Object.assign(gzip._handle, { close() {} });
    const parts = [['one ', 0], ['two', 4]].map(([text, flush]) => ((gzip._handle = handle), gzip._processChunk(Buffer.from(text), flush)));
    log(zlib.gunzipSync(Buffer.concat(parts)) + '');
    const inflate = new zlib.Inflate(), packed = zlib.deflateSync('abcdef');
    inflate._handle.writeSync(inflate._finishFlushFlag, packed, 0, packed.length, inflate._outBuffer, 1, 10);
    log(inflate._outBuffer.toString('utf8', 1, 7), ...inflate._writeState);`);
  assert.deepEqual(lines, ['one two', 'abcdef 4 0']);
});

test('a DecompressionStream stops in the middle of a chunk while nothing reads', async () => {
  const { lines } = await run(`(async () => {
    const { readable, writable } = new DecompressionStream('gzip');
    let written = false;
    const writing = writable.getWriter().write(zlib.gzipSync(Buffer.alloc(1 << 20))).then(() => (written = true), String);
    for (let i = 0; i < 100; i++) await require('util').promisify(zlib.gzip)('');
    await readable.cancel('enough');
    log(written, await writing);
  })()`);
  assert.deepEqual(lines, ['false enough']);
});
