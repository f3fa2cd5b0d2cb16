// Every request to an async generator settles, in order, whatever came before it.
async function* generate() {
  yield 1;
}

async function show(started, methods) {
  const generator = generate();
  for (let i = 0; i < started; i++) await generator.next();
  const log = [];
  let job = 0;
  for (const method of methods) {
    const result =
      method === 'reject' ? generator.return({ then: (_, reject) => reject('no') }) : generator[method](method);
    result.then(
      ({ value, done }) => log.push(`${value}${done ? '.' : ''}@${job}`),
      (error) => log.push(`!${error}@${job}`),
    );
  }
  while (job < 20) job = 1 + (await job);
  console.log(`after ${started}, ${methods.join(' ')}: ${log.join(' ')}`);
}

(async () => {
  for (const started of [0, 1, 2])
    for (const first of ['next', 'return', 'throw', 'reject'])
      for (const second of ['next', 'return', 'throw']) await show(started, [first, second, 'next', 'next']);
})();
