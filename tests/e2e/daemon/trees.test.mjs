// A run is its whole process tree, whatever groups and sessions that makes.
import assert from 'node:assert/strict';
import { chmodSync, copyFileSync, existsSync, readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { binary, execute } from '../support.mjs';
import {
  awaiting,
  childrenOf,
  eventually,
  freePort,
  isAlive,
  never,
  serve,
  serveAt,
  Service,
  together,
} from './support.mjs';

const HOUR = 3_600_000;
const START = '2027-01-01T00:00:00Z';
const isRoot = process.getuid() === 0;
const allGone = (pids) => eventually(() => !pids.some(isAlive));
const keeperOf = (service) => Number(childrenOf(service.pid)[0]);

// Each of these ends by itself once its folder is removed, even if a test fails.
const STAY = 'while [ -e "$PWD/jobs.yaml" ]; do sleep 0.05; done';
const files = {
  'stubborn.sh': `trap '' TERM HUP; echo $$ >>pids; ${STAY}`,
  'plain.sh': `echo $$ >>pids; ${STAY}`,
  'saver.sh': `trap 'echo saving; ${awaiting('go')}; echo saved; exit' TERM; echo ready; ${STAY}`,
  'hog.sh': `x=$(head -c 50000000 /dev/zero | tr '\\0' x); echo $$ >>pids; ${STAY}`,
};

/** Ways to leave the run's process group. */
const escapes = {
  timeout: (script) => `timeout 1000 sh ${script}; :`,
  'a session with no parent': (script) => `setsid --fork sh ${script}; sleep 1000`,
  'job control': (script) => `bash -c 'set -m; sh ${script} & wait'`,
  ...(isRoot && { su: (script) => `su -s /bin/sh -c 'sh ${script}; :'; :` }),
};

describe('stop_timeout', together, () => {
  const endings = {
    'a stop': (service) => service.child.kill('SIGTERM'),
    'a reload': (service) => {
      service.configure({ grace: 'none', jobs: { b: { cron: never, command: ':' } } });
      service.child.kill('SIGHUP');
    },
    'a timeout': (service) => {
      service.jump(HOUR, HOUR, HOUR);
      return service.status();
    },
  };
  for (const [name, end] of Object.entries(endings)) {
    it(`lets a process outlast its shell at ${name}`, async (t) => {
      const a = { command: `${awaiting('saver.sh')}; sh saver.sh; :`, timeout: '1h', stop_timeout: '1h' };
      const service = await serveAt(t, START, { grace: 'none', jobs: { a } });
      service.write('saver.sh', files['saver.sh']);
      await service.logged(/ready/);
      await end(service);
      await service.logged(/saving/);
      service.write('go');
      await service.logged(/\[a\] saved\n.*a: (ended|failed)/);
    });
  }

  it('is 10 s by default, and the log names what was then killed', async (t) => {
    const command = `trap 'echo term' TERM; echo ready; while :; do sleep 1000 & wait; done`;
    const service = await serveAt(t, START, { jobs: { a: { every: '1d', command } } });
    await service.logged(/ready/);
    service.jump(HOUR, HOUR, HOUR);
    await service.status();
    await service.logged(/\[a\] term/);
    service.jump(10_000, 10_000, 10_000);
    await service.status();
    const [[, time]] = await service.logged(/^(\S+) warning: a: killed `sh`.*stop_timeout/);
    assert.ok(Date.parse(time) >= Date.parse(START) + HOUR + 10_000, time);
  });

  it('lets Redis save its data', async (t) => {
    if ((await execute('sh', ['-c', 'command -v redis-server'])).status) return t.skip('Redis is not installed');
    const port = String(await freePort());
    const command = `redis-server --bind 127.0.0.1 --port ${port} --dir . --save '3600 1'`;
    const service = new Service(t, { grace: 'none', jobs: { redis: { command, stop_timeout: '1m' } } });
    const ask = async (...words) => {
      await service.start();
      await service.logged(/Ready to accept/);
      const { stdout } = await execute('redis-cli', ['-h', '127.0.0.1', '-p', port, ...words]);
      assert.equal((await service.ctl('stop')).status, 0);
      return stdout;
    };
    assert.equal(await ask('set', 'key', 'kept'), 'OK\n');
    assert.equal(await ask('get', 'key'), 'kept\n');
  });

  it('is not cut short by su', { skip: !isRoot }, async (t) => {
    const a = { command: escapes.su('saver.sh'), stop_timeout: '1h' };
    const service = await serve(t, { grace: 'none', jobs: { a } }, { files });
    await service.logged(/ready/);
    const stopped = service.stop();
    await service.logged(/saving/);
    service.write('go');
    await stopped;
    await service.logged(/saved[^]*stopped$/);
    assert.doesNotMatch(service.log, /killing shell/);
  });
});

for (const [name, escape] of Object.entries(escapes)) {
  describe(`a process behind ${name}`, together, () => {
    const start = (t, script, job) =>
      serve(
        t,
        { grace: 'none', jobs: { a: { every: '1h', stop_timeout: '100ms', command: escape(script), ...job } } },
        { files },
      );

    it('is gone before the next run starts', async (t) => {
      const command = `for pid in $(cat pids); do [ -e /proc/$pid ] && echo overlap; done; ${escape('stubborn.sh')}`;
      const service = await start(t, '', { command, every: '50ms', timeout: '500ms' });
      await service.written('pids', 3);
      assert.doesNotMatch(service.log, /\[a\] overlap/);
    });

    it('is gone when the daemon has stopped', async (t) => {
      const service = await start(t, 'stubborn.sh');
      const [pid] = await service.written('pids');
      assert.deepEqual([await service.stop(), isAlive(pid)], [0, false]);
    });

    it('does not outlive a daemon that is killed', async (t) => {
      const service = await start(t, 'stubborn.sh');
      const pids = [...(await service.written('pids')), keeperOf(service)];
      await service.stop('SIGKILL');
      await allGone(pids);
    });

    it('counts against memory', async (t) => {
      const service = await start(t, 'hog.sh', { memory: '32M' });
      await service.logged(/a: failed .*memory limit of 32M/);
      assert.ok(!service.linesOf('pids').some(isAlive));
    });
  });
}

describe('a run that ends by itself', together, () => {
  it('has its leftovers ended, with a line in the log, and still succeeds', async (t) => {
    const starts = ['sh plain.sh', 'sh stubborn.sh', 'timeout 1000 sh plain.sh'];
    if (isRoot) starts.push(escapes.su('stubborn.sh').replace(/; :$/, ''));
    const command = `: >pids; ${starts.join(' & ')} & until [ $(wc -l <pids) = ${starts.length} ]; do sleep 0.02; done`;
    const service = await serve(t, { jobs: { a: { cron: never, stop_timeout: '100ms', command } } }, { files });
    const run = await service.ctl('run', 'a');
    assert.equal(run.status, 0);
    assert.match(run.stderr, /phased: a: ended `\w+` and \d+ more, which the run left in the background/);
    assert.ok(!service.linesOf('pids').some(isAlive));
    await service.logged(/warning: a: ended .* left in the background.*; killed `\w+`.*\n.*a: finished/);
    await eventually(() => !childrenOf(service.pid).length);
  });

  it('does not fail by a timeout that comes while its leftovers end', async (t) => {
    const command = `${awaiting('saver.sh')}; sh saver.sh >out & until [ -s out ]; do sleep 0.02; done`;
    const service = await serveAt(t, START, { jobs: { a: { every: '1d', stop_timeout: '1d', command } } });
    service.write('saver.sh', files['saver.sh']);
    await service.written('out', 2);
    service.jump(HOUR, HOUR, HOUR);
    await service.status();
    service.write('go');
    await service.logged(/a: finished/);
  });

  it('always leaves `setsid cmd &` running, even past a daemon that is killed', async (t) => {
    const forms = ['setsid sh plain.sh &', 'cd . && nohup setsid sh plain.sh >/dev/null &', 'exec setsid sh plain.sh'];
    const jobs = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`j${i}`, { command: forms[i % 3] }]));
    const service = await serve(t, { jobs }, { files: { 'plain.sh': 'echo $$ >>pids; exec sleep 100' } });
    await service.logged(/finished/, 30);
    const pids = await service.written('pids', 30);
    t.after(() => pids.filter(isAlive).forEach((pid) => process.kill(pid, 'SIGKILL')));
    assert.equal(service.matches(/warning: j\d+: left `\w+`.* running.*in the foreground/).length, 30);
    assert.equal(service.matches(/warning/).length, 30);
    await service.stop('SIGKILL');
    assert.ok(pids.every(isAlive));
  });

  it('leaves a detached process free to write, and then no keeper', async (t) => {
    const command = `setsid sh -c '${awaiting('go')}; seq 100000 && seq 100000 >&2 && echo whole >done' &`;
    const service = await serve(t, { jobs: { a: { command } } });
    await service.logged(/a: finished/);
    const keeper = keeperOf(service);
    await service.stop();
    service.write('go');
    await service.written('done');
    await allGone([keeper]);
  });
});

describe('a tree', together, () => {
  it('is charged once for shared pages, and not for those of files', async (t) => {
    const sleeps = 'for i in $(seq 60); do sleep 1 & done; wait';
    const shared = `x=$(head -c 10000000 /dev/zero | tr '\\0' x); for i in $(seq 20); do (sleep 1; :) & done; wait`;
    const jobs = { sleeps: { memory: '16M', command: sleeps }, shared: { memory: '64M', command: shared } };
    const service = await serve(t, { jobs });
    await service.logged(/finished|failed/, 2);
    assert.doesNotMatch(service.log, /failed/);
  });

  it('that forks without end is killed whole', async (t) => {
    const command = `trap '' TERM; while :; do setsid --fork sh stubborn.sh; sleep 0.01; done`;
    const a = { command, stop_timeout: '10ms' };
    const service = await serve(t, { grace: 'none', jobs: { a } }, { files });
    await service.written('pids', 10);
    await service.stop();
    assert.ok(!service.linesOf('pids').some(isAlive));
  });

  it("is stopped without touching another job's processes", async (t) => {
    const other = { command: 'setsid --wait sh plain.sh' };
    const a = { cron: never, timeout: '50ms', command: 'timeout 1000 sleep 1000; :' };
    const service = await serve(t, { jobs: { a, other } }, { files });
    const [pid] = await service.written('pids');
    assert.equal((await service.ctl('run', 'a')).status, 1);
    assert.ok(isAlive(pid));
  });

  it('loses its group, and fails, if its keeper is killed', async (t) => {
    const service = await serve(t, { jobs: { a: { every: '1h', command: 'sh stubborn.sh; :' } } }, { files });
    const pids = await service.written('pids');
    await eventually(() => readFileSync(`/proc/${keeperOf(service)}/comm`, 'utf8') === 'ph-keeper\n');
    process.kill(keeperOf(service), 'SIGKILL');
    await service.logged(/a: failed .*its ph-keeper process ended/);
    await allGone(pids);
  });

  for (const [name, escape] of Object.entries(escapes)) {
    it(`loses what left by ${name}, and nothing else, if its keeper is killed`, async (t) => {
      const jobs = {
        a: { every: '1h', command: `echo $PPID >keeper; ${escape('stubborn.sh')}` },
        other: { every: '1h', command: 'sh plain.sh' },
        detach: { cron: never, command: 'setsid sh plain.sh >/dev/null 2>&1 &' },
        linger: { cron: never, command: 'setsid sh plain.sh &' },
      };
      const service = await serve(t, { jobs }, { files: { ...files, 'plain.sh': `echo $$ >>spared; ${STAY}` } });
      const [pid] = await service.written('pids');
      for (const job of ['detach', 'linger']) await service.ctl('run', job);
      await service.logged(/info: detach: left `\w+`.* running/);
      const spared = await service.written('spared', 3);
      process.kill(Number(service.read('keeper')), 'SIGKILL');
      await service.logged(/a: failed .*its ph-keeper process ended/);
      assert.deepEqual([pid, ...spared].map(isAlive), [false, true, true, true]);
    });
  }

  it('names a process that it may not signal, and does not wait for it', { skip: !isRoot }, async (t) => {
    const command = `setpriv --reuid 65534 sh -c 'echo $$; exec sleep 100'; :`;
    const config = { grace: 'none', jobs: { a: { command, stop_timeout: '10ms' } } };
    const service = await serve(t, config, { before: ['setpriv', '--bounding-set', '-kill'] });
    const [[, pid]] = await service.logged(/\[a\] (\d+)/);
    t.after(() => isAlive(pid) && process.kill(pid, 'SIGKILL'));
    assert.equal(await service.stop(), 0);
    await service.logged(/warning: a: .*could not end `\w+`, which runs as another user/);
  });

  it('fails at its timeout though its first process may not be signalled', { skip: !isRoot }, async (t) => {
    const command = `echo $$; exec setpriv --reuid 65534 sleep 100`;
    const config = { jobs: { a: { every: '7d', command, timeout: '1h', stop_timeout: '10ms' } } };
    const service = await serveAt(t, START, config, { before: ['setpriv', '--bounding-set', '-kill'] });
    const [[, pid]] = await service.logged(/\[a\] (\d+)/);
    t.after(() => isAlive(pid) && process.kill(pid, 'SIGKILL'));
    await eventually(() => readFileSync(`/proc/${pid}/comm`, 'utf8') === 'sleep\n');
    service.jump(HOUR, HOUR, HOUR);
    await service.job('a', (job) => job.failures);
    await service.logged(/warning: a: could not end `sleep`, which runs as another user/);
    assert.deepEqual([await service.stop(), isAlive(pid)], [0, true]);
  });

  it('is reached without root', { skip: !isRoot || !existsSync('/usr/bin/setpriv') }, async (t) => {
    const a = { stop_timeout: '100ms', command: escapes['a session with no parent']('stubborn.sh') };
    const service = new Service(t, { state: 'state', grace: 'none', jobs: { a } }, { files });
    chmodSync(service.folder, 0o777);
    copyFileSync(binary, service.path('phased'));
    const asNobody = `shift; exec setpriv --reuid 65534 --regid 65534 --clear-groups ${service.path('phased')} "$@"`;
    await service.start({ before: ['sh', '-c', asNobody, 'sh'] });
    const [pid] = await service.written('pids');
    assert.deepEqual([await service.stop(), isAlive(pid)], [0, false]);
  });
});
