// The page of --trace OUT.html, in a real browser.
import assert from 'node:assert/strict';
import { open, PHONE, test, walk } from './browser.mjs';
import { inFolder } from './support.mjs';

const SOURCE = `function later() {
  setTimeout(() => {
    Promise.resolve().then(() => console.log('inner'));
    console.log('timer');
  }, 5);
}
later();
console.log('</script><img src=x onerror="document.title=1">');`;

const TWO_TIMERS = `for (const n of [1, 2])
  setTimeout(() => {
    console.log('t' + n);
    Promise.resolve().then(() => console.log('p' + n));
  });`;

const stepsOf = async (t, files, args = ['a.js'], status = 0) =>
  walk((await open(t, files, ['run', ...args], { status })).page);
const found = (steps, pattern) =>
  steps.find(({ story }) => pattern.test(story)) ?? assert.fail(steps.map(({ story }) => story).join('\n'));

test('the page steps and scrubs, and shows the line, stack, queues and causes', async (t) => {
  const { page, texts } = await open(t, SOURCE, ['run', 'a.js']);
  for (let i = 0; i < 3; i++) await page.keyboard.press('ArrowRight');
  assert.deepEqual(await texts('.source .current'), ['  setTimeout(() => {']);
  assert.deepEqual(await texts('.stack li'), ['setTimeout()', 'later (a.js:2)', '<top level> (a.js:7)', 'main script']);
  assert.deepEqual(await texts('.chip'), ['5 ms timer from a.js:2']);

  await page.keyboard.press('ArrowDown');
  assert.deepEqual(await texts('.console .current'), ['</script><img src=x onerror="document.title=1">']);
  assert.deepEqual([await page.locator('img').count(), await page.title()], [0, 'a.js · phased']);

  await page.locator('.console .row', { hasText: 'inner' }).click();
  assert.deepEqual(await texts('.cause li'), [
    'promise job from then at a.js:3',
    '5 ms timer from a.js:2',
    'main script',
  ]);
  assert.deepEqual([await texts('.loop .current'), await texts('.loop .within')], [['microtasks'], ['timers']]);
  await page.reload();
  assert.deepEqual(await texts('.console .current'), ['inner']);

  await page.locator('#scrub').fill('0');
  assert.equal(await page.locator('.console .future').count(), 3);
  await page.selectOption('#unit', 'callback');
  await page.click('#next');
  await page.click('#next');
  assert.deepEqual(await texts('.story'), ['The 5 ms timer from a.js:2 leaves the timers queue and runs.']);
});

test('space plays, or presses the button that has the focus, and Back pauses', async (t) => {
  const { page, texts } = await open(t, SOURCE, ['run', 'a.js']);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 3600e3);
  const position = async () => (await texts('#position'))[0].split(' ')[1];
  await page.keyboard.press(' ');
  await page.clock.runFor(2200);
  assert.deepEqual([await position(), await texts('#play')], ['3', ['Pause']]);
  await page.locator('#back').press(' ');
  await page.clock.runFor(2200);
  assert.deepEqual([await position(), await texts('#play')], ['2', ['Play']]);
});

test('each job appears as it is queued, and the function that runs is highlighted', async (t) => {
  const source = `function a() {}
function b() {}
Promise.resolve().then(a);
queueMicrotask(b);
(async function c() {
  await null;
})();`;
  const steps = await stepsOf(t, source);
  const jobs = [
    'promise job from then at a.js:3 (a)',
    'microtask from a.js:4 (b)',
    'promise job from await at a.js:6 (c)',
  ];
  assert.deepEqual(found(steps, /^then\(\) puts/).waiting, jobs.slice(0, 1));
  assert.deepEqual(found(steps, /^queueMicrotask\(\) puts/).waiting, jobs.slice(0, 2));
  assert.deepEqual(found(steps, /^await puts/).waiting, jobs);
  assert.deepEqual(found(steps, /^c\(\) leaves/).waiting, jobs);
  assert.equal(found(steps, /\(b\) leaves the microtasks queue/).line, 'function b() {}');
});

test('the stack shows each call and return, up to a limit', async (t) => {
  const source = `const multiply = (a, b) => a * b;
const square = (n) => multiply(n, n) + 0;
const printSquare = (n) => void console.log(square(n));
printSquare(4);`;
  const steps = await stepsOf(t, source);
  const tops = steps.map(({ stack }) => stack[0].replace(/ \(.*/, ''));
  assert.equal(
    tops.join(),
    'empty,main script,printSquare,square,multiply,square,printSquare,log(),<top level>,empty,empty',
  );

  const { page, texts } = await open(t, 'function f() {}\nfor (let i = 0; i < 1e5; i++) f();', ['run', 'a.js']);
  await page.locator('#scrub').fill('20002');
  assert.match((await texts('.story'))[0], /leaves out calls and returns/);
  assert.deepEqual(await texts('#position'), ['step 20002 of 20004']);
});

test('a throw is told on its line, and the end says why', async (t) => {
  const source = `try {
  throw 1;
} catch {}
function boom() {
  throw new TypeError('no');
}
setTimeout(() => boom());`;
  const steps = await stepsOf(t, source, ['a.js'], 1);
  const throws = steps.filter(({ story }) => story.includes(' throws ')).map(({ story, line }) => [story, line.trim()]);
  assert.deepEqual(throws, [
    ['The code at a.js:2 throws 1.', 'throw 1;'],
    ['The code at a.js:5 throws TypeError: no.', "throw new TypeError('no');"],
  ]);
  assert.equal(steps.at(-1).story, 'The run ends with status 1, because nothing caught TypeError: no.');

  for (const [script, status, reason, ...args] of [
    ['', 0, 'nothing is left to wait for'],
    ['\nprocess.exit(3)', 3, 'a.js:2 calls exit()'],
    ['Promise.reject(7)', 1, 'nothing handled 7'],
    ['setInterval(() => {}, 1e6)', 1, 'its time is up', '--timeout=50ms'],
  ]) {
    const { story } = (await stepsOf(t, script, ['a.js', ...args], status)).at(-1);
    assert.equal(story, `The run ends with status ${status}, because ${reason}.`);
  }
});

test('a run that fails says so, and opens at its failure', async (t) => {
  const source = 'setTimeout(() => {\n  null.x;\n});';
  const { page, texts } = await open(t, source, ['run', 'a.js'], { status: 1 });
  assert.match((await texts('#verdict p'))[0], /^The run ends with status 1, because nothing caught TypeError/);
  assert.deepEqual(await texts('.source .current'), ['  null.x;']);
  await page.click('#first');
  await page.click('text=Go to the failure');
  assert.match((await texts('.story'))[0], /^Nothing catches TypeError/);

  for (const [script, obstacle] of [
    ['setTimeout(() => { for (;;); })', /The 1 ms timer from a\.js:1 is still running/],
    ['(function f() { queueMicrotask(f); })()', /the loop gets no turn/],
  ]) {
    const { texts } = await open(t, script, ['compare', '--modes=node', '--no-search', '--timeout=300ms', 'a.js']);
    assert.match((await texts('.story'))[0], obstacle);
  }
});

test('a syntax error and a rejection have their line', async (t) => {
  for (const line of ['console.log(1;', "Promise.reject(new Error('no'));"]) {
    const { texts } = await open(t, `\n\n${line}\n`, ['compare', '--modes=node,browser', '--no-search', 'a.js']);
    assert.deepEqual(await texts('.source .current'), [line, line]);
    for (const story of await texts('.story')) assert.match(story, /which comes from a\.js:3/);
  }
});

test("a browser's microtasks run on an empty stack", async (t) => {
  const page = `<button id=b></button><script>
for (const n of [1, 2]) b.addEventListener('click', () => queueMicrotask(() => {}));
queueMicrotask(() => {});
</script>`;
  const steps = await stepsOf(t, { 'a.html': page }, ['a.html', '--click', '#b']);
  assert.deepEqual(
    steps.map(({ story }) => story).filter((story) => /stack is empty|and runs/.test(story)),
    [
      'The main script returns, and the call stack is empty.',
      'The microtask from a.html:3 leaves the microtasks queue and runs.',
      'The microtask from a.html:3 returns, and the call stack is empty.',
      'The call stack is empty, so the microtask from a.html:2 leaves the microtasks queue and runs.',
      'The user input returns, and the call stack is empty.',
      'The microtask from a.html:2 leaves the microtasks queue and runs.',
      'The microtask from a.html:2 returns, and the call stack is empty.',
    ],
  );
});

test('an await is told as a pause, and a job that calls nothing as a turn', async (t) => {
  const source = `(async function f() {
  await null;
  return Promise.resolve();
})().then(console.log);`;
  const stories = (await stepsOf(t, source)).map(({ story }) => story);
  assert.deepEqual(
    stories.filter((story) => story.startsWith('f()')),
    [
      'f() goes on the call stack.',
      'f() leaves the call stack, and pauses at its await.',
      'f() goes back on the call stack, and resumes after its await.',
      'f() leaves the call stack.',
    ],
  );
  const jobs = stories.filter((story) => story.includes('leaves the microtasks queue'));
  assert.deepEqual(
    jobs.map((story) => story.endsWith('but it takes a turn.')),
    [false, true, true, false],
  );
});

test("a line's causes name the request that led to it", async (t) => {
  const source = `const server = require('http').createServer((request, response) =>
  setTimeout(() => response.end(console.log('served'))));
server.listen(0, '127.0.0.1', async () => {
  for (const name of ['a', 'b']) await (await fetch(\`http://127.0.0.1:\${server.address().port}/\${name}\`)).text();
  server.close();
});`;
  const steps = await stepsOf(t, source);
  const served = steps.filter(({ story }) => story.includes('prints “served”'));
  assert.deepEqual(
    served.map(({ causes }) => /\(GET .*\)/.exec(causes[1])?.[0]),
    ['(GET /a)', '(GET /b)'],
  );
  assert.doesNotMatch(steps.map(({ waiting }) => waiting).join(), /GET/);
});

test("the runtime's own callbacks are not shown as the program's", async (t) => {
  const page = `<button id=b></button><script>
b.onclick = () => console.log('click');
const worker = new Worker(URL.createObjectURL(new Blob(['postMessage(1); postMessage(2); close()'])));
worker.onmessage = ({ data }) => console.log(data);
</script>`;
  const steps = await stepsOf(t, { 'a.html': page }, ['a.html', '--click', '#b', '--clock', 'virtual']);
  assert.doesNotMatch(JSON.stringify(steps), /timer|beforeExit|hook/);
  assert.deepEqual(found(steps, /prints “click”/).causes, ['user input']);
  for (const line of [/prints “1”/, /prints “2”/])
    assert.deepEqual(found(steps, line).causes, ['message from a.html:3', 'main script']);
  assert.doesNotMatch(JSON.stringify(steps), /Worker\(\)| puts /);
});

test('the console is what a terminal shows, and files of one name are told apart', async (t) => {
  const files = {
    'a.js': `process.stdout.write('one ');
process.stdout.write('\\x1b[31mred\\x1b[0m\\n');
process.stdout.write('10%\\r99%\\n');
require('./left'), require('./right');`,
    'left/index.js': 'setTimeout(() => {}, 1)',
    'right/index.js': 'setTimeout(() => {}, 1)',
  };
  const { page, texts } = await open(t, files, ['run', 'a.js']);
  const steps = await walk(page);
  assert.deepEqual(await texts('.console .row'), ['one red', '99%']);
  const colors = await page.$$eval('.console .row:first-child span', (all) =>
    all.map((n) => getComputedStyle(n).color),
  );
  assert.notEqual(colors[0], colors[1]);
  assert.deepEqual(found(steps, /main script returns/).waiting, [
    '1 ms timer from left/index.js:1',
    '1 ms timer from right/index.js:1',
  ]);
});

test('a comparison opens at its first difference, or says that there is none', async (t) => {
  const { page, texts } = await open(t, TWO_TIMERS, ['compare', 'a.js']);
  assert.deepEqual(await texts('.mode'), ['node', 'node10', 'browser']);
  assert.deepEqual(await texts('#verdict p'), ['The modes first differ at line 2 of the output.']);
  assert.deepEqual(await texts('.console .current.difference'), ['p1', 't2', 'p1']);
  assert.match((await texts('#reasons li:visible')).join('\n'), /^In node10, .* runs a whole list of timers/m);
  await page.locator('.console .row', { hasText: 't1' }).first().click();
  assert.deepEqual(await texts('.console .current'), ['t1', 't1', 't1']);
  await page.click('text=Go to the first difference');
  assert.deepEqual(await texts('.console .current'), ['p1', 't2', 'p1']);

  for (const [source, verdict] of [
    [SOURCE, /^The modes print the same\.$/],
    ['setImmediate(() => {})', /Mode browser has no `setImmediate`/],
    ['null.x', /^The program fails in every mode\.\n/],
  ]) {
    const { run, texts } = await open(t, source, ['compare', 'a.js']);
    const [shown] = await texts('#verdict p');
    assert.match(shown, verdict);
    assert.ok(run.stdout.includes(shown.split('\n')[0]), run.stdout);
  }
});

test('a replay names the race, marks both callbacks, and shows the ordinary order beside it', async (t) => {
  const source = `let ready = false;
require('fs').stat('.', () => console.log('stat', (ready = true)));
setTimeout(() => console.log('timer', (process.exitCode = ready ? 0 : 1)), 20);`;
  const { outcomes } = JSON.parse((await inFolder(t, source, ['explore', '--json', 'a.js'])).stdout);
  const { schedule } = outcomes.find(({ exit }) => exit);
  const { texts } = await open(t, source, ['run', '--schedule', schedule, 'a.js'], { status: 1 });
  assert.deepEqual(await texts('.mode'), ['The ordinary order', 'This schedule']);
  assert.match((await texts('#verdict p'))[0], /timer from a\.js:3 fired before .*stat.* from a\.js:2/);
  assert.deepEqual(await texts('.console [data-mark=A]'), ['stat true', 'stat true']);
  assert.deepEqual(await texts('.console [data-mark=B]'), ['timer 0', 'timer 1']);
});

test("a browser's frames show their DOM changes", async (t) => {
  const files = { 'a.html': "<p id=box></p><script>setTimeout(() => { box.style.color = 'red'; }, 1)</script>" };
  const { page, texts } = await open(t, files, ['run', 'a.html']);
  await page.keyboard.press('End');
  assert.match((await texts('.chip')).join(), /#box style\.color = red/);
});

test('among 20,000 callbacks, a line or the slowest one is two actions away', async (t) => {
  const source = `function block() {
  for (const end = Date.now() + 200; Date.now() < end; );
}
(function next(i) {
  console.log('line', i);
  if (i === 15000) setImmediate(block);
  if (i < 20000) setImmediate(next, i + 1);
})(0);`;
  const { page, texts } = await open(t, source, ['run', '--clock', 'virtual', 'a.js']);
  await page.fill('.search', 'line 12345');
  await page.keyboard.press('Enter');
  assert.deepEqual(await texts('.console .current'), ['line 12345']);
  assert.deepEqual(await texts('.cause li'), ['immediate from a.js:7 (next) 12345 times', 'main script']);

  await page.locator('.slowest button').first().click();
  assert.deepEqual(await texts('.source .current'), ['function block() {']);
  assert.match((await texts('.duration'))[0], /^runs for (199|20\d)\.\d ms$/);
  const span = () => page.getAttribute('canvas', 'aria-label');
  const whole = await span();
  await page.click('.zoom-in');
  assert.notEqual(await span(), whole);
  await page.click('.zoom-all');
  assert.equal(await span(), whole);
  assert.ok((await page.locator('*').count()) < 400);

  // The slow callback takes up nearly all of the virtual time.
  await page.click('#first');
  await page.click('canvas');
  assert.deepEqual(await texts('.source .current'), ['function block() {']);
  await page.mouse.wheel(0, -400);
  await page.waitForFunction((label) => document.querySelector('canvas').ariaLabel !== label, whole);
  const [zoomed, { x, y, width }] = [await span(), await page.locator('canvas').boundingBox()];
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + 20);
  await page.mouse.up();
  assert.notEqual(await span(), zoomed);
});

/** In the page: the texts whose contrast with their background is under WCAG's 4.5 to 1. */
function faintTexts() {
  const linear = (value) => (value <= 10 ? value / 3294 : (value / 269 + 0.0521) ** 2.4);
  const light = (color) =>
    color.match(/[\d.]+/g).reduce((sum, v, i) => sum + linear(+v) * [0.2126, 0.7152, 0.0722, 0][i], 0.05);
  return [...document.querySelectorAll('body *')].flatMap((node) => {
    if (!node.checkVisibility() || ![...node.childNodes].some(({ data }) => data?.trim())) return [];
    let behind = node;
    while (getComputedStyle(behind).backgroundColor === 'rgba(0, 0, 0, 0)') behind = behind.parentElement;
    const ratio = light(getComputedStyle(node).color) / light(getComputedStyle(behind).backgroundColor);
    return Math.max(ratio, 1 / ratio) < 4.5 ? [node.textContent] : [];
  });
}

test('it fits a phone, works by touch, and is readable in light and dark', async (t) => {
  const { page, texts } = await open(t, TWO_TIMERS, ['compare', 'a.js'], PHONE);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await page.tap('#tabs >> text=node10');
  assert.deepEqual(await texts('article:visible .mode'), ['node10']);
  await page.tap('#line');
  assert.deepEqual(await texts('article:visible .console .current'), ['p1']);
  const backgrounds = new Set();
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    assert.deepEqual(await page.evaluate(faintTexts), []);
  }
  assert.equal(backgrounds.size, 2);
});
