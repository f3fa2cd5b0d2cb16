// What a report says of a failure: its test, its cause, its decisions and its delay.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, phased } from '../support.mjs';
import { PRELUDE, assertOutcomes, explore, exploreScript } from './support.mjs';

const textOf = async (t, source, ...options) =>
  (await phased(['explore', ...options, 'main.js'], { cwd: folderWith(t, { 'main.js': PRELUDE + source }) })).stdout;

/** Fails if a 20 ms timer beats the call, which is on line 2 and takes `done`. */
const racing = (call) => `let isDone; const done = () => (isDone = true);
${call};
setTimeout(() => process.exit(isDone ? 0 : 1), 20);`;

const TIMER = 'the 20 ms timer from main.js:3 fired before';

for (const [call, named] of [
  ["fs.appendFile('log', 'x', done)", "appendFile of 'log'"],
  ["fs.promises.appendFile('log', 'x').then(done)", "appendFile of 'log'"],
  ["require('util').promisify(fs.lstat)('.').then(done)", "lstat of '.'"],
  ['fs.readdir(__dirname + "/..", done)', "readdir of '..'"],
  ["fs.exists('a\\nb', done)", "exists of 'a?b'"],
  ["fs.rename('a', 'b', done)", "rename of 'a' to 'b'"],
  ["fs.rm('gone', { force: true }, done)", "rm of 'gone'"],
  ["fs.fstat(fs.openSync('main.js'), done)", "fstat of 'main.js'"],
  ["fs.createReadStream('main.js').on('open', done)", "open of 'main.js'"],
]) {
  test(`a decision names ${call}`, async (t) => {
    const { failure } = await exploreScript(t, racing(call));
    assert.deepEqual(failure.decisions, [`${TIMER} the ${named} from main.js:2 finished`]);
  });
}

for (const [call, named] of [
  ["require('zlib').gzip('x', done)", 'gzip'],
  ["require('crypto').pbkdf2('a', 'b', 1, 8, 'sha1', done)", 'pbkdf2'],
  ["require('crypto').randomBytes(4, done)", 'randomBytes'],
  ["require('crypto').randomFill(new Uint8Array(4), done)", 'randomFill'],
  ["require('crypto').generateKey('hmac', { length: 64 }, done)", 'generateKey'],
  ["fs.opendirSync('.').read(done)", 'read'],
]) {
  test(`${call} may be slow, and a decision names it`, async (t) => {
    const { failure } = await exploreScript(t, racing(call));
    assert.deepEqual(failure.decisions, [`${TIMER} the ${named} from main.js:2 finished`]);
  });
}

test('such a call keeps its async context', async (t) => {
  const source = `const storage = new (require('async_hooks').AsyncLocalStorage)(), show = () => log(storage.getStore());
    storage.run('a', () => require('crypto').randomBytes(1, show));
    storage.run('b', () => fs.opendirSync('.').read(show));`;
  assertOutcomes(await exploreScript(t, source), ['a b', 'b a']);
});

test('a call that is seen half done is named', async (t) => {
  const source = `fs.mkdirSync('tree'); fs.writeFileSync('tree/leaf', '');
    fs.rm('tree', { recursive: true }, () => {});
    fs.stat('.', () => process.exit(fs.existsSync('tree') && !fs.existsSync('tree/leaf') ? 1 : 0));`;
  const { failure } = await exploreScript(t, source);
  assert.match(failure.decisions.join('\n'), /the rm at 'tree' from main.js:2 was half done/);
});

test("a decision names the user's line, however long a library has worked since", async (t) => {
  const files = {
    'node_modules/@acme/store/index.js': `const fs = require('fs');
      exports.callback = (done) => process.nextTick(() => setImmediate(() => fs.stat('.', done)));
      exports.then = () => Promise.resolve().then(() => {}).then(() => fs.promises.stat('.'));
      exports.await = async () => { await null; await null; await fs.promises.stat('.'); };`,
  };
  for (const use of ['callback(done)', 'then().then(done)', 'await().then(done)']) {
    const { failure } = await exploreScript(t, racing(`require('@acme/store').${use}`), [], files);
    assert.match(failure.decisions.at(-1), /the stat of '.' from main.js:2 via @acme\/store finished/, use);
  }
});

test('two calls that look alike are numbered', async (t) => {
  const source = "for (const n of [0, 1]) fs.readFile('main.js', () => process.exit(n));";
  const read = "the readFile of 'main.js' from main.js:1";
  assert.deepEqual((await exploreScript(t, source)).failure.decisions, [
    `${read} (call 2) finished before ${read} (call 1) finished`,
  ]);
});

test('a request is named by its URL', async (t) => {
  const files = { 'mock.mjs': "export default () => new Response('');" };
  const mocked = await exploreScript(t, racing("fetch('https://a.test/b').then(done)"), ['--mock', 'mock.mjs'], files);
  assert.match(
    mocked.failure.decisions[0],
    /the head of the response to GET https:\/\/a.test\/b from main.js:2 arrived/,
  );
  for (const get of ['fetch(url).then(done)', "require('http').get(url, done)"]) {
    const source = `const url = 'http://127.0.0.1:80/b'; let timer; const done = () => process.exit();
      ${get};
      require('http').createServer((_, response) => { response.end(); setTimeout(process.exit, 20, 1); }).listen(80);`;
    const { failure } = await exploreScript(t, source.replace(/(.*)\n(.*)\n(.*)/, '$1$3\n$2'), ['--bail']);
    assert.match(failure.decisions[0], /the response to GET http:\/\/127.0.0.1(:80)?\/b from main.js:2 arrived/, get);
  }
});

test('a slow event is told with the timer that it then loses to', async (t) => {
  const { failure } = await exploreScript(t, racing("fs.stat('.', done); fs.stat('..', () => {})"));
  assert.match(failure.decisions.join('\n'), /the 20 ms timer from main.js:3/);
});

test('a slow event is told with each timer that it loses to, once', async (t) => {
  const source = racing("fs.stat('.', done); setInterval(() => {}, 3).unref(); setTimeout(() => {}, 11)");
  const [{ decisions }] = (await exploreScript(t, source, ['--depth', '1'])).failures;
  assert.equal(decisions.length, 1);
  assert.deepEqual(decisions[0].match(/\d+ ms/g), ['3 ms', '11 ms', '20 ms']);
});

test("a stream of a test has the test's line, and the timers of later tests are left out", async (t) => {
  const source = `const { test } = require('node:test'), sleep = require('timers/promises').setTimeout;
    test('a', async () => { fs.createWriteStream('out'); await sleep(30); fs.statSync('out'); });
    test('b', () => sleep(40));`;
  assert.deepEqual((await exploreScript(t, source)).failures[0].decisions, [
    "the 30 ms timer from main.js:2 fired before the open of 'out' from main.js:2 finished",
  ]);
});

test('a decision names what was overtaken, behind a request that does not matter', async (t) => {
  const source = `fs.stat('other', () => {});
    fs.stat('a', () => process.exit(0));
    fs.stat('b', () => process.exit(1));`;
  const [{ decisions }] = (await exploreScript(t, source, ['--depth', '1'])).failures;
  assert.match(decisions.join(), /the stat of 'b' .* before .*the stat of 'a' from main.js:2/);
});

test('two timers that change places are both named', async (t) => {
  const source = `setTimeout(() => process.exit(1), 11);
    setTimeout(() => process.exit(0), 10);`;
  assert.match(
    (await exploreScript(t, source)).failure.decisions.join(),
    /^time passed before the (10 ms )?timer from main.js:2 was set, .* with the 11 ms timer from main.js:1$/,
  );
});

test('a request that takes effect early is named with the call that meets it', async (t) => {
  for (const [source, decision] of [
    [
      `fs.mkdir('a', () => {});\nprocess.exit(+fs.existsSync('a'));`,
      /from main.js:1 had already taken effect .*, by .* main.js:2$/,
    ],
    [
      `fs.stat('a', (error) => process.exit(error ? 0 : 1));\nfs.mkdir('a', () => process.exit());`,
      /^the mkdir of 'a' from main.js:2 had already taken effect .*, by the stat of 'a' from main.js:1$/,
    ],
  ]) {
    assert.match((await exploreScript(t, source)).failure.decisions.join(), decision);
  }
});

test('an early click is named with what the page waited for', async (t) => {
  const page = `<button onclick="user.name"></button><script>let user;
    setTimeout(() => (user = {}), 20)</script>`;
  const { failures } = await explore(['--click', 'button', 'page.html'], { cwd: folderWith(t, { 'page.html': page }) });
  assert.deepEqual(failures[0].decisions, [
    'the user clicked while the page still waited for the 20 ms timer from page.html:2',
  ]);
});

for (const [runner, header] of [
  ['node:test', "const { it } = require('node:test');"],
  ['Mocha', ''],
]) {
  test(`a hang or a crash is charged to the test of ${runner} that was running`, async (t) => {
    const source = `${PRELUDE} ${header} const server = net.createServer().listen(80);
      const misses = (otherwise) => new Promise((resolve) => { let isReady;
        fs.stat('.', () => (isReady = true)); setTimeout(() => (isReady ? resolve() : otherwise()), 20); });
it('hangs', async () => { await misses(() => {}); });
it('hangs too', async () => { await misses(() => {}); });
it('crashes', () => misses(() => process.kill(process.pid, 'SIGKILL')));
it('closes', () => void server.close());`;
    const cwd = folderWith(t, { 'main.js': source, 'package.json': '{"scripts": {"test": "mocha"}}' });
    const { failures } = await explore(['--depth', '1', '--junit', 'out.xml', 'main.js'], { cwd });
    assert.deepEqual(
      failures.map(({ test, stuck_at }) => [test, stuck_at]),
      [
        ['hangs', ['main.js:4']],
        ['hangs too', ['main.js:5']],
        ['crashes', undefined],
      ],
    );
    const xml = readFileSync(path.join(cwd, 'out.xml'), 'utf8');
    assert.match(xml, /tests="4" failures="3"/);
    assert.match(xml, /name="hangs too" classname="main.js"><failure message="it never ends">.*Replay: /);
  });
}

test('a hang after the last test is charged to none', async (t) => {
  const source = `const { describe, it } = require('node:test');
    describe('a', () => it('leaks', () => void net.createServer().listen(80)));`;
  const { failures } = await exploreScript(t, source);
  assert.deepEqual(
    failures.map(({ test }) => test),
    [undefined],
  );
});

test('the verdict says what was proved, and why the status is not 0', async (t) => {
  const source = "for (const n of [0, 1, 2]) fs.stat('.', () => log(n));";
  assert.match(
    await textOf(t, source, '--depth', '1', '--shard', '1/2'),
    /failing.\nThe search is complete to depth 1 in this shard, for mode node with --jitter 1ms and --latency 1000ms.\n$/,
  );
  assert.match(await textOf(t, source, '--check'), /\nThe outcomes differ, so --check fails.\n$/);
  const always = await textOf(t, `${source} process.exitCode = 1;`, '--bail');
  assert.match(always, /1 schedule, the ordinary order\n[^]*It fails in the ordinary order/);
  assert.match(always, /\nIt proved depth 0, which is only the ordinary order.\n$/);
});

test('an error without a stack is traced to its call', async (t) => {
  const source = (call) => `fs.writeFileSync('a', ''); fs.stat('b', () => {}); setTimeout(() => fs.unlinkSync('a'), 20);
    ${call}`;
  for (const [call, named] of [
    ["fs.promises.readFile('a')", 'readFile'],
    ["fs.createReadStream('a').resume()", 'open'],
    ["fs.lstat('a', (error) => error && (console.error(error), (process.exitCode = 1)))", 'lstat'],
    ["require('node:test').test('reads', () => fs.promises.access('a'))", 'access'],
  ]) {
    const { failures } = await exploreScript(t, source(call));
    assert.equal(failures[0].failed_call, `the ${named} of 'a' from main.js:2`);
  }
  const both = "fs.promises.readFile('gone').finally(() =>\nfs.promises.unlink('gone').catch(() => {}));";
  assert.equal((await exploreScript(t, both)).failures[0].failed_call, "the readFile of 'gone' from main.js:1");
  const ordinary = await textOf(t, "fs.promises.stat('gone')");
  assert.match(ordinary, /\n {2}The error comes from the stat of 'gone' from main.js:1.\n/);
});

test('a hang is traced to what keeps it alive', async (t) => {
  const files = { 'node_modules/db/index.js': "exports.open = (port) => require('net').connect(port, '127.0.0.1');" };
  const source = `net.createServer((socket) => socket.unref()).listen(80).unref();
    let link; fs.stat('.', () => (link = require('db').open(80)));
    setTimeout(() => link?.destroy(), 20);`;
  const { failures } = await exploreScript(t, source, ['--depth', '1'], files);
  assert.deepEqual(failures[0].kept_alive_by, ['the connection to 127.0.0.1:80 from main.js:2 via db']);
});

test('what does not finish is traced to its await', async (t) => {
  const MISSES = `const events = new (require('events'))(); async function start() {
    setTimeout(() => events.emit('ready'), 20); await fs.promises.stat('.');
    await new Promise((resolve) => events.once('ready', resolve)); }\n`;
  for (const use of [
    "const { test } = require('node:test'); test('a', async () => { await start(); }); test('b', async () => { await 1; });",
    'const timer = setInterval(() => {}, 1000); (async () => { await start(); clearInterval(timer); })();',
  ]) {
    const { failures } = await exploreScript(t, MISSES + use, ['--depth', '1']);
    assert.deepEqual(failures[0].stuck_at, ['main.js:3', 'main.js:4'], use);
  }
  const cwd = folderWith(t, { 'main.mjs': 'await 1;\nawait new Promise(() => {});' });
  assert.match((await phased(['explore', 'main.mjs'], { cwd })).stdout, /The await at main.mjs:2 has not resumed/);
});

test("a test's timeout is not charged to a line of the test before", async (t) => {
  const source = `const { test } = require('node:test'); test('a', () => fs.promises.stat('.'));
    test('b', { timeout: 200 }, async () => { await fs.promises.stat('.'); });`;
  const [{ decisions, stuck_at }] = (await exploreScript(t, source)).failures;
  assert.deepEqual(decisions, ["the 200 ms timeout of the test fired before the stat of '.' from main.js:2 finished"]);
  assert.deepEqual(stuck_at, ['main.js:2']);
});

test("a cause has the user's line, whatever else its stack and message hold", async (t) => {
  for (const fail of [
    "JSON.parse('{')",
    "eval('null.a')",
    "eval('(')",
    "require('assert').ifError([Object.assign(new Error('inner'), { stack: 'Error: inner', code: 'EIO', text: 'x'.repeat(80) })])",
  ]) {
    const { failures } = await exploreScript(t, `fs.stat('.', () => ${fail});\nfs.stat('.', () => ${fail});`);
    assert.deepEqual(
      failures.map(({ location }) => location),
      ['main.js:1', 'main.js:2'],
      fail,
    );
  }
});

test("an error is shown without phased's own frames", async (t) => {
  const text = await textOf(t, "process.on('exit', () => require('assert').equal(1, 2))");
  assert.doesNotMatch(text, /phased:|more\)/);
  assert.match(text, /main.js:1:\d+\) {\n/);
});

const TESTS = `const { test } = require('node:test'), assert = require('assert');
const order = async () => { const seen = []; await Promise.all([0, 1, 2].map((n) => fs.promises.stat('.').then(() => seen.push(n)))); return seen; };
test('two ways', async () => { const seen = await order();
  assert.equal(seen[0], 0);
  assert.equal(seen[1], 1); });
for (let n = 0; n < 8; n++) test('passes ' + n, () => {});
test('one way', async () => assert.deepEqual(await order(), [0, 1, 2]));
for (let n = 8; n < 16; n++) test('passes ' + n, () => {});`;

test('failures are grouped by test, and by cause', async (t) => {
  const cwd = folderWith(t, { 'main.js': PRELUDE + TESTS });
  const { failures, outcomes } = await explore(['--junit', 'junit.xml', 'main.js'], { cwd });
  assert.deepEqual(failures.map(({ test, location, decisions }) => [test, location, decisions.length]).sort(), [
    ['one way', 'main.js:7', 1],
    ['two ways', 'main.js:4', 1],
    ['two ways', 'main.js:5', 1],
  ]);
  for (const { schedule, outcome, simplest, delay_milliseconds } of failures) {
    assert.deepEqual([simplest, delay_milliseconds], [true, 0]);
    assert.ok(schedule.length <= 10, schedule);
    assert.deepEqual(
      (await phased(['run', '--schedule', schedule, 'main.js'], { cwd })).lines,
      outcomes[outcome].stdout,
    );
  }
  assert.equal(readFileSync(path.join(cwd, 'junit.xml'), 'utf8').match(/Replay: /g).length, 3);
  const { stdout } = await phased(['explore', 'main.js'], { cwd });
  assert.match(stdout, /Test: two ways \(2 causes\)[^]*Test: one way \(1 cause\)[^]*> ✖ one way: /);
  assert.doesNotMatch(stdout.slice(stdout.indexOf('Test: ')), /passes|set --latency/);
});

test('two errors are two causes, although stdout is the same', async (t) => {
  const source = `fs.stat('.', () => { throw new Error('first'); });
    fs.stat('.', () => { throw new TypeError('second'); });`;
  const { failures } = await exploreScript(t, source);
  assert.deepEqual(
    failures.map(({ cause, location }) => `${cause} ${location}`),
    ['Error: first main.js:1', 'TypeError: second main.js:2'],
  );
});

test('the failing line is shown, wherever it stands', async (t) => {
  const source = (middle) => `let isDone; fs.stat('.', () => (isDone = true));
    const chatter = (print) => { for (let n = 0; n < 40; n++) print('line ' + n); };
    setTimeout(() => { chatter(log); chatter(console.error); if (!isDone) { ${middle}; process.exitCode = 1; }
      chatter(log); chatter(console.error); }, 20);`;
  assert.match(await textOf(t, source("log('the count is 1')")), /more\)\n {2}> the count is 1\n/);
  assert.match(await textOf(t, source("console.error('the count is 1')")), /\n {2}! the count is 1\n/);
  assert.match(await textOf(t, source("console.error(new Error('odd'))")), /! Error: odd\n {2}! +at .*main.js:3/);
});

test('a failure that a random schedule found is shrunk', async (t) => {
  const source = `const order = []; for (let n = 0; n < 12; n++) fs.stat('.', () => order.push(n));
    process.on('exit', () => (process.exitCode = order[0] === 11 && order[1] === 10 && order[2] === 9 ? 1 : 0));`;
  const { failures } = await exploreScript(t, source, ['--bail', '--timeout', '10m']);
  assert.equal(failures[0].decisions.length, 3);
});

test('the shortest delay is the lowest --latency that still fails', async (t) => {
  const source = `const timer = setTimeout(() => { throw new Error('timed out'); }, 300);
    (async () => { for (let n = 0; n < 3; n++) await fs.promises.stat('.'); clearTimeout(timer); })();`;
  const [{ delay_milliseconds: delay }] = (await exploreScript(t, source)).failures;
  assert.ok(delay > 90 && delay <= 100, `${delay}`);
  assert.equal((await exploreScript(t, source, ['--latency', `${delay}ms`])).status, 1);
  assert.equal((await exploreScript(t, source, ['--latency', `${delay - 1}ms`])).status, 0);
  assert.match(await textOf(t, source), new RegExp(`needs is ${delay} ms.\n.*outlasts a timeout.*--latency below`));
});

test('a click waits for its element, and may come as soon as that is there', async (t) => {
  const page = `<body><script>setTimeout(() => {
    document.body.innerHTML = '<button id=go></button>';
    setTimeout(() => (document.querySelector('#go').onclick = () => console.log('heard')), 10);
  }, 1500);</script>`;
  const cwd = folderWith(t, { 'page.html': page, 'busy.html': '<script>setInterval(() => {}, 500)</script>' });
  assertOutcomes(await explore(['--click', '#go', 'page.html'], { cwd }), ['', 'heard']);
  const run = (click, file) => phased(['run', '--clock', 'virtual', '--click', click, file], { cwd });
  for (const [click, lines] of [
    ['#go', ['heard']],
    ['#go@5ms', []],
  ]) {
    const { status, lines: printed } = await run(click, 'page.html');
    assert.deepEqual([status, printed], [0, lines]);
  }
  for (const file of ['page.html', 'busy.html']) assert.match((await run('#none', file)).stderr, /no element matches/);
});

test("a click's own timer is named as such", async (t) => {
  const cwd = folderWith(t, {
    'mock.mjs': "export default () => new Response('');",
    'page.html': `<button onclick="user.name"></button><script>let user; fetch('https://a.test/').then(() => (user = {}))</script>`,
  });
  const { failures } = await explore(['--mock', 'mock.mjs', '--click', 'button@70ms', 'page.html'], { cwd });
  assert.match(failures[0].decisions.join(), /the 70 ms timer of --click/);
  assert.ok(failures[0].delay_milliseconds <= 70);
});

test('a local port on which nothing listens refuses the connection', async (t) => {
  const server = (await import('node:net')).createServer().listen(0, '127.0.0.1');
  await new Promise((resolve) => server.once('listening', resolve));
  const source = `net.connect(${server.address().port}, '127.0.0.1').on('error', ({ code }) => log(code));`;
  assert.match((await phased(['explore', '-e', PRELUDE + source])).stderr, /which it did not start/);
  await new Promise((resolve) => server.close(resolve));
  assertOutcomes(await exploreScript(t, source), ['ECONNREFUSED']);
});
