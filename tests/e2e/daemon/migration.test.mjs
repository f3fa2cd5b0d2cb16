// State folders that phased 0.1.0 wrote.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Service, together, withFaultyDisk } from './support.mjs';

const released = (name) => fileURLToPath(new URL(`released/${name}`, import.meta.url));
const BODIES = ['one', 'two\0é', 'burst', 'burst', 'burst', 'burst'];

function restore(service, folder) {
  rmSync(service.path('state'), { recursive: true, force: true });
  cpSync(released(folder), service.path('state'), { recursive: true });
  return service;
}

const upgraded = (t, folder) => restore(new Service(t, readFileSync(released('jobs.yaml'), 'utf8')), folder);

async function assertWhole(service) {
  service.write('go');
  await service.start();
  await service.job('hook', (job) => job.runs && job.state === 'idle');
  await service.job('alert', (job) => job.runs && job.state === 'idle');
  const { site, weekly } = (await service.status()).jobs;
  assert.deepEqual([site.failing, site.last_result, weekly.last_ok], [true, 'exit status 3', true]);
  assert.deepEqual(JSON.parse((await service.ctl('run', 'poll')).stdout), {
    n: 2,
    odd: ['\0\ud800é', 2 ** 64],
    padding: 'x'.repeat(30000),
  });
  await service.stop();
  const events = (name) => service.linesOf(name).map((line) => JSON.parse(line));
  assert.deepEqual(
    events('hooks').map((event) => event.body),
    BODIES,
  );
  assert.deepEqual(
    events('alerts').map((event) => event.text),
    ['site is failing: exit status 3: no route'],
  );
  assert.deepEqual(['weekly', 'state/state.json', 'state/inbox.jsonl'].map(service.path).filter(existsSync), []);
}

describe('a folder of version 0.1.0', together, () => {
  for (const folder of ['stopped', 'killed'])
    it(`opens whole after it was ${folder}`, (t) => assertWhole(upgraded(t, folder)));

  it('may have an inbox that is cut short', (t) => {
    const service = upgraded(t, 'killed');
    appendFileSync(service.path('state/inbox.jsonl'), '\n{"number":7,"event":{"ty\0\0');
    return assertWhole(service);
  });

  it('may have an inbox that state.json has counted', (t) => {
    const service = upgraded(t, 'stopped');
    cpSync(released('killed/inbox.jsonl'), service.path('state/inbox.jsonl'));
    return assertWhole(service);
  });

  it('ends up the same wherever the migration is killed', async (t) => {
    const service = await withFaultyDisk(upgraded(t, 'killed'));
    const migrate = (env) => service.command('run', ['--job', 'poll'], env);
    const contents = () =>
      service.sql("SELECT * FROM jobs; SELECT * FROM queue; SELECT job, state ->> 'padding' FROM states");
    await migrate();
    const whole = await contents();
    let call = 1;
    for (; ; call++) {
      restore(service, 'killed');
      if (!(await migrate({ KILL_AT: call })).signal) break;
      assert.match((await migrate()).stdout, /^{"n":[23],/, `killed at call ${call}`);
      assert.equal(await contents(), whole, `killed at call ${call}`);
    }
    assert.ok(call > 20);
  });

  it('is left as it was by a full disk', async (t) => {
    const service = await withFaultyDisk(upgraded(t, 'killed'));
    service.write('full');
    const { status, stderr } = await service.command('serve');
    assert.deepEqual([status, /disk is full/.test(stderr)], [1, true], stderr);
    rmSync(service.path('full'));
    await assertWhole(service);
  });

  it('is moved with a line in the log, and overwrites no database without a copy', async (t) => {
    const service = await upgraded(t, 'stopped').start();
    await service.logged(/info: moved the state of phased 0.1.0 into/);
    await service.stop('SIGKILL');
    await service.sql(`UPDATE states SET state = '{"n":77}'`);
    cpSync(released('stopped/state.json'), service.path('state/state.json'));
    await service.start();
    const [[, name]] = await service.logged(/a copy of it is kept as .*\/(state\.db\.\S+)/);
    assert.equal(await service.sql("SELECT state FROM states WHERE job = 'poll'", `state/${name}`), '{"n":77}');
  });

  it('remembers which jobs had a cron', async (t) => {
    const service = upgraded(t, 'stopped');
    service.configure({ state: 'state', jobs: { site: { command: ':' } } });
    assert.match((await service.command('check')).stderr, /`site` has lost its trigger/);
    assert.ok(!existsSync(service.path('state/state.db')));
    assert.match((await service.command('serve')).stderr, /`site` has lost its trigger/);
  });

  it('whose state.json is damaged has it set aside', async (t) => {
    const service = upgraded(t, 'stopped');
    service.write('state/state.json', '{"vers');
    await service.start();
    const [[, name]] = await service.logged(/is damaged: it is kept as (\S+),/);
    assert.equal(service.read(`state/${name}`), '{"vers');
  });
});
