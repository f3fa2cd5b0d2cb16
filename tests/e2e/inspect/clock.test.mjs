import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { site } from '../daemon/support.mjs';
import { phased, root } from '../support.mjs';
import { inFolder } from './support.mjs';

const virtually = async (t, source, ...args) => {
  const run = await inFolder(t, source, ['run', '--clock', 'virtual', ...args, 'a.js']);
  assert.equal(run.status, 0, run.stderr);
  return run.lines;
};

for (const mode of ['node', 'node10', 'browser']) {
  test(`a week of intervals passes, and the clocks agree [${mode}]`, async (t) => {
    const source = `
      const [date, time] = [Date.now(), performance.now()];
      const ticks = globalThis.process?.hrtime.bigint();
      let beats = 0;
      const timer = setInterval(() => {
        if (++beats < 7 * 24 * 60) return;
        clearInterval(timer);
        console.log(new Date() - date, Math.round(performance.now() - time));
        console.log(ticks ? Math.round(Number(process.hrtime.bigint() - ticks) / 1e6) : 604800000);
      }, 60000);`;
    assert.deepEqual(await virtually(t, source, '--mode', mode), ['604800000 604800000', '604800000']);
  });
}

test('the same input gives the same output, with workers too', async (t) => {
  const source = `
    const { Worker, isMainThread, parentPort } = require('worker_threads');
    const stamp = () => [Date.now(), performance.now(), Math.random()].join();
    if (isMainThread) {
      new Worker(__filename).on('message', (text) => console.log('worker', text));
      setTimeout(() => console.log('half an hour', stamp()), 1800_000);
      setTimeout(() => console.log('two hours', stamp()), 7200_000);
    } else {
      setTimeout(() => parentPort.postMessage(stamp()), 3600_000);
    }`;
  const first = await virtually(t, source);
  assert.deepEqual(first.map((line) => line.split(' ')[0]), ['half', 'worker', 'two']);
  for (let i = 0; i < 5; i++) assert.deepEqual(await virtually(t, source), first);
});

test('a busy-wait and Atomics.wait end, and take their time', async (t) => {
  const source = `
    const start = Date.now();
    while (Date.now() < start + 200);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3600_000);
    console.log(Math.round((Date.now() - start) / 100) * 100);`;
  assert.deepEqual(await virtually(t, source), ['3600200']);
});

test('a worker that never stops can still be ended by a timer', async (t) => {
  const source = `
    const worker = new (require('worker_threads').Worker)('for (;;);', { eval: true });
    worker.on('exit', (code) => console.log(code));
    setTimeout(() => worker.terminate(), 50);`;
  assert.deepEqual(await virtually(t, source), ['1']);
});

test('the clock does not jump past I/O in flight, but does past an idle listener', async (t) => {
  const { url } = await site(t, (_, response) => setTimeout(() => response.end('answer'), 30));
  const source = `
    const server = require('net').createServer().listen(0, '127.0.0.1');
    setTimeout(() => { console.log('an hour'); server.close(); }, 3600_000);
    require('fs').promises.stat('.').then(() => fetch('${url}')).then((reply) => reply.text()).then(console.log);`;
  assert.deepEqual(await virtually(t, source), ['answer', 'an hour']);
});

test('every ordering case gives a recorded output on the virtual clock, and in compare', async () => {
  const folder = path.join(root, 'tests/ordering/cases');
  const wrong = [];
  for (const name of readdirSync(folder).filter((file) => !file.endsWith('.json'))) {
    const file = path.join(folder, name);
    const spec = JSON.parse(readFileSync(file.replace(/\.\w+$/, '.json'), 'utf8'));
    const clicks = (spec.click ?? []).flatMap((selector) => ['--click', selector]);
    const modes = ['node', 'node10', 'browser'].filter((mode) => spec[mode]);
    const compared = await phased(['compare', '--live', '--json', '--modes', modes.join(), ...clicks, file]);
    for (const mode of modes) {
      const { lines } = await phased(['run', '--clock', 'virtual', '--mode', mode, ...clicks, file]);
      for (const [how, output] of [['run', lines], ['compare', JSON.parse(compared.stdout).modes[mode].stdout]]) {
        if (!spec[mode].some((recorded) => recorded.join('\n') === output.join('\n'))) wrong.push(`${how} ${name} ${mode}`);
      }
    }
  }
  assert.deepEqual(wrong, []);
});
