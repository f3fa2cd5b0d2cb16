// Disposal awaits only what `await using` declared, and in as many promise jobs as V8 takes.
/* eslint-disable no-unused-vars */
let job, log;
const note = (what) => void log.push(`${what}@${job}`);
const fail = (reason) => {
  throw reason;
};
const sync = (name) => ({ [Symbol.dispose]: () => (note(name), { then: () => note('awaited') }) });
const async = (name) => ({ [Symbol.asyncDispose]: async () => note(name) });

const declarations = ['using # = sync(?)', 'using # = null', 'await using # = async(?)', 'await using # = null'];
const bodies = [
  'await using a = sync(1)',
  'await using a = { [Symbol.dispose]: () => fail(1) }',
  'await using a = { [Symbol.asyncDispose]: () => fail(1) }',
  'await using a = fail(1)',
  'using a = sync(1); if (a) return; await using b = async(2)',
  'for (await using a of [async(1), null, sync(3)]);',
  'await using a = null; { await using b = null } { await using c = async(3) }',
];
for (const first of declarations)
  for (const second of declarations)
    for (const third of declarations)
      bodies.push([first, second, third].map((text, i) => text.replace('#', 'abc'[i]).replace('?', i + 1)).join('; '));

(async () => {
  for (const body of bodies) {
    [job, log] = [0, []];
    const clock = (async () => {
      while (job < 10) job = 1 + (await job);
    })();
    eval(`(async () => { try { ${body} } catch (error) { note('caught') } finally { note('end') } })()`);
    await clock;
    console.log(`${body}: ${log.join(' ')}`);
  }
})();
