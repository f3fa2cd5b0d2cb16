// Streams with other things: old-style classes, signals, consumers, compose and web streams.
const EventEmitter = require('events');
const stream = require('stream');
const consumers = require('stream/consumers');
const { finished, pipeline } = require('stream/promises');
const util = require('util');

const { Duplex, PassThrough, Readable, Transform, Writable } = stream;
const letters = (options) => Readable.from(['a', 'b', 'c'], options);
const upper = () => new Transform({ transform: (chunk, encoding, done) => done(null, `${chunk}`.toUpperCase()) });
const printer = (name) => new Writable({ write: (chunk, encoding, done) => done(console.log(name, `${chunk}`)) });
const failing = () =>
  new Readable({
    read() {
      this.destroy(new Error('broken'));
    },
  });

const cases = {
  async 'old-style inheritance'() {
    function Twice(options) {
      Transform.call(this, options);
    }
    util.inherits(Twice, Transform);
    Twice.prototype._transform = (chunk, encoding, done) => done(null, `${chunk}${chunk}`);
    const twice = new Twice({ highWaterMark: 7 });
    const { _readableState: read, _writableState: write } = twice;
    console.log(
      read.highWaterMark,
      read.flowing,
      read.ended,
      read.pipesCount,
      write.ending,
      write.needDrain,
      write.getBuffer(),
    );
    console.log([stream, Readable, Writable, Duplex, EventEmitter, PassThrough].map((Class) => twice instanceof Class));
    return [
      await consumers.text(letters().pipe(twice)),
      read.endEmitted,
      write.finished,
      Readable() instanceof Readable,
    ];
  },
  async 'a stream that only emits'() {
    const old = new stream.Stream();
    const wrapped = new Readable().wrap(old);
    old.pipe(printer('piped'));
    old.emit('data', 'x');
    old.emit('end');
    return consumers.text(wrapped);
  },
  'bad chunk': () => printer().write(5),
  'null chunk': () => printer().write(null),
  'bad mark': () => new Readable({ highWaterMark: -1 }),
  'no _read': () => finished(new Readable().resume()),
  'one stage': () => pipeline(letters()),
  'not a stream': () => finished({}),
  'cut characters': () =>
    Readable.from(
      [...Buffer.from('é€')].map((byte) => Buffer.of(byte)),
      { objectMode: false },
    )
      .setEncoding('utf8')
      .toArray(),
  async 'leaving a loop'() {
    const [dropped, kept] = [letters(), letters()];
    for await (const letter of dropped) if (letter) break;
    for await (const letter of kept.iterator({ destroyOnReturn: false })) if (letter) break;
    return [dropped.destroyed, kept.destroyed, await kept.toArray()];
  },
  'overlapping next()': () => {
    const iterator = letters()[Symbol.asyncIterator]();
    return Promise.all([1, 2, 3, 4].map(async () => (await iterator.next()).value));
  },
  helpers: async () => [
    await letters()
      .flatMap((letter) => [letter, letter])
      .drop(1)
      .take(3)
      .toArray(),
    await letters().some((letter) => letter === 'b'),
    await letters().every((letter) => letter === 'a'),
    await letters().find(async (letter) => letter > 'a'),
    await letters().reduce((all, letter) => letter + all),
  ],
  'empty reduce': () => Readable.from([]).reduce(Math.max),
  'aborted helper': () => letters().map(String, { signal: AbortSignal.abort() }).toArray(),
  'aborted pipeline'() {
    const controller = new AbortController();
    setImmediate(() => controller.abort());
    return pipeline(new PassThrough(), printer(), { signal: controller.signal });
  },
  addAbortSignal: () => finished(stream.addAbortSignal(AbortSignal.abort(), new PassThrough())),
  'to stdout': () => pipeline(Readable.from(['through stdout\n']), process.stdout),
  promisified: () => util.promisify(stream.pipeline)(letters(), upper(), printer('promisified')),
  consumers: async () => [
    await consumers.buffer(letters()),
    await consumers.json(Readable.from(['[1,', Buffer.from('2]')])),
    (await consumers.blob(letters())).size,
  ],
  compose: () =>
    consumers.text(
      letters().pipe(
        stream.compose(upper(), async function* (source) {
          for await (const chunk of source) yield `${chunk}.`.replace(/\.$/, '');
        }),
      ),
    ),
  'compose a source': () => consumers.text(letters().compose(upper())),
  'compose a sink': () =>
    pipeline(
      letters(),
      stream.compose(upper(), async (source) => console.log(await consumers.text(source))),
    ),
  'compose a failure': () => consumers.text(stream.compose(failing(), upper())),
  'Duplex.from': async () => [
    await Duplex.from(Promise.resolve('value')).toArray(),
    await Duplex.from(new Blob(['blob']))
      .map((bytes) => bytes.byteLength)
      .toArray(),
    await consumers.text(Duplex.from({ readable: letters(), writable: printer('pair') }).end('x')),
    await consumers.text(
      Duplex.from(async function* (source) {
        for await (const chunk of source) yield `<${chunk}>`;
      }).end('x'),
    ),
  ],
  duplexPair() {
    const [near, far] = stream.duplexPair();
    far.pipe(upper()).pipe(far);
    return consumers.text(near.end('round trip'));
  },
  'to the web and back': () => consumers.text(Readable.fromWeb(Readable.toWeb(letters({ objectMode: false })))),
  'web writable': () => ReadableStream.from(['x', 'y']).pipeTo(Writable.toWeb(printer('web'))),
  'from a web writable': () =>
    pipeline(
      letters(),
      Writable.fromWeb(
        new WritableStream({ write: (chunk) => console.log(`${chunk}`), close: () => console.log('closed') }),
      ),
    ),
  'web duplex': () => consumers.text(ReadableStream.from(['x']).pipeThrough(Duplex.toWeb(upper()))),
  'from a web pair': () => consumers.text(Duplex.fromWeb(new TransformStream()).end('paired')),
  'web stages': () => pipeline(ReadableStream.from(['x']), new TextEncoderStream(), upper(), printer('stages')),
  'a failure reaches the web': () => Readable.toWeb(failing()).getReader().read(),
  'a failure comes from the web': () =>
    Readable.fromWeb(new ReadableStream({ pull: (source) => source.error(new Error('web')) })).toArray(),
  async 'cancelling from the web'() {
    const source = letters();
    await Readable.toWeb(source).cancel();
    return source.destroyed;
  },
  async 'a web stream finishes'() {
    const source = ReadableStream.from(['x']);
    return Promise.all([finished(source), consumers.text(source)]);
  },
  'a web stream is aborted': () => stream.addAbortSignal(AbortSignal.abort(), new ReadableStream()).getReader().read(),
};

(async () => {
  for (const [name, run] of Object.entries(cases)) {
    try {
      console.log(name, await run());
    } catch (error) {
      console.log(name, error.code, error.message);
    }
  }
})();
