// Files and sockets where Node's output cannot be the measure: limits, guards, and a peer in another process.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, truncateSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { binary, folderWith, phased } from './support.mjs';

async function linesOf(code, cwd) {
  const run = await phased(['run', '-e', `const fs = require('fs'), net = require('net'); ${code}`], { cwd });
  assert.equal(run.status, 0, run.stderr || run.signal);
  return run.lines;
}

test('a buffer may be taken away while a request uses it', async (t) => {
  const folder = folderWith(t, { in: 'x'.repeat(1 << 20) });
  const code = `
    const [target, source] = [Buffer.alloc(1 << 20), Buffer.alloc(1 << 20, 'y')];
    fs.read(fs.openSync('in'), target, 0, target.length, 0, (error, count) => console.log(error, count));
    fs.writeFile('out', source, () => {});
    structuredClone(0, { transfer: [target.buffer, source.buffer] });`;
  assert.deepEqual(await linesOf(code, folder), ['null 1048576']);
  assert.equal(readFileSync(path.join(folder, 'out'), 'utf8'), 'y'.repeat(1 << 20));
});

test('a second close does not hit the socket that has the number by then', async (t) => {
  const code = `
    const fd = fs.openSync('a');
    fs.closeSync(fd);
    const server = net.createServer((peer) => peer.end('alive')).listen('socket');
    try { fs.closeSync(fd); } catch (error) { console.log(error.code, fs.fstatSync(fd).isSocket()); }
    net.connect('socket').on('data', (data) => (console.log(String(data)), server.close()));`;
  assert.deepEqual(await linesOf(code, folderWith(t, { a: '' })), ['EBADF true', 'alive']);
});

test('a file of 2 GiB is refused unread', async (t) => {
  const folder = folderWith(t, { sparse: '' });
  truncateSync(path.join(folder, 'sparse'), 2 ** 31);
  const lines = await linesOf(`fs.readFile('sparse', (error) => console.log(error.code, error.message))`, folder);
  assert.deepEqual(lines, ['ERR_FS_FILE_TOO_LARGE File size (2147483648) is greater than 2 GiB']);
});

test('a path too long for a Unix socket is refused, not cut', async (t) => {
  const code = `net.createServer().listen('s'.repeat(108)).on('error', ({ code }) => console.log(code, fs.readdirSync('.')))`;
  assert.deepEqual(await linesOf(code, folderWith(t)), ['EINVAL []']);
});

test('a worker that ends amid I/O closes its sockets', async (t) => {
  const worker = `
    const fs = require('fs'), net = require('net');
    net.createServer({ pauseOnConnect: true }).listen('socket');
    const client = net.connect('socket', () => {
      client.write(Buffer.alloc(1 << 24));
      for (let i = 0; i < 20; i++) fs.readFile(__filename, () => {});
      require('dns').lookup('localhost', () => {});
      process.exit(3);
    });`;
  const code = `
    new (require('worker_threads').Worker)('./worker.js').on('exit', (code) => console.log(code, fs.readdirSync('.')));`;
  assert.deepEqual(await linesOf(code, folderWith(t, { 'worker.js': worker })), ["3 [ 'worker.js' ]"]);
});

test('a member that is missing is undefined, and an option says so by name', async () => {
  const code = `
    console.log(fs.Utf8Stream);
    for (const use of [() => fs.Utf8Stream(), () => fs.copyFileSync('a', 'b', fs.constants.COPYFILE_FICLONE_FORCE)])
      try { use(); } catch (error) { console.log(error.message); }`;
  const expected = [
    'undefined',
    'fs.Utf8Stream is not a function',
    "COPYFILE_FICLONE_FORCE is not supported by phased",
  ];
  assert.deepEqual(await linesOf(code), expected);
});

test('readline reads standard input', async () => {
  const code = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => console.log([line]))`;
  assert.deepEqual((await phased(['run', '-e', code], { input: 'a\r\nb' })).lines, ["[ 'a' ]", "[ 'b' ]"]);
});

for (const mode of ['node', 'node10']) {
  test(`an echo server serves another process's clients, whatever their chunks [${mode}]`, async (t) => {
    const code = `
      const server = require('net').createServer((peer) => peer.pipe(peer));
      server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;
    const child = spawn(binary, ['run', '--mode', mode, '-e', code]);
    t.after(() => child.kill());
    const port = Number((await once(child.stdout, 'data'))[0]);
    const calls = Array.from({ length: 24 }, async (_, index) => {
      const message = Buffer.alloc(2 ** index, `message ${index}`);
      const socket = net.connect(port, '127.0.0.1');
      for (let at = 0, size = 1; at < message.length; at += size, size *= 3)
        socket.write(message.subarray(at, at + size));
      assert.ok(Buffer.concat(await socket.end().toArray()).equals(message));
    });
    await Promise.all(calls);
  });
}
