// Under a memory cap, input past a limit of docs/limits.md is refused with a message that names the limit.
// Those on a config's size, nesting and expansion are in daemon/check.test.mjs, and those on the
// log's backlog and on a control request are in daemon/log.test.mjs.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { awaiting, never, request, serve, serveAt, site, together } from './daemon/support.mjs';
import { listen } from './fetch/server.mjs';
import { binary, execute, folderWith, sanitized } from './support.mjs';

const MIB = 2 ** 20;

/** On what is allocated: a cap on addresses would count libraries too. */
const cap = (mebibytes = 256) => ['prlimit', `--data=${sanitized ? 'unlimited' : mebibytes * MIB}`];

function capped(args, { cwd, mebibytes } = {}) {
  const [program, limit] = cap(mebibytes);
  return execute(program, [limit, binary, ...args], { cwd, env: cwd && { XDG_STATE_HOME: cwd } });
}

async function refuses(run, status, message) {
  const { stderr, ...end } = await run;
  assert.match(stderr, message);
  assert.equal(end.status, status);
}

/** A folder with a file of this size, which takes no room. */
function folderWithHole(t, name, size, files) {
  const cwd = folderWith(t, { [name]: '', ...files });
  truncateSync(path.join(cwd, name), size);
  return cwd;
}

describe('limits on a config', together, () => {
  const job = { command: 'date' };
  const excesses = {
    "a job's name": [{ jobs: { ['x'.repeat(129)]: job } }, /128 bytes/],
    'a duration': [{ jobs: { a: { ...job, every: '36600d' } } }, /100 years/],
    concurrency: [{ concurrency: 100001, jobs: {} }, /to 100000/],
    retries: [{ jobs: { a: { http: { url: 'http://127.0.0.1/', retries: 101 } } } }, /to 100\b/],
    max_body: [{ listen: 9464, jobs: { a: { ...job, webhook: { token: 'a long token', max_body: '33M' } } } }, /32M/],
  };
  for (const [title, [config, message]] of Object.entries(excesses)) {
    it(title, (t) => {
      const cwd = folderWith(t, { 'jobs.json': JSON.stringify(config) });
      return refuses(capped(['check', 'jobs.json'], { cwd }), 2, message);
    });
  }

  it('an env_file', (t) => {
    const cwd = folderWithHole(t, 'vars', 4096 * MIB, { 'jobs.yaml': '{env_file: vars, jobs: {}}' });
    return refuses(capped(['check', 'jobs.yaml'], { cwd }), 2, /limit of 16 MiB/);
  });
});

describe('limits of the daemon', together, () => {
  const token = 'a long token';
  const start = (t, job) => serve(t, { listen: '127.0.0.1:0', jobs: { a: job } }, { before: cap() });
  const hook = { webhook: { token }, command: awaiting('never') };

  it("a webhook's body and headers", async (t) => {
    const service = await start(t, hook);
    const { status, text } = await service.post('a', token, Buffer.alloc(MIB + 1));
    assert.deepEqual([status, text], [413, 'the body is over the limit of 1048576 bytes (max_body)\n']);
    const headers = { long: 'x'.repeat(32 << 10) };
    assert.equal((await request(`${service.url}/healthz`, { headers })).status, 431);
  });

  it('waiting runs', async (t) => {
    const service = await start(t, hook);
    await service.post('a', token);
    await service.job('a', (job) => job.running);
    const answers = await Promise.all(Array.from({ length: 257 }, () => service.post('a', token)));
    const refusals = answers.filter(({ status }) => status !== 202).map(({ status, text }) => [status, text]);
    assert.deepEqual(refusals, [[503, "the job's queue is at its limit of 256 runs or 32 MiB\n"]]);
    await refuses(service.ctl('run', 'a'), 1, /limit of 256 runs/);
  });

  it('waiting scheduled runs', async (t) => {
    const service = await start(t, { every: '1ms', overlap: 'queue', command: awaiting('never') });
    await service.logged(/skipped a run: the job's queue is at its limit of 256 runs/);
    assert.equal((await service.job('a')).queued, 256);
  });

  it('waiting bodies', async (t) => {
    const service = await start(t, { ...hook, webhook: { token, max_body: '17M' } });
    await service.post('a', token);
    await service.job('a', (job) => job.running);
    const body = Buffer.alloc(17 * MIB, 'x');
    assert.equal((await service.post('a', token, body)).status, 202);
    const { status, text } = await service.post('a', token, body);
    assert.deepEqual([status, /limit of .*32 MiB/.test(text)], [503, true]);
  });

  it('waiting alerts', async (t) => {
    let count = 0;
    const { url } = await site(t, (_, response) => response.writeHead(count++ % 2 ? 200 : 500).end());
    const a = { every: '1ms', overlap: 'queue', http: url, on_failure: 'alert', on_recovery: 'alert' };
    const service = await serve(t, { jobs: { a, alert: { command: awaiting('never') } } }, { before: cap() });
    await service.logged(/a: its alert waits, since the queue of alert is at its limit of 260 alerts/);
    assert.equal((await service.job('alert')).queued, 260);
  });

  it('connections to the listener', async (t) => {
    const service = await start(t, hook);
    const { hostname, port } = new URL(service.url);
    const idle = Array.from({ length: 512 }, () => net.connect(port, hostname).on('error', () => {}));
    t.after(() => idle.forEach((socket) => socket.destroy()));
    await service.logged(/the listener is at its limit of 512 connections/);
    let answered = false;
    const waiting = request(`${service.url}/healthz`).finally(() => (answered = true));
    await service.status();
    assert.equal(answered, false);
    idle[0].destroy();
    assert.equal((await waiting).status, 200);
  });

  it('the time for a request to come', async (t) => {
    const service = await serveAt(t, '2027-06-01T12:00Z', { listen: '127.0.0.1:0', jobs: { a: hook } });
    const { hostname, port } = new URL(service.url);
    /** Sends one request, and then never finishes the next, nor falls silent. */
    async function drip(start) {
      const socket = net.connect(port, hostname).on('error', () => {});
      socket.write(`GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n${start}`);
      await once(socket, 'data');
      const timer = setInterval(() => socket.write('x'), 500);
      t.after(() => socket.destroy());
      return socket.resume().on('close', () => clearInterval(timer));
    }
    async function pass(seconds, socket) {
      const closed = new Promise((resolve) => socket.on('close', resolve));
      await service.status();
      service.jump(0, seconds * 1000, seconds * 1000);
      await closed;
    }
    const head = await drip('GET /healthz HTTP/1.1\r\nSlow: ');
    const body = await drip(
      'POST /hooks/a HTTP/1.1\r\nHost: a\r\nX-Gitea-Signature: 0\r\nContent-Length: 9999\r\n\r\n',
    );
    await pass(61, head);
    assert.equal((await request(`${service.url}/healthz`)).status, 200);
    assert.equal(body.destroyed, false);
    await pass(240, body);
  });

  it('output behind a stalled `ctl run`', async (t) => {
    const a = { cron: never, command: `yes ${'x'.repeat(999)} | head -n 8000` };
    const service = await serve(t, { state: '.', log: { file: '/dev/null' }, jobs: { a } }, { before: cap() });
    const client = net.connect(service.path('control.sock')).pause();
    client.write('{"command": "run", "job": "a"}\n');
    await service.job('a', (job) => job.runs);
    let answer = '';
    await once(client.on('data', (bytes) => (answer += bytes)).resume(), 'close');
    const [, left] = /(\d+) lines were left out, past the limit of 4 MiB.*\n=0\n$/.exec(answer.slice(-200));
    assert.equal(answer.match(/^1x{999}$/gm).length + Number(left), 8000);
  });

  it('job.state', async (t) => {
    const service = await start(t, { every: '1h', script: `job.state.text = 'x'.repeat(${4 * MIB})` });
    await service.logged(/job.state is over the limit of 4 MiB/);
  });

  it('a line of output', async (t) => {
    const service = await start(t, { every: '1h', command: `head -c ${128 * 1024 + 1} /dev/zero | tr '\\0' x` });
    await service.logged(/finished/);
    assert.deepEqual(
      service.matches(/\[a\] (x+)/).map(([, text]) => text.length),
      [65536, 65536, 1],
    );
  });
});

describe('limits on a crontab', together, () => {
  const entry = '* * * * * date\n';
  const variables = Array.from({ length: 999 }, (_, i) => `V${i}=${'x'.repeat(1000)}\n`).join('');
  const excesses = {
    lines: ['\n'.repeat(100_001), 2, /limit of 100000 lines/],
    'a line': [`A=${'x'.repeat(65536)}\n`, 1, /limit of 64 KiB/],
    variables: [`${variables}LAST=1\n`, 1, /limit of 1000 variables/],
    MAILTO: [`MAILTO=${'a,'.repeat(513)}\n`, 1, /limit of 1 KiB/],
    'the config that it makes': [entry + variables + entry.repeat(90_000), 2, /limit of 16 MiB by line 1017/],
  };
  for (const [title, [crontab, status, message]] of Object.entries(excesses)) {
    it(title, (t) =>
      refuses(capped(['import', 'crontab', 'crontab'], { cwd: folderWith(t, { crontab }) }), status, message),
    );
  }
});

describe('limits on TypeScript', together, () => {
  const run = (t, files) => capped(['run', 'a.ts'], { cwd: folderWith(t, { 'a.ts': '', ...files }) });

  it('a file', (t) => refuses(capped(['run', 'a.ts'], { cwd: folderWithHole(t, 'a.ts', 64 * MIB + 1) }), 1, /64 MiB/));

  it('a tsconfig.json', (t) => refuses(run(t, { 'tsconfig.json': ' '.repeat(MIB + 1) }), 1, /limit of 1 MiB/));

  for (const opening of ['/* ', '"\\'])
    it(`a tsconfig.json that is full of ${opening}`, (t) =>
      refuses(run(t, { 'tsconfig.json': opening.repeat(340_000) }), 1, /Invalid config/));

  it('the configs that one extends', (t) => {
    const twice = (next) => JSON.stringify({ extends: [`./${next}`, `./${next}`] });
    const bases = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`${i}.json`, twice(i + 1)]));
    return refuses(run(t, { 'tsconfig.json': twice(0), ...bases, '40.json': '{}' }), 1, /limit of 100 configs/);
  });
});

describe('limits on scripts', together, () => {
  it('readFile', (t) => {
    const cwd = folderWithHole(t, 'file', 2048 * MIB);
    return refuses(capped(['run', '-e', 'require("fs").readFileSync("file")'], { cwd }), 1, /2 GiB/);
  });

  it('a Buffer', () => refuses(capped(['run', '-e', 'Buffer.alloc(2 ** 31)']), 1, /RangeError.*2 GiB/));

  it('the output of zlib', () => {
    const source = `const zlib = require('zlib'), member = zlib.gzipSync(Buffer.alloc(1e7));
      zlib.gunzipSync(Buffer.alloc(member.length * 1000, member), { maxOutputLength: 2e7 })`;
    return refuses(capped(['run', '-e', source]), 1, /larger than 20000000 bytes/);
  });

  it("a Zstandard frame's window", () => {
    const source = `require('zlib').zstdDecompressSync(Buffer.from('28b52ffd0089010000', 'hex'))`;
    return refuses(capped(['run', '-e', source]), 1, /requires too much memory/);
  });

  // The cap counts each thread's whole stack, though little of it is touched.
  it('workers', () => {
    const source = `for (;;) new (require('worker_threads').Worker)('', { eval: true })`;
    return refuses(capped(['run', '-e', source], { mebibytes: 28 << 10 }), 1, /1024 workers/);
  });
});

describe('limits on pages', together, () => {
  for (const size of [32 * MIB + 1, 4096 * MIB]) {
    it(`a page of ${size} bytes`, (t) =>
      refuses(capped(['run', 'a.html'], { cwd: folderWithHole(t, 'a.html', size) }), 2, /longer than 32 MiB/));
  }

  it('the memory to parse it', (t) => {
    // Each paragraph opens again all the tags that the first left open.
    const open = Array.from({ length: 1000 }, (_, i) => `<b title="${i}${'x'.repeat(1000)}">`).join('');
    const cwd = folderWith(t, { 'a.html': `<p>${open}${'<p>x'.repeat(2000)}` });
    return refuses(capped(['run', 'a.html'], { cwd, mebibytes: 1200 }), 2, /more than 1 GiB to parse/);
  });

  it('exactly at the limits on open tags and attributes', async () => {
    const source = `const attributes = (count) => '<p ' + Array.from({ length: count }, (_, i) => 'a' + i).join(' ') + '>';
      for (const markup of ['<div>'.repeat(10000), '<div>'.repeat(10001), attributes(2000), attributes(2001), attributes(1e6)]) {
        try {
          document.body.innerHTML = markup;
          console.log('parsed');
        } catch (error) {
          console.log(/limit of (.*)/.exec(error.message)[1]);
        }
      }`;
    const { lines } = await capped(['run', '--mode', 'browser', '-e', source]);
    assert.deepEqual(lines, ['parsed', '10,000 open tags', 'parsed', '2,000 attributes', '2,000 attributes']);
  });

  it('a selector', () => {
    const source = 'document.querySelector("a ".repeat(400)); document.querySelector("a ".repeat(5000))';
    return refuses(capped(['run', '--mode', 'browser', '-e', source]), 1, /RangeError: .*limit of 1000 levels/);
  });

  it('a nested selector', () => {
    const source = 'document.querySelector(":not(".repeat(50000))';
    return refuses(capped(['run', '--mode', 'browser', '-e', source]), 1, /RangeError: .*limit of 1000 levels/);
  });

  it('open tags, however much is before or after them', (t) => {
    const cwd = folderWith(t, { 'a.html': 'text '.repeat(MIB) + '<div>'.repeat(4 * MIB) });
    return refuses(capped(['run', 'a.html'], { cwd }), 2, /nested too deeply.*open tags/);
  });

  it('open tags in innerHTML', () => {
    const source = 'document.body.innerHTML = "<div>".repeat(500000)';
    return refuses(capped(['run', '--mode', 'browser', '-e', source]), 1, /RangeError: .*nested too deeply/);
  });
});

describe('limits on HTTP', together, () => {
  const huge = encodeURIComponent('HTTP/1.1 200 OK\r\nContent-Length: 2000000000\r\n\r\nabc');
  const excesses = {
    'a body read whole': [`raw?text=${huge}`, /1 GiB/],
    redirects: ['loop?left=21', /redirect count exceeded/],
  };
  for (const [title, [route, message]] of Object.entries(excesses)) {
    it(title, async (t) =>
      refuses(capped(['run', '-e', `await (await fetch('${await listen(t)}/${route}')).text()`]), 1, message),
    );
  }

  it('codings that decode to nothing', async (t) => {
    const packed = (bytes, count) => gzipSync(Buffer.alloc(bytes.length * count, bytes));
    const terabyte = packed(packed(packed(gzipSync(''), 50_000), 1000), 1000);
    const { url } = await site(t, (_, response) =>
      response.setHeader('content-encoding', 'gzip, gzip, gzip, gzip').end(terabyte),
    );
    await refuses(capped(['run', '-e', `await (await fetch('${url}')).text()`]), 1, /4 MiB that decodes to nothing/);
    const cwd = folderWith(t, { 'jobs.yaml': `jobs: {a: {every: 1h, http: {url: '${url}', contains: x}}}` });
    await refuses(capped(['run', 'jobs.yaml'], { cwd }), 1, /4 MiB that decodes to nothing/);
  });

  it('pongs that wait, of which the latest is kept', async (t) => {
    const pings = Array.from({ length: 5000 }, (_, i) => Buffer.from([0x89, 2, i >> 8, i & 255]));
    const answered = [];
    const server = http.createServer().on('upgrade', async ({ headers }, socket) => {
      const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
      const proof = createHash('sha1').update(key).digest('base64');
      const head = `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Accept: ${proof}\r\n\r\n`;
      socket.write(Buffer.concat([Buffer.from(head), ...pings]));
      while (answered.at(-1) !== pings.length - 1) {
        const pong = socket.read(8);
        if (pong) answered.push(pong.readUInt16BE(2) ^ pong.readUInt16BE(6));
        else await once(socket, 'readable');
      }
      socket.destroy();
    });
    await capped(['run', '-e', `new WebSocket('${await listen(t, server)}')`]);
    assert.deepEqual(answered.slice(0, 999), [...Array(999).keys()]);
    assert.deepEqual([answered.length < 3000, answered.at(-1)], [true, 4999]);
  });

  it('response headers', async (t) => {
    const { url } = await site(t, (_, response) => response.setHeader('long', Array(20).fill('x'.repeat(8000))).end());
    await refuses(capped(['run', '-e', `await fetch('${url}')`]), 1, /128 KiB/);
  });
});
