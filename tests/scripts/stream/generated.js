// Seeded random uses of streams. Each line has a scenario's seed, a moment (round.tick.job), and every event,
// callback and result that came in it. tests/fuzz/streams.mjs compares other seeds with Node.
const stream = require('stream');

const [first = 1, count = 600, asJson = 0] = process.argv.slice(2).map(Number);
const EVENTS = ['end', 'finish', 'prefinish', 'close', 'error', 'drain', 'pause', 'resume', 'pipe', 'unpipe'];
const STATUS = [
  ...['readable', 'readableLength', 'readableFlowing', 'readableEnded', 'readableAborted', 'destroyed', 'closed'],
  ...['writable', 'writableLength', 'writableNeedDrain', 'writableEnded', 'writableFinished', 'errored'],
];
const ROUNDS = 14;

function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 8) % limit;
  };
  return { below, pick: (...choices) => choices[below(choices.length)], fork: () => randomFrom(below(1 << 24)) };
}

const show = (value) =>
  value instanceof Error ? (value.code ?? value.message) : Buffer.isBuffer(value) ? `<${value}>` : String(value);

class Scenario {
  lines = [];
  streams = [];
  serial = 0;
  clock = { round: 0, tick: 0, job: 0 };

  constructor(seed) {
    this.random = randomFrom(seed);
    this.objectMode = this.random.below(3) === 0;
    this.failures = this.random.pick(0, 0, 6, 20);
  }

  log = (...words) => this.lines.push(`${Object.values(this.clock).join('.')} ${words.map(show).join(' ')}`);
  chunk = (random) => `${this.serial++ % 10}`.repeat(1 + random.below(4));
  failure = (random) => (this.failures && random.below(this.failures) === 0 ? new Error(`e${this.serial++}`) : null);

  later(random, act) {
    random.pick((now) => now(), process.nextTick, queueMicrotask, setImmediate)(act);
  }

  hooks(name, kind) {
    const { log } = this;
    const random = this.random.fork();
    const scenario = this;
    const step =
      (hook, result) =>
      (...args) => {
        const done = args.pop();
        log(name, hook, hook === 'writev' ? args[0].map(({ chunk }) => show(chunk)) : args[0]);
        this.later(random, () => done(this.failure(random) ?? (hook === 'destroy' ? args[0] : null), result?.()));
      };
    let left = random.below(6);
    const hooks = {};
    if (kind === 'Readable' || kind === 'Duplex') {
      hooks.read = function () {
        log(name, 'read');
        scenario.later(random, () => log(name, 'pushed', this.push(left-- > 0 ? scenario.chunk(random) : null)));
      };
    }
    if (kind === 'Writable' || kind === 'Duplex') hooks.write = step('write');
    if (hooks.write && random.below(3) === 0) hooks.writev = step('writev');
    if (kind === 'Transform') hooks.transform = step('transform', () => random.pick(null, this.chunk(random)));
    for (const hook of ['construct', 'destroy', 'final', 'flush'])
      if (random.below(4) === 0) hooks[hook] = step(hook, () => (hook === 'flush' ? 'tail' : undefined));
    return hooks;
  }

  source(name) {
    const random = this.random.fork();
    const values = Array.from({ length: random.below(5) }, () => this.failure(random) ?? this.chunk(random));
    const { log } = this;
    function* each() {
      try {
        for (const value of values) {
          if (value instanceof Error) throw value;
          yield value;
        }
      } finally {
        log(name, 'finally');
      }
    }
    async function* slowly() {
      for (const value of each()) yield value;
    }
    return random.pick(each, slowly)();
  }

  make(kind) {
    const { random, objectMode } = this;
    const name = `${kind}${this.streams.length}`;
    const options = { objectMode, highWaterMark: random.pick(0, 1, 2, 5, 100) };
    for (const option of ['autoDestroy', 'emitClose', 'allowHalfOpen', 'decodeStrings'])
      if (random.below(10) === 0) options[option] = false;
    if (!objectMode && random.below(5) === 0) options.encoding = 'utf8';
    this.log('new', name, JSON.stringify(options));
    const made =
      kind === 'From'
        ? stream.Readable.from(this.source(name), options)
        : new stream[kind]({ ...options, ...this.hooks(name, kind) });
    return this.watch(made, name);
  }

  watch(made, name) {
    for (const event of EVENTS) made.on(event, (value) => this.log(name, event, event === 'error' ? value : ''));
    this.streams.push(Object.assign(made, { name }));
    return made;
  }

  /** What may be done to one stream. */
  actions(it, random) {
    const { log } = this;
    const note = (what) => (value) => log(it.name, what, value);
    const onData = note('data');
    const readAll = () => {
      for (let chunk, size = random.pick(undefined, undefined, 3); (chunk = it.read(size)) !== null;)
        note('got')(chunk);
    };
    const any = {
      destroy: () => void (random.below(3) || it.destroy(this.failure(random))),
      finished: () => void stream.finished(it, note('finished')),
      status: () => STATUS.map((key) => show(it[key])),
    };
    const reading = {
      onData: () => void it.on('data', onData),
      onceData: () => void it.once('data', onData),
      onReadable: () => void it.on('readable', readAll),
      offReadable: () => void it.removeAllListeners('readable'),
      read: () => it.read(random.pick(undefined, undefined, 0, 1, 3, 9)),
      pause: () => void it.pause(),
      resume: () => void it.resume(),
      unshift: () => it.unshift(this.chunk(random)),
      pipe: () =>
        void it.pipe(this.make(random.pick('Writable', 'Writable', 'PassThrough')), { end: random.below(5) > 0 }),
      unpipe: () => void it.unpipe(random.pick(undefined, this.streams.at(-1))),
    };
    const writing = {
      write: () => it.write(this.chunk(random)),
      writeAndWait: () => it.write(this.chunk(random), note('written')),
      writeTwice: () => [0, 1].map(() => it.write(this.chunk(random), onData)),
      cork: () => it.cork(),
      uncork: () => it.uncork(),
      end: () => void it.end(random.pick(undefined, 'last'), random.pick(undefined, note('ended'))),
    };
    return Object.entries({ ...any, ...(it.read && reading), ...(it.write && writing) });
  }

  act(times) {
    const random = this.random.fork();
    const next = () => {
      if (times-- === 0) return;
      const it = random.pick(this.streams[0], random.pick(...this.streams));
      const [name, action] = random.pick(...this.actions(it, random));
      this.log(it.name, `${name}()`);
      this.log('returned', action());
      if (random.below(2)) next();
      else this.later(random, next);
    };
    next();
  }

  settle(promise, what) {
    promise.then(
      (value) => this.log(what, value),
      (error) => this.log(what, 'rejected', error),
    );
  }

  kinds = {
    single: () => {
      this.make(this.random.pick('Readable', 'Writable', 'Duplex', 'Transform', 'PassThrough', 'From'));
      this.act(3 + this.random.below(10));
    },
    pipeline: () => {
      const { random } = this;
      const stages = [this.make(random.pick('Readable', 'From', 'Duplex'))];
      for (let more = random.below(3); more > 0; more--)
        stages.push(this.make(random.pick('Transform', 'PassThrough')));
      stages.push(this.make(random.pick('Writable', 'Writable', 'Duplex', 'Transform')));
      stream.pipeline(stages, (error) => this.log('pipeline', error));
      this.act(random.pick(0, 0, 2));
    },
    generators: () => {
      const { random, log } = this;
      async function* relay(chunks) {
        for await (const chunk of chunks) yield `${chunk}!`;
      }
      async function sink(chunks) {
        for await (const chunk of chunks) log('sink', chunk);
        return 'sunk';
      }
      const stages = [random.below(2) ? this.source('source') : this.make('Readable')];
      if (random.below(2)) stages.push(relay);
      stages.push(random.below(2) ? sink : this.make('Writable'));
      this.settle(stream.promises.pipeline(...stages), 'pipeline');
    },
    iteration: () => {
      const it = this.make(this.random.pick('Readable', 'From', 'Duplex'));
      const consume = async () => {
        for await (const chunk of it) this.log('iterated', chunk);
      };
      this.settle(consume(), 'loop');
      this.act(this.random.pick(0, 0, 2));
    },
    helpers: () => {
      const { random, log } = this;
      const options = { concurrency: random.pick(1, 1, 3) };
      const test = (chunk) => (log('fn', chunk), chunk.length % 2);
      const fn = random.pick(test, async (chunk) => test(chunk));
      let it = this.make(random.pick('Readable', 'From'));
      const link = random.pick('', '', 'map', 'filter', 'drop');
      const last = random.pick('toArray', 'forEach', 'reduce');
      log(link, last, options.concurrency);
      if (link) it = this.watch(link === 'drop' ? it.drop(1) : it[link](fn, options), link);
      this.settle(last === 'toArray' ? it.toArray() : it[last](fn, last === 'reduce' ? '' : options), last);
    },
  };

  /** Counts ticks and promise jobs, so that each line says exactly when it came. */
  startClock() {
    const { clock } = this;
    clock.tick = clock.job = 0;
    const tick = () => ++clock.tick < 30 && process.nextTick(tick);
    const job = () => ++clock.job < 60 && queueMicrotask(job);
    process.nextTick(tick);
    queueMicrotask(job);
  }

  run(done) {
    this.kind = this.random.pick('single', 'single', 'single', ...Object.keys(this.kinds));
    this.startClock();
    this.kinds[this.kind]();
    const round = () => {
      if (++this.clock.round === ROUNDS) return done(this.kind, this.lines.splice(0));
      this.startClock();
      setImmediate(round);
    };
    setImmediate(round);
  }
}

function print(seed, lines) {
  const moments = Map.groupBy(lines, (line) => line.split(' ', 1)[0]);
  for (const [moment, events] of moments)
    console.log(`${seed} ${moment}`, events.map((event) => event.slice(moment.length).trim()).join(' | '));
}

let scenario;
function runFrom(seed) {
  if (seed === first + count) return;
  scenario = new Scenario(seed);
  scenario.run((kind, lines) => {
    if (asJson) console.log(JSON.stringify({ seed, kind, lines }));
    else print(seed, lines);
    setImmediate(runFrom, seed + 1);
  });
}
process.on('uncaughtException', (error) => scenario.log('uncaught', error));
setImmediate(runFrom, first);
