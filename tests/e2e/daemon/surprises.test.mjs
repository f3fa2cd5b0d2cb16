// Runs that nobody asked for, and `enabled`.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { describe, it } from 'node:test';
import { phased } from '../support.mjs';
import { eventually, isAlive, never, serve, serveAt, Service, site, together } from './support.mjs';

const DAY = 86_400_000;
const purge = { command: 'echo >>purged' };

describe('a job that loses its trigger', together, () => {
  const refusal = /jobs\.yaml:\d+: job `purge` has lost its trigger.*`enabled: false`.*`restart: on-failure`/;
  const caller = { cron: never, command: ':', on_failure: 'purge' };

  for (const [what, jobs] of Object.entries({
    cron: { purge: { ...purge, cron: never } },
    webhook: { purge: { ...purge, webhook: { token: 'token' } } },
    caller: { purge, caller },
  })) {
    it(`is refused at a reload and at a start: ${what}`, async (t) => {
      const service = await serve(t, { listen: '127.0.0.1:0', jobs });
      service.configure({ jobs: { purge } });
      const answers = [await service.ctl('reload'), await service.command('check')];
      await service.stop();
      answers.push(await service.command('check'));
      answers.push(await service.command('serve'), await service.command('serve', ['--daemon']));
      const why = what === 'caller' ? /jobs\.yaml:\d+: no job calls `purge` any more.*`enabled: false`/ : refusal;
      for (const { status, stderr } of answers) assert.deepEqual([status, why.test(stderr)], [2, true], stderr);
      assert.equal(service.read('purged'), '');
      service.configure({ jobs: { purge: { ...purge, restart: 'never' } } });
      await service.start();
      await service.written('purged');
    });
  }

  it('is found by check, which makes no file', async (t) => {
    const state = 'a?b#%41';
    const service = new Service(t, { state, jobs: { purge } });
    assert.deepEqual([(await service.command('check')).status, existsSync(service.path(state))], [0, false]);
    service.configure({ state, jobs: { purge: { ...purge, cron: never } } });
    await (await service.start()).stop();
    await service.sql('PRAGMA wal_checkpoint', `${state}/state.db`);
    const files = readdirSync(service.path(state));
    service.configure({ state, jobs: { purge } });
    assert.match((await service.command('check')).stderr, refusal);
    assert.deepEqual(readdirSync(service.path(state)), files);
  });

  it('is refused also after it was removed', async (t) => {
    const service = await serve(t, { jobs: { purge: { ...purge, cron: never } } });
    service.configure({ jobs: { other: { cron: never, command: ':' } } });
    assert.equal((await service.ctl('reload')).status, 0);
    await service.stop();
    await service.start();
    service.configure({ jobs: { purge } });
    assert.match((await service.ctl('reload')).stderr, refusal);
  });

  it('is refused also after it was disabled', async (t) => {
    const service = await serve(t, { jobs: { purge: { ...purge, cron: never } } });
    service.configure({ jobs: { purge: { ...purge, enabled: false } } });
    assert.equal((await service.ctl('reload')).status, 0);
    service.configure({ jobs: { purge } });
    assert.match((await service.ctl('reload')).stderr, refusal);
  });
});

describe('enabled: false', together, () => {
  it('leaves only runs by hand', async (t) => {
    const off = { ...purge, enabled: false };
    const jobs = {
      beat: { ...off, every: '10ms' },
      feed: off,
      hook: { ...off, webhook: { token: 'token' } },
      alert: off,
      fails: { every: '1h', command: 'false', on_failure: 'alert' },
    };
    const service = await serve(t, { listen: '127.0.0.1:0', jobs });
    await service.logged(/alert: skipped an alert: it has `enabled: false`/);
    assert.equal((await service.post('hook', 'token')).status, 409);
    const { state, next } = await service.job('beat');
    assert.deepEqual([state, next], ['disabled', null]);
    assert.match((await service.command('check')).stdout, /^beat: disabled\nfeed: disabled\nhook: disabled$/m);
    await service.command('run');
    assert.equal(service.read('purged'), '');
    assert.equal((await service.ctl('run', 'beat')).status, 0);
    assert.equal(service.read('purged'), '\n');
  });

  it('stops a service at a reload, until it is enabled again', async (t) => {
    const feed = { command: 'echo $$ >>pids; exec sleep 1000' };
    const service = await serve(t, { jobs: { feed } });
    const [pid] = await service.written('pids');
    service.configure({ jobs: { feed: { ...feed, enabled: false } } });
    await service.ctl('reload');
    await eventually(() => !isAlive(pid));
    assert.equal((await service.job('feed', (job) => job.state === 'disabled')).failures, 0);
    service.configure({ jobs: { feed } });
    await service.ctl('reload');
    await service.written('pids', 2);
  });
});

describe('every', together, () => {
  it('keeps its beat across restarts and edits, but a check runs at each start', async (t) => {
    const server = await site(t);
    const jobs = { purge: { ...purge, every: '7d' }, check: { every: '7d', http: server.url } };
    const service = await serve(t, { jobs });
    const { next } = await service.job('purge', (job) => job.runs);
    await server.received(1);
    await service.stop();
    await service.start();
    await server.received(2);
    service.configure({ jobs: { purge: { ...jobs.purge, every: '8d' } } });
    await service.ctl('reload');
    const later = await service.job('purge');
    assert.deepEqual([later.runs, later.state], [0, 'idle']);
    assert.ok(Math.abs(Date.parse(later.next) - Date.parse(next) - DAY) < 1000, `${next} ${later.next}`);
  });

  it('follows `missed` for a beat that passed while the daemon was down', async (t) => {
    const weekly = { every: '7d', command: ':' };
    const config = { timezone: 'UTC', jobs: { run: { ...weekly, missed: 'run' }, skip: weekly } };
    const service = await serveAt(t, '2027-01-01T10:20:00Z', config);
    await service.logged(/finished/, 2);
    await service.stop();
    service.jump(15 * DAY);
    await service.start();
    await service.logged(/skip: skipped a run that was missed/);
    assert.match((await service.job('run', (job) => job.runs === 1)).next, /^2027-01-22T10:2/);
    await service.stop();
    await service.start();
    await service.stop();
    assert.doesNotMatch(service.log, /missed|finished/);
  });
});

it('a config with no command runs nothing, and names the commands', async (t) => {
  const service = new Service(t, { jobs: { purge: { ...purge, cron: '@yearly' } } });
  const { status, stderr } = await phased([service.config], { env: service.env });
  assert.deepEqual([status, service.read('purged')], [2, '']);
  assert.match(stderr, /phased serve .*\n.*phased check .*\n.*phased run /);
});
