// Logs what mock.timers does. mock-timers.out has the lines with a > that Node 26 printed.
const { mock, test } = require('node:test');
const promises = require('node:timers/promises');

const lines = [];
const log = (...words) => void lines.push(`> ${words.join(' ')}`);
process.on('exit', () => console.log(lines.join('\n')));

function codeOf(fn) {
  try {
    return fn();
  } catch (error) {
    return error.code;
  }
}

test('callbacks', ({ mock: { timers } }) => {
  timers.enable({ now: 1000 });
  setTimeout((word) => log(word, Date.now()), 20, 'late');
  setTimeout(() => (log('early', Date.now()), setTimeout(log, 5, 'nested')), 10);
  clearTimeout(setTimeout(log, 1, 'cleared'));
  let beats = 0;
  const interval = require('node:timers').setInterval(() => (log('beat'), ++beats === 3 && clearInterval(interval)), 8);
  setImmediate(log, 'immediate');
  timers.tick(0);
  timers.tick(20);
  log('ticked');
  timers.runAll();
  setTimeout(log, 10, 'after setTime');
  timers.setTime(5000);
  log(new Date().toISOString(), new Date(7).getTime(), Date.UTC(1970, 0, 2), new Date() instanceof Date);
  timers.tick();
});

test('promises', async ({ mock: { timers } }) => {
  timers.enable();
  const controller = new AbortController();
  const { signal } = controller;
  const all = [promises.setTimeout(9, 'a'), promises.setImmediate('b'), promises.scheduler.wait(9)];
  all.push(promises.setTimeout(99, 'c', { signal }).catch(({ name }) => name));
  timers.tick(9);
  controller.abort();
  log(await Promise.all(all));

  const beats = promises.setInterval(10, 'beat');
  const two = [beats.next(), beats.next()];
  timers.tick(20);
  log(
    (await Promise.all(two)).map(({ value }) => value),
    (await beats.return()).done,
  );

  const timeout = AbortSignal.timeout(50);
  timers.tick(50);
  log(timeout.reason?.name);
});

test('a test leaves the timers real, and misuse is an error', async () => {
  log(Date.now() > 1e12, await promises.setTimeout(1, 'real'));
  const { timers } = mock;
  log(
    codeOf(() => timers.tick()),
    codeOf(() => timers.enable({ apis: ['nextTick'] })),
  );
  log(
    codeOf(() => timers.enable({ now: -1 })),
    codeOf(() => timers.enable({ now: 'today' })),
  );
  timers.enable({ apis: ['Date'], now: new Date(5) });
  log(
    codeOf(() => timers.enable()),
    codeOf(() => timers.tick(-1)),
  );
  log(Date.now(), await new Promise((resolve) => setTimeout(resolve, 1, 'real')));
  mock.reset();
  log(Date.now() > 1e12);
});
