// A store follows each kind of callback. The steps run one after another, each in a store of its own.
const { AsyncLocalStorage } = require('node:async_hooks');
const crypto = require('node:crypto');
const dns = require('node:dns');
const fs = require('node:fs');
const net = require('node:net');
const { PassThrough, Readable, Writable, finished, pipeline } = require('node:stream');
const timers = require('node:timers/promises');
const { Worker } = require('node:worker_threads');

const storage = new AsyncLocalStorage();
const within = (store, fn) => storage.run(store, fn);
let seen = [];
const note = (where) => seen.push(`${where}=${storage.getStore()}`);

function serve(onConnection, listening) {
  const server = within('made', () => net.createServer(onConnection));
  within('listen', () => server.listen(0, '127.0.0.1', () => listening(server, server.address().port)));
}

const steps = {
  tick: (done) => process.nextTick(done),
  immediate: (done) => setImmediate(done),
  timeout: (done) => setTimeout(done),
  interval(done) {
    const timer = setInterval(() => {
      if (note('beat') === 2) done(clearInterval(timer));
      storage.enterWith('changed');
    });
  },
  refresh(done) {
    const timer = setTimeout(() => (note('fired') === 2 ? done() : within('other', () => timer.refresh())));
    console.log(timer._onTimeout.length);
  },
  again(done) {
    const timer = setTimeout(() => (note('fired') === 2 ? done() : setImmediate(within, 'other', () => timer.refresh())));
  },
  finished(done) {
    const stream = new PassThrough().resume();
    finished(stream, done);
    within('ender', () => stream.end());
  },
  sleep: (done) => timers.setTimeout(1).then(done),
  abort: (done) => {
    AbortSignal.timeout(1).onabort = done;
    setTimeout(() => {}, 5);
  },
  readFile: (done) => fs.readFile(__filename, done),
  missing: (done) => fs.stat('no such file', done),
  promises: (done) => fs.promises.readdir('.').then(done),
  fileStream: (done) =>
    fs
      .createReadStream(__filename)
      .on('open', () => note('open'))
      .on('data', () => note('data'))
      .on('close', done),
  pipeline: (done) =>
    pipeline(Readable.from(['a']), new Writable({ write: (_, __, next) => next(note('write') && null) }), done),
  random: (done) => crypto.randomBytes(4, done),
  digest: (done) => crypto.webcrypto.subtle.digest('SHA-256', new Uint8Array(1)).then(done),
  lookup: (done) => dns.lookup('localhost', done),
  signal(done) {
    const alive = setInterval(() => {}, 1000);
    process.once('SIGUSR2', () => done(clearInterval(alive)));
    within('sender', () => process.kill(process.pid, 'SIGUSR2'));
  },
  port(done) {
    const { port1, port2 } = new MessageChannel();
    within('listener', () => port1.on('message', () => done(port1.close())));
    within('sender', () => port2.postMessage(1));
  },
  worker(done) {
    const worker = new Worker('require("worker_threads").parentPort.postMessage(1)', { eval: true });
    within('listener', () => worker.on('message', () => note('message')).on('exit', done));
  },
  socket(done) {
    const onConnection = (socket) => {
      note('connection');
      socket.once('data', () => note('server data')).on('end', () => socket.end('bye', () => note('server ended')));
      socket.resume();
    };
    serve(onConnection, (server, port) => {
      note('listening');
      const client = within('connect', () => net.connect(port, '127.0.0.1', () => note('connected')));
      within('reader', () => client.on('data', () => note('data')).on('end', () => note('end')));
      client.once('ready', () => {
        const large = Buffer.alloc(16 << 20);
        within('writer', () => client.write(large, () => note('written') && within('ender', () => client.end())));
      });
      client.on('finish', () => note('finish'));
      client.on('close', () => note('close') && within('closer', () => server.close(() => done())));
    });
  },
  fetch(done) {
    const answer = (socket) => socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\nconnection: close\r\n\r\nhi'));
    serve(answer, (server, port) => {
      const get = async () => {
        const response = await fetch(`http://127.0.0.1:${port}/`);
        note('response');
        for await (const chunk of response.body) note(`chunk of ${chunk.length}`);
      };
      const pipe = async () => {
        const response = await fetch(`http://127.0.0.1:${port}/`);
        await response.body.pipeTo(new WritableStream({ write: () => void note('piped') }));
      };
      Promise.all([within('one', get), within('two', get), within('three', pipe)]).then(() => done(server.close()));
    });
  },
};

(async () => {
  for (const [name, step] of Object.entries(steps)) {
    seen = [];
    await new Promise((resolve) => within(name, () => step(() => resolve(note('done')))));
    console.log(`${name}: ${seen.sort().join(' ')}`);
  }
})();
