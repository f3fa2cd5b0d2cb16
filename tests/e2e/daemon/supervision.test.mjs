// What keeps runs in hand: timeouts, memory limits, restarts and process groups.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { eventually, isAlive, never, serve, serveAt, together } from './support.mjs';

const HOUR = 3_600_000;
const FAMILY = 'sleep 100 & echo $! >>pids; (sleep 100 & echo $! >>pids; wait) & echo $$ >>pids';
const allGone = (pids) => eventually(() => !pids.some(isAlive));

/** Serves job `a`, whose timeout comes only once it has printed "ready". */
async function timeOut(t, a, others) {
  const jobs = { a: { every: '1d', timeout: '1h', stop_timeout: '1s', ...a }, ...others };
  const service = await serveAt(t, '2027-01-01T00:00:00Z', { jobs });
  await service.logged(/\[a\] ready/);
  service.jump(HOUR, HOUR, HOUR);
  const job = await service.job('a', ({ runs }) => runs);
  assert.deepEqual([job.failures, job.last_result], [1, 'timed out after 1h (its timeout)']);
  return service;
}

describe('supervision', together, () => {
  const runaways = {
    'an endless loop': 'for (;;);',
    'a microtask chain': '(function again() { Promise.resolve().then(again); })()',
    'a loop inside promise executors': 'for (;;) new Promise(() => { for (;;); })',
  };
  for (const [name, script] of Object.entries(runaways)) {
    it(`timeout stops ${name}`, (t) => timeOut(t, { script: `console.log('ready'); ${script}` }));
  }

  it('timeout kills a whole group that ignores SIGTERM, while other jobs go on', async (t) => {
    const command = `trap '' TERM; ${FAMILY}; trap 'echo term' TERM
      until [ $(wc -l <pids) = 3 ]; do sleep 0.02; done; echo ready; while :; do wait; done`;
    const service = await timeOut(t, { command }, { other: { every: '50ms', command: ':' } });
    await service.logged(/a: failed/);
    assert.match(service.log, /\[a\] term[^]*other: finished[^]*a: failed/);
    await allGone(await service.written('pids', 3));
  });

  it('a run that answers its timeout with status 0 has still failed', async (t) => {
    const service = await timeOut(t, { command: 'trap "echo trapped; exit 0" TERM; sleep 1000 & echo ready; wait' });
    await service.logged(/a: failed/);
    assert.match(service.log, /\[a\] trapped/);
  });

  it('memory stops a hog, even one that catches errors', async (t) => {
    const script =
      'const all = []; setInterval(() => { try { all.push(new Uint8Array(1 << 20).fill(1)); } catch {} }, 2)';
    const service = await serve(t, { jobs: { a: { every: '1h', memory: '32M', script } } });
    const job = await service.job('a', ({ runs }) => runs);
    assert.deepEqual([job.failures, job.last_result], [1, 'killed for passing its memory limit of 32M']);
  });

  it("memory counts a command's whole group, and spares one within it", async (t) => {
    const holder = '(x=$(head -c 10000000 /dev/zero | tr "\\0" x); sleep 100; echo $x) &';
    const jobs = {
      group: { every: '1h', memory: '40M', command: `${holder.repeat(5)} wait` },
      modest: { every: '1h', memory: '40M', command: 'sleep 0.3' },
    };
    const service = await serve(t, { jobs });
    await service.logged(/group: failed .*memory limit of 40M/);
    await service.logged(/modest: finished/);
  });

  it('a service restarts on failure, with longer and longer waits', async (t) => {
    const service = await serve(t, { jobs: { a: { command: 'echo $PHASED_EVENT_TEXT; exit 3' } } });
    const waits = (await service.logged(/a: restarting in (\S+)/, 3)).map((match) => match[1]);
    assert.deepEqual(waits.slice(0, 3), ['250ms', '500ms', '1s']);
    assert.match(service.log, /\[a\] a is starting[^]*\[a\] a is restarting/);
  });

  it('restart: always and never, and a service that succeeds', async (t) => {
    const jobs = {
      always: { restart: 'always', command: ':' },
      never: { restart: 'never', command: 'false' },
      done: { command: ':' },
      reboot: { cron: '@reboot', command: 'false' },
    };
    const service = await serve(t, { jobs });
    await service.job('always', (job) => job.runs >= 3);
    for (const name of ['never', 'done', 'reboot']) {
      const { runs, state } = await service.job(name, (job) => job.runs);
      assert.deepEqual([name, runs, state], [name, 1, 'idle']);
    }
  });

  it('no group outlives a daemon that is killed', async (t) => {
    const closesAll = 'exec 0<&- 1>&- 2>&- 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-';
    const script = 'require("fs").appendFileSync("pids", process.pid + "\\n"); setInterval(() => {}, 1000)';
    const service = await serve(t, {
      jobs: { a: { command: `trap '' TERM HUP; ${closesAll}; ${FAMILY}; wait` }, b: { script } },
    });
    const pids = await service.written('pids', 4);
    assert.ok(pids.every(isAlive));
    await service.stop('SIGKILL');
    await allGone(pids);
  });

  it("a command gets a shell, the config's folder, its env, and nothing of the daemon's", async (t) => {
    const command =
      'pwd; echo "$PHASED_JOB $X ${X}" 100%; cat; ls /proc/self/fd | xargs; grep -E "^Sig(Ign|Blk)" /proc/self/status | grep -c "0000000$"';
    const service = await serve(t, { jobs: { a: { cron: never, env: { X: 'a b;$(c)' }, command } } });
    const { lines } = await service.ctl('run', 'a');
    assert.deepEqual(lines, [service.folder, 'a a b;$(c) a b;$(c) 100%', '0 1 2 3', '2']);
  });

  it('a run that cannot start fails, and the daemon goes on', async (t) => {
    const service = await serve(t, { jobs: { a: { cron: never, command: ':', env: { HUGE: 'x'.repeat(200_000) } } } });
    const run = await service.ctl('run', 'a');
    assert.deepEqual([run.status, run.stderr], [1, 'phased: a failed: cannot start: Argument list too long\n']);
    assert.equal(await service.stop(), 0);
  });
});
