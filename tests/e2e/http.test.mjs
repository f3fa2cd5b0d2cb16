// node:http beside other programs, and under the tools. tests/scripts/http/ has what it does by itself.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { test } from 'node:test';
import { assertOutcomes, exploreScript } from './explore/support.mjs';
import { binary, execute, folderWith, needing, phased, sanitized } from './support.mjs';

const SERVER = `
  const server = require('http').createServer(async (req, res) => {
    if (req.url === '/size') return res.end(String(process.memoryUsage.rss()));
    if (req.url !== '/echo') return res.end('ok');
    res.setHeader('X-Method', req.method);
    req.pipe(res);
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

async function startServer(t) {
  const child = spawn(binary, ['run', '-e', SERVER], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill());
  return Number((await once(child.stdout, 'data'))[0]);
}

test('curl uploads in chunks after 100 Continue, and reuses its connection', await needing('curl'), async (t) => {
  const url = `http://127.0.0.1:${await startServer(t)}`;
  const input = 'abcdefghij'.repeat(100_000);
  const each = ['-sS', '--noproxy', '*', '-w', ' %{num_connects}\n'];
  const upload = [...each, '-H', 'Expect: 100-continue', '-T', '-', `${url}/echo`];
  const run = await execute('curl', [...upload, '--next', ...each, url], { input });
  assert.deepEqual(run.lines, [`${input} 1`, 'ok 0'], run.stderr);
});

test('a server does not grow with requests, whole or broken', { skip: sanitized }, async (t) => {
  const port = await startServer(t);
  const whole = 'GET / HTTP/1.1\r\nHost: a\r\n\r\nPUT /echo HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\nx'.repeat(
    25,
  );
  const endings = ['', 'GET / HT', 'nonsense\r\n', 'PUT /echo HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nx'];
  async function sizeAfter(connections) {
    for (let i = 0; i < connections; i++) {
      const socket = net.connect(port, '127.0.0.1').on('error', () => {});
      socket.write(whole);
      socket.once('data', () => (i % 5 ? socket.end(endings[i % endings.length]) : socket.resetAndDestroy()));
      await new Promise((resolve) => socket.on('close', resolve));
    }
    return Number(await (await fetch(`http://127.0.0.1:${port}/size`)).text());
  }
  const warm = await sizeAfter(100);
  const growth = (await sizeAfter(400)) - warm;
  assert.ok(growth < 2 << 20, `it grew by ${growth} bytes`);
});

test('explore finds a race between two requests to the server of the script', async (t) => {
  const source = `
    const http = require('http');
    let count = 0;
    const server = http.createServer((req, res) => {
      const before = count;
      setImmediate(() => res.end(String((count = before + 1))));
    });
    const get = () => new Promise((resolve) => http.get({ ...server.address(), host: '127.0.0.1' }, resolve));
    server.listen(0, () => Promise.all([get(), get()]).then(() => (log(count), process.exit())));`;
  assertOutcomes(await exploreScript(t, source), ['1', '2']);
});

test('a request to another host is mocked, and is refused without a mock', async (t) => {
  const source = (scheme) => `
    require('${scheme}')
      .request('${scheme}://shop.invalid/a?b', { method: 'POST', headers: { 'X-A': 'c' } }, (res) =>
        res.on('data', (chunk) => console.log(res.statusCode, String(chunk))))
      .end('d');`;
  const mock = `export default async (request) =>
    new Response([request.url, request.headers.get('x-a'), await request.text()].join(), { status: 201 });`;
  for (const scheme of ['http', 'https']) {
    const report = await exploreScript(t, source(scheme), ['--mock', 'mock.mjs'], { 'mock.mjs': mock });
    assertOutcomes(report, [`201 ${scheme}://shop.invalid/a?b,c,d`]);
  }
  const run = await phased(['explore', 'main.js'], { cwd: folderWith(t, { 'main.js': source('http') }) });
  assert.match(run.stderr, /sends a POST request to http:\/\/shop\.invalid\/a\./);
});

test('a trace names each exchange at both ends, without its query', async (t) => {
  const source = `
    const http = require('http');
    const server = http.createServer((req, res) => (req.method === 'PUT' ? res.destroy() : res.writeHead(201).end()));
    server.listen(0, '127.0.0.1', () => {
      const place = { host: '127.0.0.1', port: server.address().port, agent: false };
      http.get({ ...place, path: '/a?next=http://me:secret@b/' }, (res) => res.resume()).on('close', () =>
        http.request({ ...place, method: 'PUT' }).on('error', () => server.close()).end());
    });`;
  const run = await phased(['run', '--trace', '-', 'main.js'], { cwd: folderWith(t, { 'main.js': source }) });
  const notes = (run.stdout + run.stderr).match(/(requests |serves |request ended).*/g);
  assert.deepEqual(
    notes.map((note) => note.replace(/:\d+/, '')),
    [
      ...['requests GET http://127.0.0.1/a', 'serves GET /a', 'request ended: status 201', 'request ended: status 201'],
      ...[
        'requests PUT http://127.0.0.1/',
        'serves PUT /',
        'request ended: closed early',
        'request ended: closed early',
      ],
    ],
  );
});

test('an agent can tell from the stack which module made the request', async () => {
  const source = `
    const agent = { addRequest() {}, get protocol() { return new Error().stack.includes('node:https:') ? 'https:' : 'http:'; } };
    for (const name of ['http', 'https']) console.log(require(name).get({ host: '127.0.0.1', agent }).protocol);`;
  assert.equal((await phased(['run', '-e', source])).stdout, 'http:\nhttps:\n');
});

test('--max-http-header-size moves the default limit', async () => {
  const source = `
    const http = require('http');
    const server = http.createServer((req, res) => res.end()).listen(0, '127.0.0.1', () =>
      http.get({ host: '127.0.0.1', port: server.address().port, agent: false, headers: { a: 'a'.repeat(20000) } }, (res) => {
        console.log(http.maxHeaderSize, res.resume().statusCode);
        server.close();
      }));`;
  const run = (flags, NODE_OPTIONS = '') => phased([...flags, '-e', source], { env: { NODE_OPTIONS } });
  assert.equal((await run(['run'])).stdout, '16384 431\n');
  assert.equal((await run(['run'], '--max-http-header-size=30000')).stdout, '30000 200\n');
  assert.equal((await run(['--max-http-header-size', '40000'], '--max-http-header-size=1')).stdout, '40000 200\n');
  assert.match((await run(['--max-http-header-size=8k'])).stderr, /must be a number of bytes/);
});
