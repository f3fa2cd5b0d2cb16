import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { describe, it } from 'node:test';
import { binary } from '../support.mjs';
import { awaiting, eventually, never, request, serve, serveAt, Service, site, together } from './support.mjs';

const DAY = 86_400_000;
const FILE = 'state/history.db';
const byHand = (command, more) => ({ cron: never, command, ...more });

async function runsOf(service, ...args) {
  const { status, stdout, stderr } = await service.ctl('history', '--json', ...args);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout).runs;
}

function follow(t, service, ...args) {
  const child = spawn(binary, ['ctl', service.config, 'logs', '-f', ...args]);
  t.after(() => child.kill());
  const seen = { stdout: '', stderr: '', ended: once(child, 'close') };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (seen[name] += text));
  seen.shows = (text) =>
    eventually(
      () => seen.stdout === text,
      () => seen.stdout + seen.stderr,
    );
  return seen;
}

describe('history', together, () => {
  it('keeps each run with its cause, times, result and masked output, with or without a daemon', async (t) => {
    const jobs = {
      bad: byHand('echo "key $KEY"; sleep 0.1; echo broken >&2; exit 3', { env: { KEY: '${API_TOKEN}' } }),
      hook: { webhook: { token: 'sesame-sesame' }, command: 'echo hooked' },
    };
    const config = { state: 'state', timezone: 'Asia/Tokyo', listen: '127.0.0.1:0', jobs };
    const service = await serve(t, config, { env: { API_TOKEN: 'hunter2-hunter2' } });
    const before = Date.now();
    await service.ctl('run', 'bad');
    await service.post('hook', 'sesame-sesame');
    await service.logged('hook: finished');
    const runs = await runsOf(service);
    assert.deepEqual(
      runs.map(({ id, job, cause, ok, state, result }) => [id, job, cause, ok, state, result]),
      [
        [2, 'hook', 'webhook', true, 'ok', 'exit status 0'],
        [1, 'bad', 'manual', false, 'failed', 'exit status 3'],
      ],
    );
    assert.match(runs[1].started, /\+09:00$/);
    assert.ok(Date.parse(runs[1].started) >= before && runs[1].duration >= 0.1);
    await service.stop();

    assert.deepEqual(await runsOf(service), runs);
    assert.deepEqual(await runsOf(service, 'bad'), [runs[1]]);
    assert.deepEqual(await runsOf(service, '--limit', '1'), [runs[0]]);
    assert.match((await service.ctl('history')).stdout, /^1 +bad +manual +[-\d]+ [:\d]+ +\S+ +failed: exit status 3$/m);
    assert.equal((await service.ctl('logs', 'bad')).stdout, 'key ***\nbroken\n');
    assert.ok(!service.read(FILE).includes('hunter2'));

    await service.start();
    await service.ctl('run', 'bad');
    assert.equal((await runsOf(service))[0].id, 3);
    assert.equal((await service.ctl('logs', 'hook', '--run', '2')).stdout, 'hooked\n');
  });

  it('keeps no colours, nor a secret that they split, wherever a long line is cut', async (t) => {
    const jobs = { a: byHand('cat text', { env: { KEY: '${API_TOKEN}' } }) };
    const service = await serve(t, { state: 'state', jobs }, { env: { API_TOKEN: 'my-secret-token' } });
    const coloured = 'my-\x1b[01;31m\x1b[Ksecret\x1b(B\x1b[m-token';
    for (const length of [0, ...Array.from({ length: 12 }, (_, i) => 65_500 + 5 * i)]) {
      const start = '.'.repeat(length);
      service.write('text', `${start}${coloured} \x1b[1mand the rest of the line\n${coloured}`);
      await service.ctl('run', 'a');
      assert.equal((await service.ctl('logs', 'a')).stdout.slice(length), '*** and the rest of the line\n***');
    }
  });

  it('names what it cannot find', async (t) => {
    const service = new Service(t, { state: 'state', jobs: { backup: byHand('true') } });
    assert.deepEqual(await runsOf(service), []);
    for (const [args, status, message] of [
      [['history', 'bakup'], 2, /did you mean `backup`/],
      [['logs', 'bakup'], 2, /did you mean `backup`/],
      [['logs', 'backup'], 1, /no run of backup/],
      [['logs', 'backup', '--run', '7'], 1, /no run 7 of backup/],
      [['logs', 'backup', '--run', 'x'], 2, /--run takes a whole number/],
      [['logs', 'backup', '-f'], 1, /daemon is not running/],
      [['status', '-f'], 2, /-f are for/],
    ]) {
      const answer = await service.ctl(...args);
      assert.match(answer.stderr, message);
      assert.equal(answer.status, status);
    }
    service.configure('history:\n  keep: soon\n  size: 1M\njobs: {a: {every: 1h, command: date}}\n');
    assert.match((await service.command('check')).stderr, /jobs\.yaml:2: .*soon[^]*jobs\.yaml:3: .*size/);
  });

  it('keeps the start and the end of any output, and counts the rest', async (t) => {
    const service = await serve(t, { state: 'state', jobs: { talk: byHand('cat text') } });
    let seed = 16;
    const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
    for (const [size, width] of [[1000, 80], [131_072, 80], [140_000, 80], [700_000, 80], [500_000, 90_000]]) {
      let text = '';
      while (text.length < size) text += `${'x\0é'.repeat(random(width))}\n`;
      const bytes = Buffer.from(text).subarray(0, Buffer.from(text).lastIndexOf('x', size));
      service.write('text', bytes);
      await service.ctl('run', 'talk');
      const { stdout } = await service.ctl('logs', 'talk');
      const [head, omitted, tail] = stdout.split(/\[phased: (\d+) bytes are left out here\]\n/);
      assert.equal(!omitted, bytes.length <= 131_072);
      if (!omitted) assert.equal(stdout, bytes.toString());
      if (!omitted) continue;
      const start = bytes.toString().startsWith(head) ? head : head.slice(0, -1);
      assert.ok(bytes.toString().startsWith(start) && bytes.toString().endsWith(tail));
      assert.equal(Buffer.byteLength(start + tail) + Number(omitted), bytes.length);
      for (const part of [start, tail]) assert.ok(Math.abs(Buffer.byteLength(part) - 49_152) <= 16_384);
    }
  });

  it("sums a check's successes, and keeps each failure", async (t) => {
    const server = await site(t, (_, response) => {
      response.statusCode = server.requests.length === 6 ? 500 : 200;
      if (server.requests.length < 10) response.end();
    });
    const jobs = { api: { every: '20ms', http: server.url, timeout: '1h' } };
    const service = await serveAt(t, '2030-01-01T00:00:01Z', { state: 'state', jobs });
    await server.received(10);
    const runs = await runsOf(service, 'api');
    assert.deepEqual(
      runs.map(({ ok, count }) => `${count} ${ok}`),
      ['3 true', '1 false', '5 true'],
    );
    assert.ok(runs[2].duration > 0 && runs[2].longest >= runs[2].duration);
    assert.equal(await service.sql('SELECT runs, failures, up, down FROM periods', FILE), '9|1|8|1\n9|1|8|1');
  });

  it("counts a service's time up and down, but not its time paused", async (t) => {
    const jobs = { web: { command: `${awaiting('crash')}; exit 1`, restart: 'never' } };
    const service = await serveAt(t, '2030-01-01T00:00:01Z', { state: 'state', jobs });
    const pass = (minutes) => service.jump(minutes * 60_000, minutes * 60_000, 0);
    await service.job('web', (job) => job.running);
    pass(30);
    service.write('crash');
    await service.logged('web: failed');
    pass(10);
    await service.ctl('pause', 'web');
    pass(10);
    await runsOf(service, 'web');
    assert.equal(await service.sql('SELECT DISTINCT up / 300000, down / 300000 FROM periods', FILE), '6|2');
  });

  it("counts a heartbeat's time up and down, however many pings came, also after a restart", async (t) => {
    const jobs = { beat: { heartbeat: { token: 'sesame-sesame', within: '1h' } } };
    const service = await serveAt(t, '2030-01-01T00:00:01Z', { state: 'state', listen: '127.0.0.1:0', jobs });
    const pass = (minutes) => service.jump(minutes * 60_000, minutes * 60_000, 0);
    for (let runs = 1; runs <= 3; runs++) {
      await request(`${service.url}/ping/beat`, { method: 'POST', headers: { authorization: 'Bearer sesame-sesame' } });
      await service.job('beat', (job) => job.runs >= runs);
    }
    await service.stop();
    await service.start();
    pass(61);
    assert.equal((await service.ctl('run', 'beat')).status, 1);
    pass(30);
    await service.ctl('pause', 'beat');
    pass(20);
    await runsOf(service, 'beat');
    const sums = 'SELECT up / 600000, down / 600000 FROM periods WHERE span = 86400000';
    assert.equal(await service.sql(sums, FILE), '6|3');
  });

  it('ends the row of a command that a reload turns into a check while it runs', async (t) => {
    const server = await site(t, () => {});
    const jobs = { a: { every: '1h', command: `echo begun; ${awaiting('go')}` } };
    const service = await serve(t, { state: 'state', jobs });
    await service.logged('\\[a\\] begun');
    service.configure({ state: 'state', jobs: { a: { every: '1h', http: server.url, timeout: '1h' } } });
    await service.ctl('reload');
    service.write('go');
    await service.job('a', (job) => job.runs);
    assert.deepEqual(
      (await runsOf(service, 'a')).map(({ id, state }) => [id, state]),
      [[1, 'ok']],
    );
  });

  it('shows a run that a crash cut short once, with its output', async (t) => {
    const jobs = { slow: { every: '1h', command: 'echo begun; sleep 600' } };
    const service = await serve(t, { state: 'state', jobs });
    await service.logged('begun');
    await service.ctl('pause', 'slow');
    assert.deepEqual((await runsOf(service, 'slow'))[0].ok, null);
    await service.kill();
    for (const step of [() => {}, () => service.start()]) {
      await step();
      assert.deepEqual(
        (await runsOf(service)).map(({ ok, result }) => [ok, result]),
        [[false, 'interrupted, because the daemon crashed or was killed']],
      );
      assert.equal((await service.ctl('logs', 'slow')).stdout, 'begun\n');
    }
  });

  it('drops runs by age, and never uses an id again', async (t) => {
    const config = { state: 'state', history: { keep: '2d' }, jobs: { a: byHand('echo a') } };
    const service = await serveAt(t, '2030-01-01T00:00:00Z', config);
    for (const ids of [[1], [2, 1], [3, 2]]) {
      await service.ctl('run', 'a');
      assert.deepEqual((await runsOf(service, 'a')).map((run) => run.id), ids);
      service.jump(1.5 * DAY, 0, 0);
    }
    service.jump(3 * DAY, 0, 0);
    assert.deepEqual(await runsOf(service), []);
    assert.equal(await service.sql('SELECT id FROM outputs UNION SELECT start FROM periods', FILE), '');
    await service.stop();
    await service.start();
    await service.ctl('run', 'a');
    assert.equal((await runsOf(service))[0].id, 4);
  });

  it("stays within max_size, and spares a quiet job's last run", async (t) => {
    const jobs = { rare: byHand('echo rare'), loud: byHand('seq 15000') };
    const service = await serve(t, { state: 'state', history: { max_size: '512K' }, jobs });
    await service.ctl('run', 'rare');
    for (let i = 0; i < 12; i++) await service.ctl('run', 'loud');
    await service.stop();
    const ids = (await runsOf(service)).map((run) => run.id);
    assert.deepEqual([...ids.slice(0, 4), ids.at(-1)], [13, 12, 11, 10, 1]);
    assert.ok(statSync(service.path(FILE)).size <= 512 << 10);
  });

  it('starts afresh when its file is damaged or removed, and leaves a newer one alone', async (t) => {
    const service = await serve(t, { state: 'state', jobs: { a: byHand('true') } });
    await service.stop();
    service.write(FILE, 'not a database'.repeat(500));
    for (const suffix of ['-wal', '-shm']) rmSync(service.path(FILE + suffix));
    assert.match((await service.ctl('history')).stderr, /cannot read .*history\.db: file is not a database/);
    await service.start();
    await service.logged('history.db is damaged.*the history starts afresh');
    assert.ok(readdirSync(service.path('state')).some((name) => name.startsWith('history.db.damaged')));

    await runsOf(service);
    for (const suffix of ['', '-wal', '-shm']) rmSync(service.path(FILE + suffix));
    await service.ctl('run', 'a');
    await service.logged('the history is being written again');
    assert.equal((await runsOf(service)).length, 1);
    await service.stop();

    await service.sql('PRAGMA user_version = 9', FILE);
    await service.start();
    await service.logged('cannot write the history.*version 9');
    assert.equal((await service.ctl('run', 'a')).status, 0);
    assert.equal(await service.stop(), 0);
    assert.equal(await service.sql('SELECT count(*) FROM runs', FILE), '1');
  });

  it('follows a run from its start to its end, or waits for the next', async (t) => {
    const jobs = { a: byHand(`echo one; ${awaiting('go')}; rm go; echo two >&2`) };
    const service = await serve(t, { state: 'state', jobs });
    const run = service.ctl('run', 'a');
    await service.logged('one');
    assert.equal((await service.ctl('logs', 'a')).stdout, 'one\n');
    const live = follow(t, service, 'a');
    await live.shows('one\n');
    service.write('go');
    assert.deepEqual([(await live.ended)[0], live.stdout], [0, 'one\ntwo\n']);
    await run;

    const next = follow(t, service, 'a');
    await next.shows('one\ntwo\n');
    const again = service.ctl('run', 'a');
    await next.shows('one\ntwo\none\n');
    service.write('go');
    await Promise.all([again, next.ended]);
    assert.equal((await service.ctl('logs', 'a', '--run', '1', '-f')).stdout, 'one\ntwo\n');
  });

  it('follows a service across its restarts, until the daemon stops', async (t) => {
    const service = await serve(t, { state: 'state', grace: 'none', jobs: { web: { command: 'echo up; sleep 600' } } });
    await service.logged('\\[web\\] up');
    const live = follow(t, service, 'web');
    await live.shows('up\n');
    await service.ctl('restart', 'web');
    await live.shows('up\nup\n');
    await service.stop();
    assert.equal((await live.ended)[0], 0);
  });
});
