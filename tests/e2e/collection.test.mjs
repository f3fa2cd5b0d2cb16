// What a script has dropped is collected, whichever of our APIs has seen it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, phased } from './support.mjs';

// Each is the body of a function that returns the object to watch.
const EVERYWHERE = {
  'a closed BroadcastChannel': "const it = new BroadcastChannel('a'); it.onmessage = () => it; it.close(); return it",
  'a closed port': 'const { port1: it } = new MessageChannel(); it.onmessage = () => it; it.close(); return it',
  'a signal of any()': 'return AbortSignal.any([lasting])',
  "a request's signal": "return new Request('data:,', { signal: lasting }).signal",
  'a target that is its own unregister token':
    'const it = {}; (lasting.registry = new FinalizationRegistry(() => {})).register(it, 1, it); return it',
  'a WeakMap key that its value leads to': 'const it = {}; (lasting.map = new WeakMap()).set(it, { it }); return it',
  'a WeakMap that its value leads to': 'const it = new WeakMap(); return it.set(lasting, { it })',
  'a WeakMap that the value of a symbol leads to': 'const it = new WeakMap(); return it.set(Symbol.iterator, { it })',
  'an item of iterator helpers': `
    const it = {};
    lasting.rest = [it].values().map((x) => x).filter((x) => x).flatMap((x) => [x]).drop(0).take(2).map(() => 1).toArray();
    return it`,
  'a timeout that nobody awaits': 'return AbortSignal.timeout(1e6)',
  "a cleared timer's callback": 'const it = () => timer, timer = setTimeout(it, 1e6); clearTimeout(timer); return it',
};
const CASES = {
  node: {
    ...EVERYWHERE,
    'a port with a listener':
      "const { port1: it } = new MessageChannel(); it.on('message', () => it).close(); return it",
    'a Console': "return new console.Console(new (require('stream').PassThrough)())",
    'a stream destroyed while it was constructed': `
      const construct = (done) => setImmediate(done);
      return new (require('stream').Readable)({ construct }).destroy()`,
  },
  browser: {
    ...EVERYWHERE,
    'an element whose lists were used': `
      const it = document.createElement('p');
      it.classList.add('a'), it.attributes.length, it.style.color, it.dataset.a;
      return it`,
    'one of many collections': `
      const it = document.getElementsByClassName('first');
      for (let i = 0; i < 1000; i++) document.getElementsByClassName('name' + i);
      return it`,
    'a task signal': 'const it = new TaskController().signal; scheduler.postTask(() => it, { signal: it }); return it',
  },
};

// Garbage is made until a cycle of its own has gone, twice: the first collection may only clear weak entries.
const program = (body) => `
  const lasting = new AbortController().signal;
  const watched = new WeakRef((() => { ${body} })());
  const cycle = (it = {}) => (it.self = it);
  const turn = () => new Promise((resolve) => setTimeout(resolve));
  (async () => {
    for (let round = 0; round < 2; round++) {
      await turn(), await turn();
      const sentinel = new WeakRef(cycle());
      do {
        await turn();
        for (let i = 0; i < 10000; i++) cycle();
      } while (sentinel.deref());
    }
    console.log(watched.deref() ? 'kept' : 'collected', lasting.aborted);
  })()`;

for (const [mode, cases] of Object.entries(CASES)) {
  for (const [name, body] of Object.entries(cases)) {
    test(`${mode}: ${name} is collected`, async () => {
      const run = await phased(['run', '--mode', mode, '-e', program(body)]);
      assert.deepEqual([run.stdout, run.stderr], ['collected false\n', '']);
    });
  }
}

test('the test of collection can fail', async () => {
  assert.equal((await phased(['-e', program('return (globalThis.it = {})')])).stdout, 'kept false\n');
});

test('a WeakMap keeps the values of living keys through collections', async () => {
  const body = `
    const before = new WeakMap(), key = {}, after = new WeakMap(), it = {};
    lasting.map = before.set(lasting, { key, after: after.set(key, new WeakMap().set(before, { it })) });
    return it`;
  assert.equal((await phased(['-e', program(body)])).stdout, 'kept false\n');
});

const LARGE = {
  'a file': "require('fs').readFileSync('large')",
  'a SharedArrayBuffer': 'new SharedArrayBuffer(4e6)',
  'a transferred buffer': '((it) => structuredClone(it, { transfer: [it] }))(new ArrayBuffer(4e6))',
};
for (const [name, make] of Object.entries(LARGE)) {
  test(`cycles that hold ${name} are collected by its size`, async (t) => {
    const script = `
      const cycle = (it) => (it.self = it);
      const watched = [];
      (function step() {
        if (watched.push(new WeakRef(cycle({ bytes: ${make} }))) < 30) setImmediate(step);
        else console.log(watched.filter((each) => each.deref()).length);
      })()`;
    const run = await phased(['-e', script], { cwd: folderWith(t, { large: 'x'.repeat(4e6) }) });
    assert.match(run.stdout, /^[0-4]\n$/, run.stderr);
  });
}

// Each would lose 100 MB or more.
const REPEATED = {
  'a long slice as a key': '({})[String(i).padEnd(1e5).slice(0, 2000)]',
  'a power that is too large': 'try { (1n << 1000000n) ** 2n } catch {}',
};
for (const [name, statement] of Object.entries(REPEATED)) {
  test(`${name} leaves no memory behind`, async () => {
    const script = `for (let i = 0; i < 1000; i++) ${statement}; console.log(process.memoryUsage().heapUsed)`;
    const run = await phased(['-e', script]);
    assert.ok(Number(run.stdout) > 0 && Number(run.stdout) < 20e6, run.stdout + run.stderr);
  });
}

// Each holds memory of a library's, which must bring the next collection nearer.
const HIDDEN = {
  "a codec's output": ["require('zlib').gunzipSync(globalThis.packed ??= require('zlib').gzipSync(Buffer.alloc(4e6)))", 50],
  'a resolver': ["[new (require('dns').Resolver)()].filter((it) => it.getServers())", 300],
};
for (const [name, [value, count]] of Object.entries(HIDDEN)) {
  test(`${name} does not pile up in cycles`, async () => {
    const script = `(async () => {
      const seen = [];
      for (let i = 0; i < ${count}; i++) {
        const cycle = { value: ${value} };
        seen.push(new WeakRef((cycle.self = cycle)));
        await new Promise(setImmediate);
      }
      console.log(seen.filter((each) => each.deref()).length);
    })()`;
    const run = await phased(['-e', script]);
    assert.ok(parseInt(run.stdout) < count / 3, run.stdout + run.stderr);
  });
}
