import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { site } from '../daemon/support.mjs';
import { binary, execute } from '../support.mjs';
import { inFolder } from './support.mjs';

const compare = (t, files, ...args) => inFolder(t, files, ['compare', ...args, 'a.js']);
const asJson = async (...args) => JSON.parse((await compare(...args, '--json')).stdout);
const outputs = ({ modes }) => Object.values(modes).map(({ stdout }) => stdout.join(' '));

const TWO_TIMERS = `for (const n of [1, 2]) setTimeout(() => {
  console.log('t' + n);
  Promise.resolve().then(() => console.log('p' + n));
});`;

test('--json has each mode, and --check judges node and browser unless told otherwise', async (t) => {
  const result = await asJson(t, TWO_TIMERS);
  assert.deepEqual([result.same, Object.keys(result.modes)], [false, ['node', 'node10', 'browser']]);
  assert.deepEqual(outputs(result), ['t1 p1 t2 p2', 't1 t2 p1 p2', 't1 p1 t2 p2']);
  assert.deepEqual(outputs(await asJson(t, TWO_TIMERS, '--mode', 'node10', '--clock', 'virtual')), ['t1 t2 p1 p2']);
  assert.equal((await compare(t, TWO_TIMERS, '--clock', 'real')).status, 2);
  assert.equal((await compare(t, TWO_TIMERS)).status, 0);
  assert.equal((await compare(t, TWO_TIMERS, '--check')).status, 0);
  assert.equal((await compare(t, TWO_TIMERS, '--check', '--modes', 'node,node10')).status, 1);
  assert.equal((await compare(t, TWO_TIMERS, '--modes', 'node,deno')).status, 2);
});

test('the explanation names both callbacks and the rule', async (t) => {
  const explain = async (source, ...args) =>
    Object.values((await asJson(t, source, ...args)).modes).map((each) => each.explanation);
  const delays = "setTimeout(() => console.log('one'), 1);\nsetTimeout(() => console.log('zero'), 0);";
  const [node, browser] = await explain(delays, '--modes', 'node,browser');
  assert.match(
    node,
    /timer from a\.js:1 \(timers queue\) runs before the 1 ms timer from a\.js:2: .*under 1 ms is 1 ms/,
  );
  assert.match(
    browser,
    /timer from a\.js:2 .* before the 1 ms timer from a\.js:1: a browser queues a zero timer at once/,
  );

  const ticks = "Promise.resolve().then(() => console.log('p'));\nprocess.nextTick(() => console.log('t'));";
  const [first, polyfilled] = await explain(ticks, '--modes', 'node,browser', '--polyfill');
  assert.match(first, /tick from a\.js:2 \(nextTick queue\) .* logs at a\.js:1: a drain runs its ticks before/);
  assert.match(polyfilled, /logs at a\.js:1 \(microtasks queue\) .* from a\.js:2: that queue runs in the order/);
});

test('it says where the order is one of several, and where a mode lacks an API', async (t) => {
  const { stdout } = await compare(t, "setTimeout(() => console.log('t'));\nsetImmediate(() => console.log('i'));");
  assert.match(stdout, /In node this is only one of several legal orders/);
  assert.match(stdout, /Mode browser has no `setImmediate`.*--polyfill/);
  assert.doesNotMatch(stdout, / {4}at /);
  assert.ok(!stdout.includes('\x1b'));
  assert.doesNotMatch(
    (await compare(t, 'setTimeout(console.log, 50, 1); setTimeout(console.log, 9, 2)')).stdout,
    /legal/,
  );
});

test('a mode that cannot begin hides no difference between the others', async (t) => {
  for (const [start, lacks] of [
    ["require('fs');", 'require'],
    ["import 'node:fs/promises';", 'node:fs/promises'],
    ["import 'fs';", 'fs'],
  ]) {
    for (const modes of ['node,node10,browser', 'browser,node,node10']) {
      const result = await asJson(t, start + TWO_TIMERS, '--modes', modes);
      assert.deepEqual([result.first_difference, result.modes.browser.lacks], [2, lacks]);
      assert.match(result.modes.node.explanation, /drains ticks and microtasks after every callback/);
    }
  }
  const alike = await asJson(t, "import 'node:fs'; console.log(1)");
  assert.deepEqual([alike.same, alike.first_difference], [false, 1]);
  assert.match(alike.modes.browser.stderr[0], /node:fs: a page has none of Node's modules.*--mode node/);
});

test("a vm context's Math.random follows from the seed, and not from the time", async (t) => {
  const source = `const random = () => require('vm').runInNewContext('Math.random()');
    setTimeout(() => [random(), random(), Math.random()].forEach((number) => console.log(number)), 5);`;
  const numbers = new Set();
  for (const seed of ['1', '2']) {
    const { same, modes } = await asJson(t, source, '--modes', 'node,node10', '--seed', seed);
    assert.ok(same);
    for (const number of modes.node.stdout) numbers.add(number);
  }
  assert.equal(numbers.size, 6);
});

test('a program that never ends stops at a stated bound', async (t) => {
  const { stdout, status } = await compare(
    t,
    "setInterval(() => console.log('beat'), 1000)",
    '--modes',
    'node,browser',
  );
  assert.match(stdout, /The modes print the same\.\nIn node the program never ends: stopped after 100000 callbacks\./);
  assert.equal(status, 0);
  assert.match(
    (await compare(t, 'for (;;);', '--modes', 'node', '--timeout', '200ms')).stdout,
    /never ends: timed out after 0\.2 s/,
  );
  assert.match(
    (await compare(t, "require('net').createServer().listen(0)", '--modes', 'node')).stdout,
    /never ends: it waits/,
  );
});

test('time spent waiting for a processor does not count toward the timeout', async (t) => {
  const core = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
  const rival = spawn('taskset', ['-c', core, binary, 'run', '--timeout', '60s', '-e', 'for (;;);']);
  t.after(() => rival.kill('SIGKILL'));
  // With a tenth of the core, this takes about a second.
  const source = 'const used = () => process.cpuUsage().user + process.cpuUsage().system; while (used() < 100_000);';
  const command = [binary, 'compare', '--json', '--modes', 'node', '--timeout', '600ms', '-e', source];
  const { stdout } = await execute('taskset', ['-c', core, 'nice', '-n', '10', ...command]);
  assert.deepEqual(JSON.parse(stdout).modes.node, { stdout: [], exit: 0, stderr: [] });
});

test('the explanation finds its line past quotes, commas, backslashes and lines in one write', async (t) => {
  const source = `${String.raw`console.log('"a",\\n\n,b\\');`}\n${TWO_TIMERS}`;
  const run = await inFolder(t, { 'a,"b.js': source }, ['compare', '--json', '--modes', 'node,node10', 'a,"b.js']);
  const { first_difference: line, modes } = JSON.parse(run.stdout);
  assert.equal(line, 4);
  assert.match(
    modes.node10.explanation,
    /timer from a,"b\.js:2 .* before the promise job that logs at a,"b\.js:4: .*whole list/,
  );
});

test('in a crowd of requests, one that is passed over still acts before later uses of its file', async (t) => {
  const source = `
    const fs = require('fs');
    for (let n = 0; n < 100; n++) fs.writeFile('other' + n, '', () => {});
    fs.mkdir('folder', () => {});
    fs.writeFile('file', '', () => {});
    const tries = (look) => { let count = 1; while (!look()) count++; return count; };
    console.log(tries(() => fs.existsSync('file')), tries(() => fs.existsSync('folder/.')), tries(() => fs.readdirSync('.').length > 3));`;
  assert.deepEqual(outputs(await asJson(t, source, '--modes', 'node')), ['65 65 65']);
});

test('each run writes to a layer of its own', async (t) => {
  const source = `
    const fs = require('fs');
    fs.appendFileSync('kept.txt', '+');
    fs.mkdirSync('made');
    fs.renameSync('kept.txt', 'made/moved.txt');
    console.log(fs.readFileSync('made/moved.txt', 'utf8'), fs.readdirSync('.').join());`;
  const run = await compare(t, { 'a.js': source, 'kept.txt': 'real' }, '--json', '--modes', 'node,node10');
  assert.deepEqual(outputs(JSON.parse(run.stdout)), ['real+ a.js,made', 'real+ a.js,made']);
  assert.deepEqual([readdirSync(run.cwd), run.read('kept.txt')], [['a.js', 'kept.txt'], 'real']);
});

test('a GET is fetched once, and anything else needs --mock or --live', async (t) => {
  const seen = [];
  const { url } = await site(t, (request, response) => response.end(String(seen.push(request.method))));
  const asking = (method) => `fetch('${url}', { method: '${method}' }).then((reply) => reply.text()).then(console.log)`;
  assert.deepEqual(outputs(await asJson(t, asking('GET'))), ['1', '1', '1']);

  // A mock answers only requests, so it is not offered for a socket.
  for (const [source, advice] of [
    [asking('POST'), /--mock FILE[^]*--live/],
    [`require('http').request('${url}', { method: 'POST' }).end()`, /--mock FILE[^]*--live/],
    [`require('net').connect(${new URL(url).port}, '127.0.0.1')`, /world\.\nLet it do so with --live\.\n$/],
  ]) {
    const { status, stdout, stderr } = await compare(t, source);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, advice);
  }
  const files = { 'a.js': asking('POST'), 'mock.mjs': 'export default (request) => new Response(request.method);' };
  assert.deepEqual(outputs(await asJson(t, files, '--mock', 'mock.mjs')), ['POST', 'POST', 'POST']);
  assert.deepEqual(seen, ['GET']);
  assert.deepEqual(outputs(await asJson(t, asking('POST'), '--live')), ['2', '3', '4']);
});

test('only a plain run may signal another process', async (t) => {
  const source = `process.kill(${process.pid}, 'SIGCONT')`;
  assert.equal((await compare(t, source)).status, 2);
  assert.equal((await inFolder(t, source, ['run', 'a.js'])).status, 0);
});

test('a mock that cannot answer says why', async (t) => {
  for (const [mock, complaint] of [
    ['export const a = 1', /needs a default export/],
    ['export default () => 1', /returned no Response/],
    ['export {', /cannot be loaded: SyntaxError/],
  ]) {
    const run = await compare(t, { 'a.js': "fetch('http://127.0.0.1:1/')", 'm.mjs': mock }, '--mock', 'm.mjs');
    assert.equal(run.status, 2);
    assert.match(run.stderr, complaint);
  }
});

test("it takes a config's job, and a page", async (t) => {
  const config = { 'jobs.yaml': 'jobs:\n  hello:\n    env: {WHO: you}\n    script: console.log(job.env.WHO)\n' };
  const job = await inFolder(t, config, ['compare', '--json', 'jobs.yaml', '--job', 'hello']);
  assert.deepEqual(outputs(JSON.parse(job.stdout)), ['you', 'you', 'you']);
  const page = await inFolder(t, { 'a.html': '<b onclick="console.log(1)">' }, [
    'compare',
    '--json',
    'a.html',
    '--click',
    'b',
  ]);
  assert.deepEqual(Object.keys(JSON.parse(page.stdout).modes), ['browser']);
  assert.deepEqual(outputs(JSON.parse(page.stdout)), ['1']);
});

test('its Trace Event JSON has a process for each mode', async (t) => {
  const { traceEvents } = JSON.parse((await compare(t, TWO_TIMERS, '--trace', 't.json')).read('t.json'));
  assert.deepEqual(
    traceEvents.filter(({ name }) => name === 'timer').map(({ pid }) => pid),
    [1, 1, 2, 2, 3, 3],
  );
  const flows = traceEvents.filter(({ ph }) => ph === 's');
  assert.deepEqual([...new Set(flows.map(({ pid }) => pid))], [1, 2, 3]);
  assert.equal(new Set(flows.map(({ id }) => id)).size, flows.length);
});

test('its Trace Event JSON is whole when a run is killed, early or late', async (t) => {
  for (const lines of [0, 5000]) {
    const source = `for (let i = 0; i < ${lines}; i++) console.log(i);
      globalThis.process?.kill(process.pid, 'SIGKILL');`;
    const { traceEvents } = JSON.parse((await compare(t, source, '--trace', 't.json')).read('t.json'));
    assert.deepEqual([...new Set(traceEvents.map(({ pid }) => pid))], lines ? [1, 2, 3] : [3]);
  }
});
