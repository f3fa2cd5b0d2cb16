// Starting, stopping, reloading, and getting on with an init system.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { describe, it } from 'node:test';
import { execute } from '../support.mjs';
import {
  awaiting,
  childrenOf,
  eventually,
  freePort,
  isAlive,
  never,
  request,
  serve,
  Service,
  site,
  statusField,
  together,
} from './support.mjs';

const idle = { a: { cron: never, command: ':' } };

describe('stopping', together, () => {
  for (const signal of ['SIGTERM', 'SIGINT']) {
    it(`${signal} lets a run finish, and exits 0`, async (t) => {
      const service = await serve(t, {
        listen: '127.0.0.1:0',
        grace: '1m',
        jobs: { a: { every: '1h', command: `echo began; ${awaiting('go')}; echo whole` } },
      });
      await service.logged(/began/);
      const stopped = service.stop(signal);
      await service.logged(/stopping/);
      assert.equal((await request(`${service.url}/healthz`)).status, 503);
      service.write('go');
      assert.equal(await stopped, 0);
      await service.logged(/\[a\] whole\n.*a: finished.*\n.*stopped$/);
    });
  }

  it('after the grace period runs are ended, which for a service is no failure', async (t) => {
    const a = {
      command: "trap 'echo term' TERM; echo $$ >pid; while :; do sleep 0.1; done",
      stop_timeout: '1s',
      on_failure: 'alert',
    };
    const service = await serve(t, { grace: '100ms', jobs: { a, alert: { command: ':' } } });
    const [pid] = await service.written('pid');
    assert.equal(await service.stop(), 0);
    assert.ok(!isAlive(pid));
    await service.logged(/\[a\] term[^]*a: ended: stopped, because the daemon is stopping/);
    assert.doesNotMatch(service.log, /fail/);
  });

  it('a second signal ends the grace period', async (t) => {
    const service = await serve(t, { grace: '1h', jobs: { a: { command: 'echo began; sleep 1000' } } });
    await service.logged(/began/);
    service.child.kill('SIGTERM');
    await service.logged(/stopping/);
    assert.equal(await service.stop(), 0);
  });

  it('ctl stop returns when another daemon can start', async (t) => {
    const service = await serve(t, { jobs: idle });
    const { ended } = service;
    assert.equal((await service.ctl('stop')).status, 0);
    const { status, stderr } = await service.ctl('status');
    assert.deepEqual([status, /is not running/.test(stderr)], [1, true]);
    await service.start();
    assert.deepEqual(await ended, [0, null]);
  });
});

describe('starting', together, () => {
  it('a second start on the same state is refused', async (t) => {
    const service = await serve(t, { jobs: idle });
    for (const args of [[], ['--daemon']]) {
      const { status, stderr } = await service.command('serve', args);
      assert.equal(status, 1);
      assert.match(stderr, new RegExp(`already running \\(pid ${service.pid}\\)`));
    }
    assert.equal((await service.status()).pid, service.pid);
  });

  it('--daemon returns when ready, and logs to the state folder', async (t) => {
    const service = new Service(t, {
      state: 'state',
      listen: '127.0.0.1:0',
      jobs: { a: { script: 'console.log("hello")' } },
    });
    assert.deepEqual(await service.command('serve', ['--daemon']).then(({ status, stderr }) => [status, stderr]), [
      0,
      '',
    ]);
    const { pid, listen } = await service.status();
    t.after(() => isAlive(pid) && process.kill(pid, 'SIGKILL'));
    assert.equal((await request(`http://${listen}/healthz`)).status, 200);
    await eventually(() => service.read('state/phased.log').includes('[a] hello'));
    await service.ctl('stop');
    await eventually(() => !isAlive(pid));
  });

  it('--daemon fails with the reason', async (t) => {
    const taken = await site(t);
    const service = new Service(t, { listen: new URL(taken.url).host, jobs: idle });
    const { status, stderr } = await service.command('serve', ['--daemon']);
    assert.equal(status, 1);
    assert.match(stderr, /cannot listen on 127.0.0.1:\d+: Address already in use/);
    service.configure('jobs:\n  a: {evry: 1s, command: date}\n');
    assert.equal((await service.command('serve', ['--daemon'])).status, 2);
  });

  it('as PID 1 it reaps orphans and obeys SIGTERM', async (t) => {
    const before = ['unshare', '--pid', '--fork', '--mount-proc', '--kill-child'];
    if ((await execute('env', [...before, 'true'])).status !== 0) return t.skip('no PID namespaces here');
    const service = await serve(
      t,
      { jobs: { a: { every: '1h', command: '(setsid sleep 0.2 &); grep PPid /proc/$PPID/status' } } },
      { before },
    );
    await service.logged(/\[a\] PPid:.*\b1\n[^]*finished/);
    const pid = Number(childrenOf(service.pid)[0]);
    await eventually(() => !childrenOf(pid).length);
    process.kill(pid, 'SIGTERM');
    assert.deepEqual(await service.ended, [0, null]);
  });

  it('tells systemd when it is ready, reloading and stopping, and feeds the watchdog', async (t) => {
    const service = new Service(t, { jobs: { a: { command: 'echo "[$NOTIFY_SOCKET$WATCHDOG_USEC]"' } } });
    // Node has no datagram sockets of this family.
    const receiver = `use IO::Socket::UNIX; $| = 1; $s = IO::Socket::UNIX->new(Type => SOCK_DGRAM, Local => "notify") or die;
      open(OUT, ">", "heard"); select OUT; $| = 1; print "bound\\n"; print "$m\\n" while defined $s->recv($m, 999);`;
    const systemd = spawn('perl', ['-e', receiver], { cwd: service.folder });
    t.after(() => systemd.kill());
    await service.written('heard');
    await service.start({ env: { NOTIFY_SOCKET: service.path('notify'), WATCHDOG_USEC: '200000' } });
    await eventually(() => service.read('heard').split('WATCHDOG=1').length > 2);
    await service.logged(/\[a\] \[\]/);
    service.configure('jobs: [');
    await service.ctl('reload');
    await service.stop();
    await eventually(() => service.read('heard').includes('STOPPING=1'));
    const keys = service
      .linesOf('heard')
      .flatMap((line) => /^(READY|RELOADING|MONOTONIC_USEC|STOPPING)=\d+$/.exec(line)?.[1] ?? []);
    assert.deepEqual(keys, ['READY', 'RELOADING', 'MONOTONIC_USEC', 'READY', 'STOPPING']);
  });

  it('sleeps without a wake-up between runs', async (t) => {
    const service = await serve(t, {
      listen: '127.0.0.1:0',
      jobs: { ...idle, b: { every: '1h', memory: '64M', script: '0' } },
    });
    await service.logged(/b: finished/);
    const switches = () =>
      readdirSync(`/proc/${service.pid}/task`).reduce(
        (sum, task) => sum + statusField(task, 'voluntary_ctxt_switches'),
        0,
      );
    await eventually(async () => {
      const before = switches();
      await new Promise((resolve) => setTimeout(resolve, 1500));
      return switches() === before;
    });
    assert.doesNotMatch(readFileSync(`/proc/${service.pid}/maps`, 'utf8'), /libcurl/);
  });
});

describe('reloading', together, () => {
  const feed = (name) => ({ command: `echo $$ >>${name}; exec sleep 1000` });

  it('keeps unchanged jobs, and starts, replaces and stops the rest', async (t) => {
    const beat = { every: '1h', script: 'console.log("beat")' };
    const service = await serve(t, {
      jobs: { beat, kept: feed('kept'), changed: feed('changed'), removed: feed('removed') },
    });
    const [[kept], [changed], [removed]] = await Promise.all(
      ['kept', 'changed', 'removed'].map((name) => service.written(name)),
    );
    const { next } = await service.job('beat', (job) => job.runs);

    service.configure({
      jobs: {
        added: feed('added'),
        changed: { ...feed('changed'), env: { X: 1 } },
        kept: feed('kept'),
        beat: { script: beat.script, every: '1h' },
      },
    });
    service.child.kill('SIGHUP');
    await service.written('added');
    await service.written('changed', 2);
    await eventually(() => !isAlive(removed));
    assert.deepEqual([isAlive(kept), isAlive(changed), service.linesOf('kept').length], [true, false, 1]);
    const { jobs } = await service.status();
    assert.deepEqual(Object.keys(jobs), ['added', 'changed', 'kept', 'beat']);
    assert.deepEqual([jobs.beat.runs, jobs.changed.failures], [1, 0]);
    assert.ok(Math.abs(Date.parse(jobs.beat.next) - Date.parse(next)) < 10);
  });

  it('refuses a bad config, and the old jobs go on', async (t) => {
    const service = await serve(t, 'state: st\njobs:\n  a: {every: 50ms, command: "true"}\n');
    for (const [config, reason] of [
      ['state: st\njobs:\n  a: {evry: 1s, command: "true"}\n', /jobs.yaml:3: unknown key `evry`/],
      ['jobs:\n  a: {every: "1s\nstate: st\n', /jobs.yaml:2: .*close the quotes/],
      ['state: st\njobs:\n  a: {script: "f(;"}\n', /jobs.yaml:3: SyntaxError/],
      ['state: st\nlog: {file: no/such/log}\njobs: {}\n', /cannot open the log/],
    ]) {
      service.configure(config);
      const { status, stderr } = await service.ctl('reload');
      assert.equal(status, 2);
      assert.match(stderr, reason);
      await service.logged(reason);
    }
    const { runs } = await service.job('a');
    await service.job('a', (job) => job.runs > runs);
  });

  it('is the only thing that needs the file', async (t) => {
    const service = await serve(t, {
      jobs: { a: { every: '50ms', script: 'console.log(require("fs").existsSync("jobs.yaml"))' } },
    });
    rmSync(service.config);
    service.child.kill('SIGHUP');
    await service.logged(/cannot read .*jobs.yaml/);
    await service.logged(/\[a\] false/, 2);
  });

  it('rereads the env_file', async (t) => {
    const config = { env_file: 'vars.env', jobs: { a: { cron: never, env: { X: '${X}' }, command: 'echo $X' } } };
    const service = await serve(t, config, { files: { 'vars.env': 'X=one' } });
    service.write('vars.env', 'X=two');
    assert.deepEqual((await service.ctl('run', 'a')).lines, ['one']);
    assert.equal((await service.ctl('reload')).status, 0);
    assert.deepEqual((await service.ctl('run', 'a')).lines, ['two']);
  });

  it('moves the listener, unless the new address is taken', async (t) => {
    const service = await serve(t, { listen: '127.0.0.1:0', jobs: idle });
    service.configure({ listen: new URL((await site(t)).url).host, jobs: idle });
    assert.equal((await service.ctl('reload')).status, 2);
    assert.equal((await request(`${service.url}/healthz`)).status, 200);
    const port = await freePort();
    service.configure({ listen: port, jobs: idle });
    assert.equal((await service.ctl('reload')).status, 0);
    assert.equal((await request(`http://127.0.0.1:${port}/healthz`)).status, 200);
    await assert.rejects(request(`${service.url}/healthz`), { code: 'ECONNREFUSED' });
  });

  it('lets an HTTP check finish under its old settings', async (t) => {
    const held = [];
    const server = await site(t, (_, response) => held.push(response));
    const service = await serve(t, { jobs: { a: { every: '1h', http: { url: server.url, contains: 'old' } } } });
    await server.received(1);
    service.configure({ jobs: { a: { cron: never, command: ':' } } });
    await service.ctl('reload');
    held[0].end('old');
    assert.equal((await service.job('a', (job) => job.runs)).last_result, 'HTTP 200');
  });
});
