// What each way out of an async loop or generator does, and in which promise job.
let job, log;
const note = (what) => void log.push(`${what}@${job}`);
const watch = (name, promise) =>
  promise.then(
    (result) => note(`${name}=${JSON.stringify(result)}`),
    (error) => note(`${name}!${error?.name ?? error}`),
  );
const fail = (reason) => {
  throw reason;
};

/** An iterator with the given methods in place of the usual ones, each of which notes its calls. */
function iterable(key, methods) {
  const iterator = {};
  for (const [name, method] of Object.entries({ next: () => ({ value: 1 }), ...methods }))
    iterator[name] = (value) => (note(name), method(value));
  return { [key]: () => iterator };
}
const manual = (methods) => () => iterable(Symbol.asyncIterator, methods);
const sync = (methods) => () => iterable(Symbol.iterator, methods);
const done = (value) => ({ value, done: true });

const sources = {
  async *generator() {
    try {
      yield 1;
    } finally {
      await 0;
      note('finally');
    }
  },
  async *failing() {
    try {
      yield 1;
    } finally {
      fail(await 'finally');
    }
  },
  'no return': manual({}),
  'plain return': manual({ return: done, throw: done }),
  'unfinished return': manual({ return: (value) => ({ value }) }),
  'return of a promise': manual({ return: () => done(Promise.resolve(5)) }),
  'return throws': manual({ return: () => fail('return') }),
  'return rejects': manual({ return: async () => fail('return') }),
  'return gives a number': manual({ return: async () => 1 }),
  'next throws': manual({ next: () => fail('next'), return: done }),
  'next rejects': manual({ next: async () => fail('next'), return: done }),
  'next gives a number': manual({ next: () => 1, return: done }),
  'sync with no return': sync({}),
  'sync with return': sync({ return: done }),
  'sync return throws': sync({ return: () => fail('return') }),
  'sync value rejects': sync({ next: () => ({ value: Promise.reject('value') }), return: () => fail('return') }),
  'sync last value rejects': sync({ next: () => done(Promise.reject('value')), return: done }),
  'sync throw rejects': sync({ throw: () => ({ value: Promise.reject('value') }), return: done }),
};

async function* delegate(source) {
  try {
    return yield* source;
  } finally {
    note('left');
  }
}
async function* loop(source) {
  for await (const item of source) yield item;
}
const calls = (generator, ...methods) =>
  methods.forEach(([method, value]) => watch(method, generator[method](value)));

const uses = {
  async break(source) {
    for await (const item of source) if (item) break;
  },
  async continue(source) {
    outer: for (let i = 0; i < 1; i++) for await (const item of source) if (item) continue outer;
  },
  async return(source) {
    for await (const item of source) return item;
  },
  async throw(source) {
    try {
      for await (const item of source) fail(item);
    } catch (error) {
      note(`caught ${error.name ?? error}`);
    }
  },
  async pattern(source) {
    for await (const [item] of source) note(item);
  },
  'yield in a loop': (source) => calls(loop(source), ['next'], ['return'], ['next']),
  'yield* return': (source) => calls(delegate(source), ['next'], ['return', 2], ['next']),
  'yield* throw': (source) => calls(delegate(source), ['next'], ['throw', 2], ['next']),
};

async function show(name, run) {
  [job, log] = [0, []];
  const clock = (async () => {
    while (job < 30) job = 1 + (await job);
  })();
  const result = run();
  if (result) watch('end', result);
  await clock;
  console.log(`  ${name}: ${log.join(' ')}`);
}

(async () => {
  for (const [kind, make] of Object.entries(sources)) {
    console.log(kind);
    for (const [name, use] of Object.entries(uses)) await show(name, () => use(make()));
  }
})();
