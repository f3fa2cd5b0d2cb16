const { once } = require('events');
const threads = require('worker_threads');

const start = (code, options) =>
  new threads.Worker(`const threads = require('worker_threads'), { parentPort, workerData } = threads; ${code}`, {
    eval: true,
    ...options,
  });

function watch(title, worker, onMessage) {
  console.log(`-- ${title}`);
  worker.on('message', (value) => (console.log('message', value), onMessage?.(worker)));
  worker.on('error', (error) => console.log('error', error?.name, error?.message ?? error, error?.code));
  return new Promise((resolve) => worker.on('exit', (code) => resolve(console.log('exit', code, worker.threadId))));
}

const terminate = (worker) => worker.terminate();

(async () => {
  threads.setEnvironmentData('key', { a: 1 });
  process.env.FROM_PARENT = 'yes';
  const facts = `parentPort.postMessage([threads.isMainThread, threads.threadId > 0, workerData, process.argv.slice(2),
    process.env.FROM_PARENT, process.env.OWN, threads.getEnvironmentData('key')]); process.env.FROM_PARENT = 'changed'`;
  await watch('facts', start(facts, { workerData: new Set([1]), argv: ['a', 2] }));
  await watch('own env', start(facts, { env: { OWN: 1 } }));
  console.log(process.env.FROM_PARENT, threads.isMainThread, threads.threadId, threads.parentPort, threads.workerData);

  await watch(
    'exit',
    start(
      `process.on('exit', (c) => parentPort.postMessage(c)); try { process.exit(3) } finally { parentPort.postMessage('never') }`,
    ),
  );
  await watch('exit code', start('process.exitCode = 4'));
  await watch(
    'throw',
    start(`parentPort.postMessage(1); throw Object.assign(new TypeError('bad'), { code: 'X', f() {} })`),
  );
  await watch('throw a value', start('setTimeout(() => { throw 5 })'));
  await watch('rejection', start(`Promise.reject(new RangeError('no'))`));
  await watch(
    'handled',
    start(`process.on('uncaughtException', (e) => parentPort.postMessage(e.message)); throw Error('kept')`),
  );
  await watch('recursion', start('try { (function f() { f() })() } catch (e) { parentPort.postMessage(e.name) }'));
  await watch('refusal', start(`process.chdir('/')`));

  for (const body of [
    'for (;;);',
    'for (;;) (async () => { for (;;); })()',
    'for (;;) new Promise(() => { for (;;); })',
    'setInterval(() => {}, 1e6)',
    '(async () => { for (;;) await 0 })()',
    'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); console.log("never")',
  ])
    await watch('terminate', start(`parentPort.postMessage('running'); ${body}`), terminate);

  const shared = new Int32Array(new SharedArrayBuffer(8));
  const waiter = start(
    `Atomics.wait(workerData, 0, 0); Atomics.store(workerData, 1, 7); Atomics.notify(workerData, 1)`,
    { workerData: shared },
  );
  Atomics.store(shared, 0, 1);
  Atomics.notify(shared, 0);
  Atomics.wait(shared, 1, 0);
  console.log([...shared]);
  await watch('shared memory', waiter);

  const { port1, port2 } = new MessageChannel();
  port1.on('message', (text) => console.log('port', text));
  await watch(
    'nested',
    start(
      `new threads.Worker("require('worker_threads').workerData.postMessage('from a grandchild')", { eval: true, workerData, transferList: [workerData] })`,
      { workerData: port2, transferList: [port2] },
    ),
  );

  const channel = new BroadcastChannel('all');
  const heard = once(channel, 'message');
  await watch(
    'broadcast',
    start(`const channel = new BroadcastChannel('all'); channel.postMessage('hello'); channel.close()`),
  );
  console.log((await heard)[0].data, channel.close());

  const piped = start('process.stdin.pipe(process.stdout)', { stdin: true, stdout: true });
  piped.stdin.end('through the worker');
  for await (const chunk of piped.stdout) console.log(`captured ${chunk}`);

  const module = `import { parentPort } from 'node:worker_threads'; parentPort.postMessage(await import.meta.url.slice(0, 5))`;
  await watch('data URL', new threads.Worker(new URL(`data:text/javascript,${module}`)));
  await watch('output', start(`console.log('from the worker')`));
  const [missing] = await once(new threads.Worker('./absent.js'), 'error');
  console.log(missing.code);

  start('setInterval(() => {}, 1000)').unref();
})();
