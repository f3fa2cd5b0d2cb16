// Each step ends with a change to a mark in the watched folder, whose event comes after all of the step's own.
const fs = require('fs');
const { once } = require('events');

const { path: folder, remove } = fs.mkdtempDisposableSync(`${require('os').tmpdir()}/watch-`);
process.chdir(folder);
fs.mkdirSync('r/s', { recursive: true });
for (const file of ['r/s/old', 'r/f', 'mark']) fs.writeFileSync(file, '');

async function events() {
  const heard = {};
  const watch = (name, path, options) => fs.watch(path, options, (...event) => (heard[name] ??= []).push(event.join(':')));
  const watchers = [
    watch('folder', 'r'),
    watch('tree', 'r', { recursive: true, ignore: '*.log' }),
    watch('file', 'r/f', 'hex'),
    fs.watch('mark'),
  ];
  for (const step of [
    () => fs.writeFileSync('r/a', '1'),
    () => (fs.appendFileSync('r/a', '1'), fs.appendFileSync('r/a', '2')),
    () => fs.chmodSync('r/f', 0o600),
    () => fs.chmodSync('r/s', 0o700),
    () => fs.writeFileSync('r/s/quiet.log', '1'),
    () => fs.renameSync('r/s/old', 'r/s/new'),
    () => (fs.mkdirSync('r/x/y', { recursive: true }), fs.writeFileSync('r/x/y/z', '1')),
    () => fs.renameSync('r/x', 'r/q'),
    () => fs.appendFileSync('r/q/y/z', '1'),
    () => fs.rmSync('r/q', { recursive: true }),
    () => fs.renameSync('r/a', 'r/f'),
  ]) {
    step();
    fs.appendFileSync('mark', '.');
    await once(watchers[3], 'change');
    console.log(`${step}`.slice(6), JSON.stringify(heard, ['folder', 'tree', 'file']));
    for (const name in heard) delete heard[name];
  }
  for (const watcher of watchers) watcher.close();
}

async function order() {
  const log = [];
  const { promise, resolve } = Promise.withResolvers();
  const watchers = [1, 2].map((number) =>
    fs.watch('r', (type, name) => {
      log.push(`${type} ${name}`);
      process.nextTick(() => log.push('tick'));
      if (number === 1 && name === 'first') fs.mkdirSync('r/second');
    }),
  );
  fs.mkdirSync('r/first');
  watchers[0].once('change', () => setImmediate(resolve));
  await promise;
  console.log(log.join(', '));
  for (const watcher of watchers) watcher.close();
}

async function iterator() {
  const stopper = new AbortController();
  setImmediate(() => fs.mkdirSync('r/third'));
  try {
    for await (const event of fs.promises.watch('r', { signal: stopper.signal })) console.log(event), stopper.abort();
  } catch (error) {
    console.log(error.name);
  }
}

async function polling() {
  const watcher = fs.watchFile('later', { interval: 1 }, (now, before) => console.log(now.size, before.size, now.isFile()));
  await once(watcher, 'change');
  fs.writeFileSync('draft', 'abc');
  fs.renameSync('draft', 'later');
  await once(watcher, 'change');
  fs.unwatchFile('later');
}

(async () => {
  for (const part of [events, order, iterator, polling]) await part();
  try {
    fs.watch('missing');
  } catch ({ message, filename }) {
    console.log(message, filename);
  }
  console.log(Object.keys(fs.statfsSync('.')).join(), typeof (await fs.promises.statfs('.', { bigint: true })).blocks);
  console.log(await (await fs.openAsBlob('later', { type: 'text/plain' })).text());
  fs.watch(__dirname, { persistent: false });
  fs.watch(__dirname).unref();
  process.chdir('/');
  remove();
  console.log(fs.existsSync(folder));
})();
