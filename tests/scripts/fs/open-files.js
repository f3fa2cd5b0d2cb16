// modes: node node10
// Descriptors, FileHandle, Dir and the file streams.
const fs = require('fs');
const os = require('os');
const path = require('path');
const { once } = require('events');
const { pipeline } = require('stream/promises');
const { promisify } = require('util');

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'phased-'));
process.chdir(root);
const text = (name) => fs.readFileSync(name, 'utf8');
const all = (name, ...args) => new Promise((resolve) => fs[name](...args, (...results) => resolve(results)));

async function attempt(act) {
  try {
    console.log(await act());
  } catch (error) {
    console.log(error.code, error.message);
  }
}

async function descriptors() {
  const fd = fs.openSync('a', 'w+');
  console.log(
    fs.writeSync(fd, 'héllo'),
    fs.writeSync(fd, Buffer.from('0123456'), 1, 3),
    fs.writeSync(fd, '4a', 0, 'hex'),
  );
  console.log(await all('write', fd, Buffer.from('xyz'), { offset: 1 }), await all('write', fd, 'end'), text('a'));
  console.log(await all('writev', fd, [Buffer.from('1'), Buffer.from('23')], 20), fs.fstatSync(fd).size);
  console.log(
    await all('read', fd, Buffer.alloc(4), 1, 2, 0),
    await all('read', fd, { buffer: Buffer.alloc(2), position: 1n }),
  );
  console.log(
    await all('readv', fd, [Buffer.alloc(1), Buffer.alloc(2)], 20),
    fs.readSync(fd, Buffer.alloc(4), 0, 4, 99),
  );
  console.log(await promisify(fs.read)(fd, Buffer.alloc(1), 0, 1, 0), await promisify(fs.exists)('a'));
  console.log(
    await all('ftruncate', fd, 2),
    await all('fsync', fd),
    await all('fchmod', fd, 0o600),
    await all('exists', 'b'),
  );
  await attempt(() => fs.readSync(fd, Buffer.alloc(2), 0, 3, 0));
  await attempt(() => fs.writeSync(fd, Buffer.alloc(2), 3));
  await attempt(() => fs.writeSync(fd, 5));
  await attempt(() => fs.readSync(fd, 'text', 0, 1, 0));
  console.log(await all('close', fd));
  await attempt(() => fs.closeSync(900));
  await attempt(() => fs.fstatSync(900));
  await attempt(() => fs.closeSync(-1));
  await attempt(() => fs.closeSync('1'));
  await attempt(() => fs.stat('a'));
  fs.writeSync(1, 'straight to stdout\n');
}

async function handles() {
  const file = await fs.promises.open('h', 'w+');
  console.log({ ...(await file.write('one\ntwo\n')) }, await file.appendFile('three'), (await file.stat()).size);
  console.log({ ...(await file.read(Buffer.alloc(3), 0, 3, 4)) }, await file.readFile('utf8'));
  const late = file.write('!');
  file.on('close', () => console.log('closing'));
  await file.close();
  console.log((await late).bytesWritten, file.fd, await file.close(), text('h'));
  await attempt(() => file.stat());
  for await (const line of (await fs.promises.open('h')).readLines()) console.log('line', line);
  await fs.promises.writeFile(
    'parts',
    (async function* () {
      yield* ['a', Buffer.from('b')];
    })(),
  );
  await fs.promises.appendFile('parts', fs.createReadStream('h', { end: 2 }));
  console.log(text('parts'));

  const names = [];
  const dir = await fs.promises.opendir('.');
  for await (const entry of dir) names.push(entry.name + entry.isFile());
  console.log(dir.path, names.sort());
  await attempt(() => dir.readSync());
  await attempt(() => dir.close());
}

async function story(stream, act) {
  const events = [];
  for (const event of ['open', 'ready', 'end', 'finish', 'close']) stream.on(event, () => events.push(event));
  stream.on('error', (error) => events.push(error.code));
  act(stream, events);
  await new Promise((resolve) => stream.on('close', resolve));
  console.log(events.join(' '), stream.bytesRead ?? stream.bytesWritten, stream.fd, stream.pending);
}

async function streams() {
  const gather = (stream, events) => stream.on('data', (chunk) => events.push(`<${chunk}>`));
  await story(fs.createWriteStream('s'), (stream) => (stream.write('0123'), stream.write('456'), stream.end('789é')));
  await story(fs.createWriteStream('s', { flags: 'r+', start: 2, flush: true }), (stream) => stream.end('ab'));
  await story(fs.createWriteStream('none/s'), (stream) => stream.end('x'));
  await story(fs.createWriteStream('/dev/full'), (stream) => stream.end('x'));
  await story(fs.createReadStream('s', { highWaterMark: 11, encoding: 'utf8' }), gather);
  await story(fs.createReadStream('s', { start: 1, end: 5, highWaterMark: 2 }), gather);
  await story(fs.createReadStream(null, { fd: fs.openSync('s') }), gather);
  await story(fs.createReadStream('none'), gather);
  await story(fs.createReadStream('.'), gather);
  await story(fs.createReadStream('s'), (stream) => stream.destroy());
  await story(fs.createReadStream('s', { signal: AbortSignal.abort() }), gather);
  await attempt(() => fs.createReadStream('s', { start: 2, end: 1 }));

  await story(fs.createReadStream('s', Object.create({ start: 8 })), gather);
  const ownOpen = Object.assign(fs.createReadStream('none'), {
    open() {
      fs.open(this.path, (error) => this.emit('error', error));
    },
  });
  await story(ownOpen, gather);
  const halves = {
    ...fs,
    write: (fd, bytes, at, size, position, done) => fs.write(fd, bytes, at, Math.ceil(size / 2), position, done),
  };
  await story(fs.createWriteStream('halves', { fs: halves }), (stream) => stream.end('short writes'));
  const controller = new AbortController();
  const aborted = fs.promises.writeFile('aborted', 'x', { signal: controller.signal });
  controller.abort();
  await attempt(() => aborted);
  const file = await fs.promises.open('halves');
  console.log(
    (await file.readableWebStream().getReader({ mode: 'byob' }).read(new Uint8Array(5))).value,
    text('halves'),
  );
  await file.close();

  const kept = fs.createReadStream('s', { autoClose: false }).resume();
  await once(kept, 'end');
  console.log(fs.fstatSync(kept.fd).size);
  await promisify(kept.close).call(kept);

  const large = Buffer.alloc(1_000_003, 'abcdefg');
  fs.writeFileSync('large', large);
  await pipeline(fs.createReadStream('large'), fs.createWriteStream('piped'));
  fs.copyFileSync('piped', 'copied');
  console.log(large.equals(await fs.promises.readFile('copied')));
}

descriptors()
  .then(handles)
  .then(streams)
  .then(() => fs.rmSync(root, { recursive: true }));
