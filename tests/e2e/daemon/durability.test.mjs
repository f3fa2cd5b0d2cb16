// What a stop, a crash or a bad disk does to work that is owed.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, it } from 'node:test';
import { awaiting, eventually, never, serve, serveAt, Service, together, withFaultyDisk } from './support.mjs';

const top = { listen: '127.0.0.1:0', state: 'state', grace: 'none' };
const hook = { webhook: { token: 'token' }, command: `${awaiting('go')}; cat >>events` };
const post = async (service, body) => (await service.post('hook', 'token', body)).status;
const bodiesOf = (service) => service.linesOf('events').map((line) => JSON.parse(line).body);
const drained = (service) => service.job('hook', (job) => job.state === 'idle');
const serveFaulty = async (t, jobs) => (await withFaultyDisk(new Service(t, { ...top, jobs }))).start();

describe('webhooks', together, () => {
  it('get 503 and do not run while the disk is full', async (t) => {
    const service = await serveFaulty(t, { hook });
    service.write('go');
    service.write('full');
    const { status, headers, text } = await service.post('hook', 'token', 'refused');
    assert.deepEqual([status, headers['retry-after'], text], [503, '5', 'the webhook could not be saved\n']);
    rmSync(service.path('full'));
    assert.equal(await post(service, 'accepted'), 202);
    await drained(service);
    await service.stop();
    await drained(await service.start());
    assert.deepEqual(bodiesOf(service), ['accepted']);
  });

  it('get 503 once the database has been removed', async (t) => {
    const service = await serve(t, { ...top, jobs: { hook } });
    rmSync(service.path('state/state.db'));
    assert.equal(await post(service, 'refused'), 503);
  });

  it('get 503 and do not run if the listener moves before they are saved', async (t) => {
    const service = await serveFaulty(t, { hook });
    service.write('go');
    service.write('stuck');
    const answer = post(service, 'refused');
    await service.job('hook', (job) => job.queued);
    service.configure({ ...top, listen: 'localhost:0', jobs: { hook } });
    await service.ctl('reload');
    assert.equal(await answer, 503);
    rmSync(service.path('stuck'));
    await service.stop();
    await drained(await service.start());
    assert.deepEqual(bodiesOf(service), []);
  });

  it('that have finished do not run again after SIGKILL', async (t) => {
    const large = { cron: never, script: 'job.state.text = "x".repeat(4e6)' };
    const service = await serve(t, { ...top, jobs: { hook, large } });
    await service.ctl('run', 'large');
    const bodies = Array.from({ length: 100 }, (_, i) => String(i));
    for (const body of bodies) assert.equal(await post(service, body), 202);
    service.write('go');
    await service.written('events', 50);
    await service.stop('SIGKILL');
    await drained(await service.start());
    assert.deepEqual([...new Set(bodiesOf(service))], bodies);
    assert.ok(bodiesOf(service).length <= bodies.length + 1);
  });

  it('wait while the end of the last one cannot be saved', async (t) => {
    const service = await serveFaulty(t, { hook });
    for (const body of ['one', 'two']) await post(service, body);
    service.write('full');
    service.write('go');
    await service.logged(/cannot save the state/);
    const { runs, running, queued } = await service.job('hook', (job) => job.runs);
    assert.deepEqual([runs, running, queued], [1, 0, 1]);
    rmSync(service.path('full'));
    await drained(service);
    assert.deepEqual(bodiesOf(service), ['one', 'two']);
  });
});

for (const fault of ['full', 'stuck']) {
  it(`a disk that is ${fault} holds up no schedule or alert`, async (t) => {
    const fails = { every: '50ms', command: `[ ! -e ${fault} ]`, on_failure: 'alert' };
    const beat = { every: '50ms', script: 'console.log("beat", job.state.n = (job.state.n ?? 0) + 1)' };
    const service = await serveFaulty(t, { a: fails, b: fails, beat, alert: { command: 'cat >>events' } });
    service.write(fault);
    await service.written('events', 2);
    const beats = await service.logged(/\] beat (\d+)/, service.matches(/\] beat/).length + 3);
    assert.ok(beats.every(([, n], i) => Number(n) === i + 1));
    rmSync(service.path(fault));
    await eventually(async () => (await service.sql("SELECT state ->> 'n' FROM states")) >= beats.length);
  });
}

describe('a scheduled run', together, () => {
  const work = { command: `echo >>$PHASED_JOB; ${awaiting('go')}`, on_failure: 'alert' };

  for (const [signal, reason] of [
    ['SIGTERM', 'the daemon is stopping'],
    ['SIGKILL', 'the daemon crashed or was killed'],
  ]) {
    it(`that ${signal} cuts short has failed, and runs again under missed: run`, async (t) => {
      const jobs = {
        again: { ...work, every: '7d', missed: 'run' },
        once: { ...work, every: '7d' },
        service: { ...work, restart: 'always' },
        alert: { command: 'echo "$PHASED_EVENT_TEXT" >>alerts' },
      };
      const service = await serve(t, { ...top, jobs });
      for (const name of ['again', 'once', 'service']) await service.written(name);
      await eventually(async () => (await service.sql('SELECT count(*) FROM jobs WHERE running')) === '2');
      await service.stop(signal);
      await service.start();
      await service.written('again', 2);
      assert.deepEqual(
        (await service.written('alerts', 2)).sort(),
        ['again', 'once'].map((name) => `${name} is failing: interrupted, because ${reason}`),
      );
      const status = (await service.status()).jobs;
      assert.deepEqual([status.once.state, status.once.failing, status.service.failing], ['idle', true, false]);
      service.configure({ ...top, jobs: { again: jobs.again, alert: jobs.alert } });
      service.write('go');
      await service.job('again', (job) => job.last_ok);
      await service.stop();
      await service.start();
      assert.deepEqual([(await service.job('again')).state, service.linesOf('again').length], ['idle', 2]);
    });

    it(`of @reboot that ${signal} cuts short has failed`, async (t) => {
      const jobs = { a: { ...work, cron: '@reboot' }, alert: { command: 'echo "$PHASED_EVENT_TEXT" >>alerts' } };
      const service = await serve(t, { ...top, jobs });
      await eventually(async () => (await service.sql('SELECT count(*) FROM jobs WHERE running')) === '1');
      await service.stop(signal);
      await service.start();
      assert.deepEqual(await service.written('alerts'), [`a is failing: interrupted, because ${reason}`]);
    });

    it(`that ${signal} cuts short is still owed after a time with enabled: false`, async (t) => {
      const a = { command: work.command, every: '7d', missed: 'run' };
      const service = await serve(t, { ...top, jobs: { a } });
      await service.written('a');
      await eventually(async () => (await service.sql('SELECT count(*) FROM jobs WHERE running')) === '1');
      await service.stop(signal);
      service.configure({ ...top, jobs: { a: { ...a, enabled: false } } });
      await service.start();
      service.configure({ ...top, jobs: { a } });
      await service.ctl('reload');
      await service.written('a', 2);
    });

    it(`that ${signal} finds waiting for room was missed`, async (t) => {
      const late = { cron: '21 10 * * *', missed: 'run', command: 'echo >>late' };
      const hog = { every: '7d', command: 'exec sleep 1000' };
      const waker = { cron: '* * * * * *', command: ':' };
      const config = { ...top, timezone: 'UTC', concurrency: 1, jobs: { hog, late, waker } };
      const service = await serveAt(t, '2027-01-01T10:20:00Z', config);
      await service.job('hog', (job) => job.running);
      service.jump(60_000);
      await eventually(async () => (await service.sql("SELECT owed FROM jobs WHERE name = 'late'")) > 0);
      await service.stop(signal);
      await service.start();
      await service.written('late');
    });
  }
});

it('a job that is removed and put back within the grace period goes on as before', async (t) => {
  const other = { cron: never, command: ':' };
  const a = { every: '7d', timeout: 'none', command: `echo >>starts; ${awaiting('go')}` };
  const service = await serveAt(t, '2027-01-01T10:00:00Z', { grace: '1h', jobs: { a, other } });
  await service.written('starts');
  for (const jobs of [{ other }, { a, other }]) {
    service.configure({ grace: '1h', jobs });
    await service.ctl('reload');
  }
  service.jump(7_200_000, 7_200_000, 7_200_000);
  await service.status();
  service.write('go');
  const { last_ok, skips, next } = await service.job('a', (job) => job.runs);
  assert.deepEqual([last_ok, skips, service.linesOf('starts').length], [true, 0, 1]);
  assert.ok(Date.parse(next) < Date.parse('2027-01-08T11:00:00Z'));
});

describe('a webhook that a stop interrupts', together, () => {
  const stay = 'echo ready; while :; do sleep 0.02; done';
  const idle = 'setInterval(() => {}, 1000); console.log("ready")';
  for (const [what, job, left] of [
    ['a trap that exits with 0', { command: `trap 'exit 0' TERM; ${stay}` }, '0'],
    ['a handler that exits with 0', { script: `process.on('SIGTERM', () => process.exit()); ${idle}` }, '0'],
    ['a trap that exits with 1', { command: `trap 'exit 1' TERM; ${stay}` }, '1'],
    ['a shell that dies', { command: `(${stay}) || true` }, '1'],
    ['a script that dies', { script: idle }, '1'],
    ['a page that dies', { script: idle, mode: 'browser' }, '1'],
    [
      'a child that is killed',
      { command: `trap 'exit 0' TERM; (trap '' TERM; ${stay}) & wait`, stop_timeout: '50ms' },
      '1',
    ],
  ]) {
    it(`${left === '0' ? 'has finished' : 'runs again'} after ${what}`, async (t) => {
      const service = await serve(t, { ...top, jobs: { hook: { webhook: hook.webhook, ...job } } });
      await post(service, '');
      await service.logged(/\] ready/);
      await service.stop();
      assert.equal(await service.sql('SELECT count(*) FROM queue'), left);
    });
  }
});

for (const fault of ['full', 'stuck']) {
  it(`a stop on a disk that is ${fault} says what was lost, and fails`, async (t) => {
    const service = await serveFaulty(t, { a: { every: '50ms', script: 'console.log(job.state.n = Math.random())' } });
    await service.logged(/a: finished/);
    service.write(fault);
    await service.logged(/a: finished/, service.matches(/a: finished/).length + 3);
    assert.deepEqual([(await service.ctl('stop')).status, (await service.ended)[0]], [1, 1]);
    await service.logged(/error: stopped without saving the state. Lost: .*the job.state of a/);
  });
}
