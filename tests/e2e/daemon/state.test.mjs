// The state folder, job.state, and how ctl finds a daemon.
import assert from 'node:assert/strict';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { describe, it } from 'node:test';
import { eventually, never, serve, Service, together, withFaultyDisk } from './support.mjs';

const counter = { cron: never, script: 'job.state.n = (job.state.n ?? 0) + 1; console.log(job.state.n)' };
const count = async (service) => (await service.ctl('run', 'a')).stdout.trim();

describe('state', together, () => {
  it('job.state goes from run to run, across SIGKILL and time out of the config', async (t) => {
    const service = await serve(t, { jobs: { a: counter } });
    assert.deepEqual([await count(service), await count(service)], ['1', '2']);
    await service.stop('SIGKILL');
    await service.start();
    assert.equal((await service.job('a')).last_result, 'exit status 0');
    service.configure({ jobs: {} });
    await service.ctl('reload');
    await service.stop();
    service.configure({ jobs: { a: counter } });
    await service.start();
    assert.equal(await count(service), '3');
  });

  it('job.state is saved only by a run that succeeds, and exactly', async (t) => {
    const script = `
      const step = require('fs').readFileSync('step', 'utf8');
      console.log(JSON.stringify(job.state));
      job.state = { step, odd: ['\\0\\ud800é', 2 ** 64, 0.1] };
      if (step === 'throw') throw new Error('no');
      if (step === 'cycle') job.state.self = job.state;
      if (step === 'huge') job.state.text = 'x'.repeat(5 << 20);
      if (step === 'exit') process.exit(0);`;
    const service = await serve(t, { jobs: { a: { cron: never, script } } });
    const run = (step) => (service.write('step', step), service.ctl('run', 'a'));
    assert.deepEqual((await run('exit')).lines, ['{}']);
    for (const [step, reason] of [
      ['throw', /Error: no/],
      ['cycle', /job.state cannot be saved as JSON/],
      ['huge', /job.state is over the limit of 4 MiB/],
    ]) {
      const { status, stderr } = await run(step);
      assert.equal(status, 1);
      assert.match(stderr, reason);
    }
    await service.stop();
    await service.start();
    assert.deepEqual(JSON.parse((await run('end')).stdout), { step: 'exit', odd: ['\0\ud800é', 2 ** 64, 0.1] });
  });

  it('job.state of a service is saved if it ends cleanly when asked to', async (t) => {
    const script = `process.on('SIGTERM', () => { job.state.n = 1; process.exit(0); });
      setInterval(() => {}, 1000); console.log('up with', job.state.n)`;
    const service = await serve(t, { grace: 'none', jobs: { a: { script } } });
    await service.logged(/up with undefined/);
    await service.stop();
    await service.start();
    await service.logged(/up with 1/);
  });

  it('is whole whenever it is read, and whenever the daemon is killed', async (t) => {
    const a = { every: '5ms', script: 'job.state.n = (job.state.n ?? 0) + 1; job.state.padding = "x".repeat(50000)' };
    const service = new Service(t, { state: 'state', jobs: { a } });
    const saved = async () => Number(await service.sql("SELECT state ->> 'n' FROM states"));
    for (let round = 0, last = 0; round < 6; round++) {
      await service.start();
      await eventually(async () => (await saved()) > last + 1);
      await service.stop('SIGKILL');
      assert.ok((await saved()) > last + 1);
      last = await saved();
    }
    assert.equal(await service.sql('PRAGMA integrity_check'), 'ok');
  });

  it('job.state keeps the keys that overlapping runs change', async (t) => {
    const script = `
      import { existsSync } from 'node:fs';
      const { body } = job.event;
      while (body === 'slow' && !existsSync('go')) await new Promise((done) => setTimeout(done, 20));
      (job.state.seen ??= {})[body] = true;
      if (body === 'slow') delete job.state.first;
      else job.state[body] = job.state.last = body;`;
    const a = { webhook: { token: 'token' }, overlap: 'allow', script };
    const service = await serve(t, { listen: '127.0.0.1:0', state: 'state', jobs: { a } });
    for (const [body, runs] of Object.entries({ first: 1, slow: 1, quick: 2 })) {
      await service.post('a', 'token', body);
      await service.job('a', (job) => job.runs === runs && !job.queued);
    }
    service.write('go');
    await service.stop();
    assert.deepEqual(JSON.parse(await service.sql('SELECT state FROM states')), {
      seen: { first: true, quick: true, slow: true },
      last: 'quick',
      quick: 'quick',
    });
  });

  it("is its owner's alone, whatever the umask", async (t) => {
    const service = await serve(
      t,
      { state: 'deep/state', jobs: { a: counter } },
      { before: ['sh', '-c', 'umask 0; exec "$@"', 'sh'] },
    );
    await count(service);
    const modes = ['.', 'control.sock', 'lock', 'state.db', 'state.db-wal'].map((name) =>
      (statSync(service.path(`deep/state/${name}`)).mode & 0o777).toString(8),
    );
    assert.deepEqual(modes, ['700', '600', '600', '600', '600']);
  });

  it('from a newer version is refused and left alone', async (t) => {
    const service = await serve(t, { state: 'state', jobs: {} });
    await service.stop();
    await service.sql('PRAGMA user_version = 1000');
    const { status, stderr } = await service.command('serve');
    assert.deepEqual([status, /has version 1000/.test(stderr)], [1, true]);
    assert.equal(await service.sql('PRAGMA user_version'), '1000');
  });

  it('whose path is too long for SQLite is refused by name', async (t) => {
    const { status, stderr } = await new Service(t, { state: 'long/'.repeat(100), jobs: {} }).command('serve');
    assert.deepEqual([status, /path is over the limit of 490 bytes/.test(stderr)], [1, true]);
  });

  it('that is damaged is set aside', async (t) => {
    const service = await serve(
      t,
      { state: 'state', jobs: { a: counter } },
      { files: { 'state/state.db': 'not a database' } },
    );
    const [[, name]] = await service.logged(/is damaged: it is kept as (\S+),/);
    assert.deepEqual([service.read(`state/${name}`), await count(service)], ['not a database', '1']);
  });

  it('that cannot be saved is kept in memory until it can', async (t) => {
    const service = await withFaultyDisk(new Service(t, { state: 'state', jobs: { a: counter } }));
    await count(await service.start());
    service.write('full');
    assert.deepEqual([await count(service), await count(service)], ['2', '3']);
    rmSync(service.path('full'));
    await count(service);
    await service.logged(/being saved again/);
    assert.equal(service.matches(/cannot save the state/).length, 1);
  });

  it("is by default per config, in the user's state folder", async (t) => {
    const service = await serve(t, { jobs: {} });
    assert.match(readdirSync(service.path('home/phased')).join(), /^jobs\.yaml-[0-9a-f]{16}$/);
  });
});

describe('ctl', together, () => {
  it('needs no secrets, no sound config and no short path', async (t) => {
    const state = `state: ${'long/'.repeat(30)}\${PLACE} # here\n`;
    const jobs = 'jobs:\n  a: {cron: "@yearly", command: date, env: {X: "${SECRET}"}}\n';
    const service = await serve(t, `env_file: vars.env\n${state}${jobs}`, {
      env: { SECRET: 'only the daemon has it' },
      files: { 'vars.env': 'PLACE=here\n' },
    });
    service.configure(`env_file: vars.env\njobs:\n\ta: [\n    state: no\n${state}`);
    assert.equal((await service.status()).pid, service.pid);
  });

  it('status is a table', async (t) => {
    const service = await serve(t, {
      timezone: 'UTC',
      jobs: { früh: { every: '1h', command: 'exit 3' }, later: { cron: never, command: ':' } },
    });
    await service.logged(/is failing/);
    const { lines } = await service.ctl('status');
    assert.match(lines[0], new RegExp(`pid ${service.pid}, up since`));
    assert.match(lines[2], /^JOB {4}STATE {10}RUNS {2}FAILURES {2}LAST RUN +DURATION {2}NEXT RUN +LAST RESULT$/);
    assert.match(
      lines[3],
      /^früh {3}idle, failing {2}1 {5}1 +[\d-]+ [\d:]+ +[\d.]+m?s +[\d-]+ [\d:]+ +failed: exit status 3$/,
    );
    assert.match(lines[4], /^later {2}idle +0 +0 +- +- +\d{4}-02-29 00:00:00 +-$/);
  });

  it("run shows the output and returns the job's status", async (t) => {
    const service = await serve(t, {
      jobs: {
        job: { cron: never, command: 'echo out; echo err >&2; printf last; exit 7' },
        feed: { command: 'sleep 100' },
      },
    });
    const { status, stdout, stderr } = await service.ctl('run', 'job');
    assert.deepEqual([status, stdout, stderr], [7, 'out\nlast\n', 'err\nphased: job failed: exit status 7\n']);
    for (const [args, wanted, reason] of [
      [['run', 'jbo'], 2, /did you mean `job`/],
      [['run', 'feed'], 1, /already running/],
      [['run'], 2, /usage/],
      [['stauts'], 2, /did you mean 'status'/],
    ]) {
      const refusal = await service.ctl(...args);
      assert.deepEqual([refusal.status, reason.test(refusal.stderr)], [wanted, true], refusal.stderr);
    }
  });
});
