// No call that a script can make, however wrong, may abort the process. See caller.js.
// MISUSE_SEED and MISUSE_ROUNDS give other and longer runs.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folderWith, phased, root } from '../support.mjs';

const seed = Number(process.env.MISUSE_SEED ?? 1);
const rounds = Number(process.env.MISUSE_ROUNDS ?? 24);
const caller = readFileSync(new URL('caller.js', import.meta.url), 'utf8');
// These have nothing to call, or only what would use the network.
const LEFT_OUT = /^(dns|constants\.js|_http_client\.js)/;
const modules = readdirSync(path.join(root, 'js/node/lib'), { recursive: true })
  .filter((file) => file.endsWith('.js') && !LEFT_OUT.test(file))
  .map((file) => file.slice(0, -3));
const PAGE = `<!doctype html><title>Page</title><form><input><select><option></select><textarea></textarea>
  <button></button></form><a>link</a><template><p></template><svg></svg><script src="caller.js"></script>`;

// A worker's runtime is freed when it ends, which aborts if any call has leaked a value.
const WORKER = `new (require('worker_threads').Worker)(__dirname + '/caller.js');`;

const runs = [
  ['globalThis', 'browser', 'page.html'],
  ['timers', 'node10', 'caller.js'],
  ...['globalThis', 'process', 'console'].map((target) => [target, 'node', 'caller.js']),
  ...['globalThis', ...modules].map((target) => [target, 'node', 'worker.js']),
];
for (const [target, mode, program] of runs) {
  test(`wrong calls leave the process standing: ${target}, from ${program} in mode ${mode}`, async (t) => {
    const folder = folderWith(t, {
      // In a function, or a page would find the caller's own functions among its globals.
      'caller.js': `((plan) => { ${caller} })(${JSON.stringify({ target, seed, rounds })})`,
      'page.html': PAGE,
      'worker.js': WORKER,
      'scratch/file': '',
    });
    const run = await phased(['run', '--mode', mode, path.join(folder, program)], {
      cwd: path.join(folder, 'scratch'),
    });
    const report = `ended with ${run.signal ?? run.status} after\n${run.stdout.slice(-300)}\n${run.stderr.slice(-600)}`;
    assert.equal(run.signal, null, report);
    assert.match(run.stdout, /called [1-9]\d*$/m, report);
  });
}
