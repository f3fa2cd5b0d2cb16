// A worker's runtime is freed when it ends, and the engine aborts there if one value has leaked.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, phased } from '../support.mjs';

// Each leaves something in flight.
const IN_FLIGHT = {
  timers: () => [setInterval(() => {}, 1), setTimeout(() => {}, 1e6), setImmediate(() => {}), AbortSignal.timeout(1e6)],
  ticks: () => [process.nextTick(() => {}), queueMicrotask(() => {}), Promise.resolve().then(() => {})],
  rejections: () => [process.on('unhandledRejection', () => {}), Promise.reject(new Error('left'))],
  files() {
    const fs = require('fs');
    const again = () => fs.readFile(__filename, again);
    again();
    fs.promises.open(__filename);
    fs.createReadStream(__filename).resume();
  },
  sockets() {
    const net = require('net');
    const server = net.createServer((socket) => socket.on('error', () => {}).write('x'.repeat(1e7)));
    return new Promise((resolve) =>
      server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').once('readable', resolve)),
    );
  },
  fetches() {
    const server = require('net').createServer((socket) =>
      socket.once('data', () => socket.write('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf')),
    );
    return new Promise((resolve) => server.listen(0, '127.0.0.1', resolve)).then(async () => {
      const url = `http://127.0.0.1:${server.address().port}`;
      (await fetch(url)).text();
      fetch(url, { method: 'POST', body: 'x' });
    });
  },
  ports() {
    const [outer, inner] = [new MessageChannel(), new MessageChannel()];
    outer.port1.on('message', () => {}).postMessage([new SharedArrayBuffer(8), inner.port1], [inner.port1]);
    inner.port2.close();
    new BroadcastChannel('b').postMessage(new SharedArrayBuffer(8));
    globalThis.moved = [new ArrayBuffer(1e5)].map((buffer) => structuredClone(buffer, { transfer: [buffer] }));
  },
  workers() {
    const { Worker } = require('worker_threads');
    const busy = new Worker(`require('worker_threads').parentPort.postMessage(0); for (;;);`, { eval: true });
    return require('events')
      .once(busy, 'message')
      .then(() => new Worker('setInterval(() => {}, 1)', { eval: true }));
  },
  modules: () => [import('data:text/javascript,await new Promise(() => {})'), import('node:util')],
  hashes: () => [require('crypto').createHash('md5'), crypto.subtle.digest('SHA-1', new Uint8Array(1))],
};

const ENDINGS = {
  'process.exit(2)': 2,
  'setImmediate(() => { throw 0 })': 1,
  'parentPort.postMessage(0); for (;;);': 1,
  'parentPort.on("message", () => {}).postMessage(0)': 1,
};

for (const [name, setup] of Object.entries(IN_FLIGHT)) {
  test(`a worker ends with ${name} in flight`, async (t) => {
    const call = `${setup}`.startsWith('(') ? `(${setup})()` : `(function ${setup})()`;
    const folder = folderWith(t, {
      'worker.js': `const { parentPort, workerData } = require('worker_threads');
        const end = () => eval(workerData), started = ${call};
        started?.then ? started.then(end) : end();`,
      'main.mjs': `import { Worker } from 'worker_threads';
        for (const workerData of ${JSON.stringify(Object.keys(ENDINGS))}) {
          const worker = new Worker('./worker.js', { workerData });
          worker.on('message', () => worker.terminate()).on('error', (error) => error && console.log(error));
          console.log(await new Promise((resolve) => worker.on('exit', resolve)));
        }`,
    });
    const run = await phased(['run', 'main.mjs'], { cwd: folder, env: { http_proxy: '' } });
    assert.equal(run.status, 0, run.stderr || run.signal);
    assert.deepEqual(run.lines, Object.values(ENDINGS).map(String));
  });
}

test('ended workers leave no descriptor behind', async () => {
  const source = `import { once } from 'events'; import fs from 'fs'; import { Worker } from 'worker_threads';
    const code = "const fs = require('fs'); fs.openSync('/dev/null'); fs.promises.open('/dev/null');" +
      "require('net').createServer().listen(0, '127.0.0.1', () => process.exit())";
    for (let i = 0; i < 3; i++) {
      await once(new Worker(code, { eval: true }), 'exit');
      console.log(fs.readdirSync('/proc/self/fd').length);
    }`;
  const run = await phased(['run', '-e', source]);
  assert.equal(run.status, 0, run.stderr);
  assert.deepEqual(run.lines, Array(3).fill(run.lines[0]));
});

test('workers past the limit, or past the descriptors, are refused by name', async () => {
  const source = `const { Worker } = require('worker_threads');
    try {
      for (;;) new Worker('setInterval(() => {}, 1e6)', { eval: true }).terminate();
    } catch (error) {
      console.log(error.code);
    }`;
  const run = await phased(['run', '-e', source]);
  assert.deepEqual([run.status, run.lines], [0, ['ERR_WORKER_INIT_FAILED']], run.stderr);
});
