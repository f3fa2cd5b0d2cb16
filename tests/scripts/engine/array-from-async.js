// Array.fromAsync() treats an iterator as `for await` does, and succeeds in as many promise jobs as in V8.
let job, log;
const note = (what) => void log.push(`${what}@${job}`);
const fail = (reason) => {
  throw reason;
};
const twoItems = (key) => {
  let left = 2;
  const iterator = { next: () => ({ value: left, done: !left-- }), return: () => (note('return'), {}) };
  return { [key]: () => iterator };
};
async function* slowToClose() {
  try {
    yield 1;
  } finally {
    await 0;
    note('closed');
  }
}

const cases = {
  array: () => Array.fromAsync([1, Promise.resolve(2)]),
  'array-like': () => Array.fromAsync({ length: 1.5, 0: 'a', 1: 'b' }, (item, i) => item + i),
  'negative length': () => Array.fromAsync({ length: -1 }),
  'async to the end': () => Array.fromAsync(twoItems(Symbol.asyncIterator)),
  'sync to the end': () => Array.fromAsync(twoItems(Symbol.iterator), async (item) => -item),
  'the map throws': () => Array.fromAsync(slowToClose(), fail),
  'an item rejects': () => Array.fromAsync([Promise.reject('item')]),
  'on an arrow function': () => Array.fromAsync.call(() => {}, 'ab'),
  'on a class': () => Array.fromAsync.call(class {}, 'ab'),
};

(async () => {
  for (const [name, run] of Object.entries(cases)) {
    [job, log] = [0, []];
    run().then(
      (result) => note(JSON.stringify(result)),
      (error) => log.push(`threw ${error}`),
    );
    while (job < 20) job = 1 + (await job);
    console.log(`${name}: ${log.join(' ')}`);
  }
})();
