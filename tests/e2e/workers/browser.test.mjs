// What a page's workers do to its run, and workers from a server.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { folderWith, phased } from '../support.mjs';

const runPage = (t, page, worker) =>
  phased(['run', '--mode', 'browser', 'page.js'], {
    cwd: folderWith(t, { 'page.js': page, 'worker.js': worker }),
    env: { http_proxy: '' },
  });

for (const [name, worker, message] of [
  ['an exception', '\nnull.x', /Uncaught TypeError.*\n.*worker\.js:2/],
  ['a rejection', 'Promise.reject(new Error("no"))', /Uncaught \(in promise\) Error: no/],
  ['a syntax error', '(', /Uncaught SyntaxError/],
  ['a missing script', 'new Worker("absent.js")', /Failed to load file:.*absent\.js/],
]) {
  test(`${name} in a worker is printed, and fails the page`, async (t) => {
    const run = await runPage(t, 'new Worker("worker.js")', worker);
    assert.match(run.stderr, message);
    assert.equal(run.status, 1);
  });
}

test("a worker's console is the page's, and a cancelled error is no failure", async (t) => {
  const page = 'new Worker("worker.js").onerror = (event) => event.preventDefault(); console.log("page")';
  const run = await runPage(t, page, 'setTimeout(() => console.log("worker"), 5); onmessage = () => {}; throw 1');
  assert.deepEqual([run.status, run.lines, run.stderr], [0, ['page', 'worker'], '']);
});

test('workers, their imports and their requests come from a server', async (t) => {
  const files = {
    '/a/classic.js':
      'importScripts("part.js"); fetch("data").then(async (reply) => postMessage(part + (await reply.text())))',
    '/a/part.js': 'var part = "classic "',
    '/a/module.js': 'import text from "../export.js"; postMessage(text)',
    '/export.js': 'export default "module"',
    '/a/data': 'data',
  };
  const server = createServer((request, response) => response.end(files[request.url])).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const page = `for (const type of ['classic', 'module'])
    new Worker('http://127.0.0.1:${server.address().port}/a/' + type + '.js', { type }).onmessage = (event) => console.log(event.data)`;
  const run = await runPage(t, page, '');
  assert.deepEqual([run.status, run.lines.sort()], [0, ['classic data', 'module']], run.stderr);
});
