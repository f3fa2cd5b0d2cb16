import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { isAlive, never, serve, together } from './support.mjs';

const web = { command: 'echo $$ >> pids; exec sleep 600' };

async function does(service, ...args) {
  const { status, stderr } = await service.ctl(...args);
  assert.equal(status, 0, stderr);
}

async function refuses(service, args, message, status = 1) {
  const answer = await service.ctl(...args);
  assert.match(answer.stderr, message);
  assert.equal(answer.status, status);
}

describe('control', together, () => {
  it('pauses a schedule across a reload and a crash, and still runs the job by hand', async (t) => {
    const tick = { every: '30ms', command: 'echo >> ticks' };
    const service = await serve(t, { jobs: { tick, clock: { every: '30ms', command: 'echo >> clock' } } });
    await service.written('ticks');
    await does(service, 'pause', 'tick');
    const { next, paused } = await service.job('tick', (job) => job.state === 'paused');
    assert.deepEqual([next, paused], [null, true]);
    const ticks = service.linesOf('ticks').length;
    await does(service, 'reload');
    await service.kill();
    await service.start();
    await service.written('clock', service.linesOf('clock').length + 5);
    assert.equal(service.linesOf('ticks').length, ticks);
    await does(service, 'run', 'tick');
    assert.equal(service.linesOf('ticks').length, ticks + 1);
    await refuses(service, ['restart', 'tick'], /is paused: resume it/);
    await does(service, 'resume', 'tick');
    await service.written('ticks', ticks + 3);
  });

  it("holds a paused job's webhooks until it is resumed", async (t) => {
    const jobs = { hook: { webhook: { token: 'sesame-sesame' }, command: 'echo >> runs' } };
    const service = await serve(t, { listen: '127.0.0.1:0', jobs });
    await does(service, 'pause', 'hook');
    assert.equal((await service.post('hook', 'sesame-sesame')).status, 202);
    const { queued, runs } = await service.job('hook');
    assert.deepEqual([queued, runs], [1, 0]);
    await does(service, 'resume', 'hook');
    await service.written('runs');
  });

  it('stops, resumes and restarts a service with no failure, and shows its process', async (t) => {
    const service = await serve(t, { grace: 'none', jobs: { web } });
    const [first] = await service.written('pids');
    const { pid, uptime, memory } = await service.job('web');
    assert.equal(pid, Number(first));
    assert.ok(uptime > 0 && memory > 0);
    assert.match((await service.ctl('status')).stdout, RegExp(`^SERVICE +PID +UPTIME +MEMORY\nweb +${pid} .*M$`, 'm'));

    await does(service, 'pause', 'web');
    assert.ok(!isAlive(first));
    await service.stop();
    await service.start();
    const paused = await service.job('web');
    assert.deepEqual([paused.state, paused.pid], ['paused', null]);
    await does(service, 'resume', 'web');
    const [, second] = await service.written('pids', 2);
    await does(service, 'resume', 'web');
    await does(service, 'restart', 'web');
    assert.ok(!isAlive(second));
    const [, , third] = await service.written('pids', 3);
    const job = await service.job('web');
    assert.deepEqual([job.pid, job.failures, job.queued], [Number(third), 0, 0]);
  });

  it("counts a service's children in its memory", async (t) => {
    const script = 'globalThis.held = Buffer.alloc(40e6, 1); console.log("full"); setInterval(() => {}, 1e6)';
    const service = await serve(t, { jobs: { web: { command: `'${process.execPath}' -e '${script}' & wait` } } });
    await service.logged('\\[web\\] full');
    assert.ok((await service.job('web')).memory > 40e6);
  });

  it('kills a run, which fails and is not tried again, while a service comes back', async (t) => {
    const stubborn = 'trap "echo term" TERM; echo ready; while :; do sleep 0.05; done';
    const jobs = { web, slow: { every: '1h', retries: 2, stop_timeout: '1h', command: stubborn } };
    const service = await serve(t, { jobs });
    await service.logged('\\[slow\\] ready');
    const first = service.ctl('kill', 'slow');
    await service.logged('\\[slow\\] term');
    await does(service, 'kill', 'slow');
    assert.equal((await first).status, 0);
    const slow = await service.job('slow');
    assert.deepEqual([slow.state, slow.failing, slow.last_result], ['idle', true, 'killed by an operator']);
    await refuses(service, ['kill', 'slow'], /slow is not running/);
    await refuses(service, ['kill', 'slo'], /did you mean `slow`/, 2);

    await service.written('pids');
    await does(service, 'kill', 'web');
    await service.written('pids', 2);
  });

  it('restarts a job that has a trigger, whether or not it is running', async (t) => {
    const service = await serve(t, { jobs: { slow: { cron: never, ...web } } });
    await does(service, 'restart', 'slow');
    const [first] = await service.written('pids');
    await does(service, 'restart', 'slow');
    await service.written('pids', 2);
    assert.ok(!isAlive(first));
  });
});
