// What explore varies, and what it does not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith } from '../support.mjs';
import { assertOutcomes, explore, exploreScript } from './support.mjs';

const ABXY = "setImmediate(log, 'a'); setTimeout(log, 0, 'x'); setTimeout(log, 0, 'y'); setImmediate(log, 'b');";
const STAT_OR_TIMER = "fs.stat('.', () => log('stat')); setTimeout(log, 500, 'timer');";
const NEIGHBOURS = "setTimeout(log, 13, 'long'); setTimeout(log, 10, 'short');";
const WORKER = "const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');";

const permutations = (items) =>
  items.length < 2
    ? items
    : items.flatMap((item) => permutations(items.filter((other) => other !== item)).map((rest) => `${item} ${rest}`));

// A name, the script, options, and every outcome.
const SCRIPTS = [
  ['timers and immediates', ABXY, [], ['a b x y', 'x a b y', 'x y a b']],
  ['timers and immediates in node10', ABXY, ['--mode', 'node10'], ['a b x y', 'x a b y', 'x y a b']],
  ['the jitter cannot swap durations that are far apart', NEIGHBOURS, [], ['short long']],
  ['more jitter can', NEIGHBOURS, ['--jitter', '5ms'], ['short long', 'long short']],
  ['a file operation may lose to a timer', STAT_OR_TIMER, [], ['stat timer', 'timer stat']],
  ['but not past the latency', STAT_OR_TIMER, ['--latency', '100ms'], ['stat timer']],
  [
    'latencies add up along a chain',
    "fs.stat('.', () => fs.stat('.', () => log('stats'))); setTimeout(log, 1500, 'early'); setTimeout(log, 2500, 'late');",
    [],
    ['stats early late', 'early stats late'],
  ],
  [
    'ticks and microtasks keep their order',
    "Promise.resolve().then(() => log('job')); process.nextTick(log, 'tick'); queueMicrotask(() => log('microtask'));",
    [],
    ['tick job microtask'],
  ],
  ['one timer list keeps its order', 'for (const n of [1, 2, 3, 4, 5, 6]) setTimeout(log, 5, n);', [], ['1 2 3 4 5 6']],
  [
    'an immediate from an I/O callback goes before its timer',
    "fs.stat('.', () => { setTimeout(log, 0, 'timer'); setImmediate(log, 'immediate'); });",
    [],
    ['immediate timer'],
  ],
  [
    'node10 drains after a whole batch',
    "setImmediate(() => { log(1); process.nextTick(log, 'tick'); }); setImmediate(log, 2);",
    ['--mode', 'node10'],
    ['1 2 tick'],
  ],
  [
    "one socket's bytes keep their order, in any chunks",
    `const server = net.createServer((socket) => socket.on('data', (chunk) => log(String(chunk)))).listen(8080, () => {
       const client = net.connect(8080, () => { client.write('a'); setTimeout(() => client.end('b'), 10); });
       client.on('close', () => server.close());
     });`,
    [],
    ['a b', 'ab'],
  ],
  [
    'a port that a file callback makes waits for the next poll',
    `fs.stat('.', () => {
       const { port1, port2 } = new MessageChannel();
       port1.once('message', () => (log('message'), port1.close()));
       port2.postMessage(0);
       setImmediate(log, 'immediate');
     });`,
    [],
    ['immediate message'],
  ],
  [
    'a file callback may split a timer list',
    "setTimeout(log, 1, 'x'); setTimeout(log, 1, 'y'); fs.stat('.', () => log('stat'));",
    [],
    ['stat x y', 'x stat y', 'x y stat'],
  ],
  [
    'a write may have happened before its callback runs, or be half done',
    "fs.writeFileSync('f', 'old'); fs.writeFile('f', 'new', () => {}); log(`[${fs.readFileSync('f')}]`);",
    [],
    ['[old]', '[]', '[new]'],
  ],
  [
    'a read may have happened long before its callback runs',
    "fs.writeFileSync('f', 'old'); fs.readFile('f', 'utf8', (_, text) => log(text)); fs.renameSync('main.js', 'g'); fs.appendFileSync('f', 'er');",
    [],
    ['old', 'older'],
  ],
  [
    'two writes at once may leave a mixture',
    "fs.writeFile('f', 'long', () => {}); fs.writeFile('f', 'S', () => {}); process.on('exit', () => log(fs.readFileSync('f', 'utf8')));",
    [],
    ['long', 'S', 'Song'],
  ],
  [
    'a script may wait for a write without returning to the loop',
    "fs.mkdir('d', () => log('told')); while (!fs.existsSync('d')); log('seen');",
    [],
    ['seen told'],
  ],
  [
    "a worker's messages keep their order, and may lose to a timer",
    `${WORKER} if (isMainThread) { new Worker(__filename).on('message', log); setTimeout(log, 100, 'timer'); }
     else { parentPort.postMessage(1); parentPort.postMessage(2); }`,
    [],
    ['1 2 timer', '1 timer 2', 'timer 1 2'],
  ],
  [
    'two workers answer in either order',
    `${WORKER} if (isMainThread) for (const n of [1, 2]) new Worker(__filename, { workerData: n }).on('message', log);
     else parentPort.postMessage(workerData);`,
    [],
    ['1 2', '2 1'],
  ],
];

for (const [name, source, options, outcomes] of SCRIPTS) {
  test(name, async (t) => assertOutcomes(await exploreScript(t, source, options), outcomes));
}

// Each finishes with `done`, and runs none of the script's code before that.
const CALLS = {
  readFile: "fs.readFile('main.js', done)",
  'promises.readFile': "fs.promises.readFile('main.js').then(done)",
  writeFile: "fs.writeFile(name, 'text', done)",
  'mkdir, recursive': 'fs.mkdir(`${name}/b/c/d`, { recursive: true }, done)',
  'readdir, recursive': "fs.readdir('tree', { recursive: true }, done)",
  truncate: 'fs.writeFileSync(name, name); fs.truncate(name, done)',
  'rm, recursive': 'fs.mkdirSync(`${name}/b/c`, { recursive: true }); fs.rm(name, { recursive: true }, done)',
  cp: "fs.promises.cp('tree', name, { recursive: true }).then(done)",
};

for (const [name, call] of Object.entries(CALLS)) {
  test(`four calls of ${name} at once take one schedule for each order`, async (t) => {
    const source = `for (const name of 'abcd') { const done = () => log(name); ${call}; }`;
    const report = await exploreScript(t, source, [], { 'tree/a/b': '', 'tree/c/d': '' });
    assertOutcomes(report, permutations([...'abcd']));
    assert.equal(report.schedules, 24);
  });
}

test('shared memory forfeits completeness', async (t) => {
  const source = `${WORKER} const cells = isMainThread ? new Int32Array(new SharedArrayBuffer(4)) : workerData;
    if (isMainThread) new Worker(__filename, { workerData: cells }).on('exit', () => log(cells[0])); else cells[0] = 7;`;
  const { texts, complete, reason, status } = await exploreScript(t, source);
  assert.deepEqual([texts, complete, status], [['7'], false, 3]);
  assert.match(reason, /share memory/);
});

// A name, the page's script, options, and every outcome.
const PAGES = [
  [
    'a frame may come before or after a task',
    "requestAnimationFrame(() => log('frame')); setTimeout(log, 0, 'timer');",
    [],
    ['frame timer', 'timer frame'],
  ],
  [
    'a click may come before or after a timer',
    "b.onclick = () => log('click'); setTimeout(log, 50, 'timer');",
    ['--click', '#b'],
    ['click timer', 'timer click'],
  ],
  [
    'a response may come before or after a timer',
    "fetch('data:,').then(() => log('response')); setTimeout(log, 50, 'timer');",
    [],
    ['response timer', 'timer response'],
  ],
  [
    'priorities hold',
    "scheduler.postTask(() => log('low'), { priority: 'background' }); scheduler.postTask(() => log('high'), { priority: 'user-blocking' });",
    [],
    ['high low'],
  ],
];

for (const [name, script, options, outcomes] of PAGES) {
  test(`in a page, ${name}`, async (t) => {
    const cwd = folderWith(t, {
      'page.html': `<button id=b></button><script>const { log } = console; ${script}</script>`,
    });
    assertOutcomes(await explore([...options, 'page.html'], { cwd }), outcomes);
  });
}
