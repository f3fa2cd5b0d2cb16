// Scratch files and the network rules.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { getPriority } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { folderWith, phased } from '../support.mjs';
import { assertOutcomes, explore, exploreScript } from './support.mjs';

const FILE_CALLS = fileURLToPath(new URL('file-calls.cjs', import.meta.url));
const SEEDS = Number(process.env.SEEDS ?? 12);

function tree(t) {
  const folder = folderWith(t, { a: 'alpha', 'b/a': 'beta', 'b/b/a': 'gamma', 'c/c': 'delta' });
  symlinkSync('b', path.join(folder, 'd'));
  symlinkSync('b/a', path.join(folder, 'b/d'));
  return folder;
}

const snapshot = (folder) =>
  readdirSync(folder).map((name) => {
    const file = path.join(folder, name);
    const status = lstatSync(file);
    const content = status.isDirectory() ? snapshot(file) : status.isFile() && readFileSync(file, 'utf8');
    return [name, status.mode, status.mtimeMs, status.ctimeMs, content];
  });

test('random file calls give what they give in a plain run, and change nothing', async (t) => {
  const cwd = tree(t);
  const before = snapshot(cwd);
  for (let seed = 1; seed <= SEEDS; seed++) {
    const plain = await phased(['run', FILE_CALLS, '--', String(seed)], { cwd: tree(t) });
    assert.equal(plain.status, 0, plain.stderr);
    const { outcomes } = await explore([FILE_CALLS, '--', String(seed)], { cwd });
    const at = plain.lines.findIndex((line, index) => line !== outcomes[0].stdout[index]);
    assert.equal(
      outcomes[0].stdout[at],
      plain.lines[at],
      `seed ${seed}, line ${at}: ${outcomes[0].stdout[at]}, not ${plain.lines[at]}`,
    );
  }
  assert.deepEqual(snapshot(cwd), before);
});

test('every schedule starts from the same files, and their times follow its clock', async (t) => {
  const source = `fs.appendFileSync('count', '+'); for (const n of [1, 2, 3]) fs.stat('.', () => {});
    fs.mkdirSync('new');
    setTimeout(() => {
      fs.writeFileSync('new/file', '');
      const [count, file, folder] = ['count', 'new/file', 'new'].map((name) => fs.statSync(name));
      const near = (time, wanted) => Math.abs(time - wanted) < 100;
      log(fs.readFileSync('count', 'utf8'), near(count.mtimeMs, Date.now() - 5000));
      log([file.mtimeMs, file.ctimeMs, file.atimeMs, file.birthtimeMs, folder.mtimeMs].every((time) => near(time, Date.now())));
    }, 5000);`;
  assertOutcomes(await exploreScript(t, source, [], { count: '1' }), ['1+ true true']);
});

test('a script may enter a folder that it has made, and load a module that it has written', async (t) => {
  const source = `fs.mkdirSync('new'); process.chdir('new'); fs.writeFileSync('m.js', 'module.exports = 7');
    log(require('./new/m.js'), process.cwd() === __dirname + '/new', fs.readdirSync('..').join());`;
  assertOutcomes(await exploreScript(t, source), ['7 true main.js,new']);
});

async function serve(t) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    response.end(`real ${request.url}`);
  });
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { requests, port, url: `http://127.0.0.1:${port}` };
}

test("the script's ports are its own, even where one is taken", async (t) => {
  const { port, requests } = await serve(t);
  const source = `const reply = 'HTTP/1.1 200 OK\\r\\nContent-Length: 3\\r\\nConnection: close\\r\\n\\r\\nown';
    const server = net.createServer((socket) => socket.once('data', () => socket.end(reply))).listen(${port}, async () => {
      log(await (await fetch('http://localhost:${port}/', { method: 'POST', body: 'x' })).text());
      server.close();
    });`;
  assertOutcomes(await exploreScript(t, source), ['own']);
  assert.deepEqual(requests, []);
});

const twoRequests = (url, init = '{}') =>
  `for (const name of ['a', 'b']) fetch('${url}/' + name, ${init}).then((response) => response.text()).then(log);`;

test('a GET is fetched once for all schedules', async (t) => {
  const { url, requests } = await serve(t);
  assertOutcomes(await exploreScript(t, twoRequests(url)), ['real /a real /b', 'real /b real /a']);
  assert.deepEqual(requests, ['GET /a', 'GET /b']);
});

test('a POST or a foreign socket stops the command, unless --live lets it out', async (t) => {
  const { url, port, requests } = await serve(t);
  const posts = twoRequests(url, "{ method: 'POST' }");
  for (const source of [posts, `require('net').connect(${port}, '127.0.0.1')`]) {
    const run = await phased(['explore', '-e', `const { log } = console; ${source}`]);
    assert.equal(run.status, 2);
    assert.match(run.stderr, source === posts ? /--mock[^]*--live/ : /Let it do so with --live/);
  }
  assert.deepEqual(requests, []);
  const { texts, complete } = await exploreScript(t, posts, ['--live']);
  assert.deepEqual([texts, complete], [['real /a real /b', 'real /b real /a'], false]);
  assert.ok(requests.length > 2);
});

test('--mock answers requests, in the search and in a replay', async (t) => {
  const { url, requests } = await serve(t);
  const cwd = folderWith(t, {
    'mock.mjs': 'export default async (request) => new Response(request.url.at(-1) + (await request.text()));',
    'main.js': `const { log } = console; ${twoRequests(url, "{ method: 'PUT', body: '!' }")}`,
  });
  const report = await explore(['--mock', 'mock.mjs', 'main.js'], { cwd });
  assertOutcomes(report, ['a! b!', 'b! a!']);
  const { schedule, stdout } = report.outcomes[1];
  assert.deepEqual(
    (await phased(['run', '--schedule', schedule, '--mock', 'mock.mjs', 'main.js'], { cwd })).lines,
    stdout,
  );
  const page = `fetch('${url}/c').then((response) => response.text()).then(console.log)`;
  assertOutcomes(await explore(['--mode', 'browser', '--mock', 'mock.mjs', '-e', page], { cwd }), ['c']);
  assert.deepEqual(requests, []);
});

test('a run may change its own priority, and no other', async (t) => {
  const other = spawn('cat');
  t.after(() => other.stdin.end());
  const before = getPriority(other.pid);
  const source = `const os = require('os'); os.setPriority(process.pid, 19); log(os.getPriority(process.pid));
    try { os.setPriority(${other.pid}, 19); } catch (error) { log(error.code); }`;
  assertOutcomes(await exploreScript(t, source), ['19 EPERM']);
  assert.equal(getPriority(other.pid), before);
});
