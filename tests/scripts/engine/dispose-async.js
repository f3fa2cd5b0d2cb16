// The job in which each resource of an AsyncDisposableStack is disposed of.
const fail = (reason) => () => {
  throw reason;
};
const cases = {
  empty: [],
  nulls: [null, null],
  plain: [() => 1, null, () => 2],
  promises: [async () => 1, async () => 2, () => ({ then: (resolve) => resolve() })],
  throws: [() => 1, fail('second'), fail('first')],
  rejects: [null, fail(undefined), async () => 1, () => Promise.reject('first')],
  'null and throws': [fail('only'), null],
};

async function run(name, actions) {
  let job = 0;
  const seen = [];
  const stack = new AsyncDisposableStack();
  for (const action of actions) {
    if (action) stack.defer(() => (seen.push(job), action()));
    else stack.use(null);
  }
  stack.disposeAsync().then(
    () => console.log(name, seen, 'done at', job),
    (error) => console.log(name, seen, 'failed at', job, error.name ? [error.error, error.suppressed] : error),
  );
  while (job++ < 20) await null;
}

(async () => {
  for (const name in cases) await run(name, cases[name]);
})();
