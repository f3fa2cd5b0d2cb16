// When jobs run: every, cron, overlap, missed runs and clocks that jump.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { awaiting, serve, serveAt, site, together } from './support.mjs';

const HOUR = 3_600_000;

describe('schedules', together, () => {
  it('every runs first at start', async (t) => {
    const service = await serve(t, { jobs: { a: { every: '1h', script: 'console.log(job.event.type)' } } });
    await service.logged(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}[+-]\d\d:\d\d \[a\] schedule$/);
  });

  it('every keeps its beat, however long runs take', async (t) => {
    const service = await serve(t, { jobs: { a: { every: '200ms', command: 'sleep 0.07' } } });
    const first = Date.parse((await service.job('a')).next);
    const later = Date.parse((await service.job('a', (job) => job.runs >= 6)).next);
    // The two clocks are compared to the millisecond.
    assert.ok(later > first && (later - first + 5) % 200 <= 10, `${later - first} ms between beats`);
  });

  it('cron runs once in each second that it names', async (t) => {
    const service = await serve(t, { jobs: { a: { cron: '* * * * * *', script: 'console.log(job.event.time)' } } });
    const seconds = (await service.logged(/\[a\] (.{19})/, 3)).map((match) => match[1]);
    assert.equal(new Set(seconds).size, seconds.length);
  });

  it('cron follows the time zone through a gap', async (t) => {
    const config = {
      timezone: 'Europe/Berlin',
      jobs: { a: { cron: '30 2 * * *', command: 'echo $TZ' }, tick: { cron: '* * * * * *', command: ':' } },
    };
    const service = await serveAt(t, '2027-03-28T00:58:00Z', config);
    assert.equal((await service.job('a')).next, '2027-03-28T03:00:00+02:00');
    service.jump(119_000);
    await service.logged(/^2027-03-28T03:00.*\[a\] Europe\/Berlin$/);
    assert.equal((await service.job('a')).next, '2027-03-29T02:30:00+02:00');
  });

  it('overlap skips and says so, by default', async (t) => {
    const service = await serve(t, { jobs: { a: { every: '30ms', command: `echo >>starts; ${awaiting('go')}` } } });
    await service.logged(/a: skipped a run: the last one is still running/, 3);
    assert.equal((await service.written('starts')).length, 1);
  });

  it('overlap: queue runs one at a time and skips none', async (t) => {
    const service = await serve(t, { jobs: { a: { every: '100ms', overlap: 'queue', command: awaiting('go') } } });
    const { running } = await service.job('a', (job) => job.queued >= 3);
    assert.equal(running, 1);
    service.write('go');
    await service.job('a', (job) => job.runs >= 4);
    assert.doesNotMatch(service.log, /still running/);
  });

  it('overlap: allow runs side by side', async (t) => {
    const service = await serve(t, { jobs: { a: { every: '100ms', overlap: 'allow', command: 'sleep 100' } } });
    await service.job('a', (job) => job.running >= 3);
  });

  it('after downtime, missed runs once or skips', async (t) => {
    const hourly = { cron: '@hourly', command: 'echo ran' };
    const service = await serveAt(t, '2027-01-01T10:20:00Z', {
      timezone: 'UTC',
      jobs: { run: { ...hourly, missed: 'run' }, skip: hourly },
    });
    await service.stop();
    assert.doesNotMatch(service.log, /ran|missed/);
    service.jump(5 * HOUR);
    await service.start();
    await service.logged(/skip: skipped a run that was missed 4h(19|20)m ago/);
    assert.equal((await service.job('run', (job) => job.runs)).next, '2027-01-01T16:00:00+00:00');
    await service.stop();
    assert.equal(service.matches(/\] ran/).length, 1);

    await service.start();
    await service.stop();
    assert.doesNotMatch(service.log, /ran|missed/);
  });

  it('after a suspend, missed runs once or skips', async (t) => {
    const beat = { every: '1h', command: ':' };
    const time = { cron: '@hourly', command: ':' };
    const jobs = {
      beatRun: { ...beat, missed: 'run' },
      beatSkip: beat,
      timeRun: { ...time, missed: 'run' },
      timeSkip: time,
    };
    // The kernel wakes a daemon that was really suspended. These two stand in for that.
    const wakers = { beat: { ...beat, every: '100ms' }, time: { ...time, cron: '* * * * * *' } };
    const service = await serveAt(t, '2027-01-01T10:20:00Z', { timezone: 'UTC', jobs: { ...jobs, ...wakers } });
    await service.job('beatSkip', (job) => job.runs);
    await service.job('beatRun', (job) => job.runs);
    service.jump(5.5 * HOUR, 5.5 * HOUR);
    await service.logged(/(beat|time)Skip: skipped a run that was missed/, 2);
    await service.logged(/(beat|time)Run: finished/, 3);
    const status = (await service.status()).jobs;
    assert.deepEqual(
      Object.keys(jobs).map((name) => status[name].runs + status[name].running + status[name].queued),
      [2, 1, 1, 0],
    );
    assert.match(status.beatRun.next, /T16:20:/);
  });

  it('a clock that steps back repeats no cron time, and leaves every alone', async (t) => {
    const jobs = {
      time: { cron: '* * * * * *', script: 'console.log(job.event.time)' },
      beat: { every: '100ms', command: ':' },
    };
    const service = await serveAt(t, '2027-01-01T10:20:00Z', { timezone: 'UTC', jobs });
    await service.logged(/\[time\]/, 2);
    service.jump(-3000);
    const beats = (await service.job('beat')).runs;
    const seconds = (await service.logged(/\[time\] (.{19})/, service.matches(/\[time\]/).length + 2)).map(
      (match) => match[1],
    );
    assert.equal(new Set(seconds).size, seconds.length, seconds.join(' '));
    assert.ok((await service.job('beat')).runs > beats);
  });

  it('a clock that was years ahead does not silence a schedule', async (t) => {
    const service = await serveAt(t, '2040-01-01T10:20:00Z', {
      timezone: 'UTC',
      jobs: { a: { cron: '@hourly', command: ':' } },
    });
    assert.equal((await service.job('a')).next, '2040-01-01T11:00:00+00:00');
    await service.stop();
    service.jump(-365 * 24 * HOUR);
    await service.start();
    assert.equal((await service.job('a')).next, '2039-01-01T11:00:00+00:00');
  });

  it("a triggered job's timeout is an hour, unless it is none; a service has none", async (t) => {
    const hang = { command: 'echo began; sleep 1000' };
    const jobs = { usual: { ...hang, every: '1d' }, lifted: { ...hang, every: '1d', timeout: 'none' }, service: hang };
    const service = await serveAt(t, '2027-01-01T10:20:00Z', { jobs });
    await service.logged(/began/, 3);
    service.jump(HOUR, HOUR, HOUR);
    assert.equal((await service.job('usual', (job) => job.runs)).last_result, 'timed out after 1h (its timeout)');
    assert.deepEqual(
      Object.values((await service.status()).jobs).map((job) => job.running),
      [0, 1, 1],
    );
  });

  it('runs over the cap queue, and all get their turn', async (t) => {
    const jobs = Object.fromEntries(
      Array.from({ length: 12 }, (_, i) => [`j${i}`, { every: '1h', command: `echo >>starts; ${awaiting('go')}` }]),
    );
    const service = await serve(t, { concurrency: 3, jobs });
    await service.job('j11', (job) => job.state === 'queued');
    await service.written('starts', 3);
    assert.equal(Object.values((await service.status()).jobs).filter((job) => job.running).length, 3);
    service.write('go');
    await service.logged(/finished/, 12);
  });

  it('HTTP checks have a cap of their own', async (t) => {
    const held = [];
    const server = await site(t, (_, response) => held.push(response));
    const check = { every: '1h', http: server.url };
    const service = await serve(t, {
      http_concurrency: 2,
      jobs: { a: check, b: check, c: check, d: { every: '1h', command: ':' } },
    });
    await server.received(2);
    await service.job('d', (job) => job.runs);
    assert.equal((await service.job('c')).state, 'queued');
    held[0].end();
    await server.received(3);
  });
});

it('a schedule is worked out again when the kernel says that the clock was set', async (t) => {
  const config = { timezone: 'UTC', jobs: { a: { cron: '@daily', command: ':' } } };
  const service = await serveAt(t, '2027-01-10T10:00:00Z', config, { env: { CLOCK_STEPS: '1' } });
  service.jump(-5 * 86_400_000);
  await service.logged(/a: the clock went back by more than two days/);
  assert.equal(Date.parse((await service.job('a')).next), Date.parse('2027-01-06T00:00:00Z'));
});
