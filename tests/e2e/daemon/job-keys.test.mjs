// As whom, where and when a job runs, and what follows its end.
import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { describe, test } from 'node:test';
import { execute } from '../support.mjs';
import { eventually, never, serve, serveAt, Service, together } from './support.mjs';

const asRoot = { skip: process.getuid() !== 0 && 'only root can change the user' };
const runOne = (t, job, options) => new Service(t, { jobs: { a: job } }, options).command('run', ['--job', 'a']);

describe('job keys', together, () => {
  test('runs for `on_success` keep to `concurrency`', async (t) => {
    const next = { command: 'mkdir busy && sleep 0.3 && rmdir busy' };
    const first = { cron: never, command: 'true', on_success: ['b', 'c'] };
    const service = await serve(t, { concurrency: 1, jobs: { first, b: next, c: next } });
    await service.ctl('run', 'first');
    await service.logged(/\bb\b.*finished in/);
    await service.logged(/\bc\b.*finished in/);
  });

  test("`user` gives that user's ids and variables, and not the daemon's secrets", asRoot, async (t) => {
    const command = 'id; echo "$HOME $LOGNAME $USER $SHELL $PATH $PASSED ${NAMED:-unset}"; env | grep -c hidden; echo ok >/dev/stderr';
    const env = { NAMED: 'hidden', OTHER: 'hidden', GIVEN: 'given' };
    const { lines, stderr } = await runOne(t, { user: 'daemon', cwd: '/', command, env: { PASSED: '${GIVEN}' } }, { env });
    const home = (await execute('getent', ['passwd', 'daemon'])).stdout.split(':')[5];
    assert.deepEqual(lines, [
      (await execute('id', ['daemon'])).lines[0],
      `${home} daemon daemon /bin/sh /usr/local/bin:/usr/bin:/bin given unset`,
      '0',
    ]);
    assert.equal(stderr, 'ok\n');
  });

  test("another user's script keeps its state, and the daemon stays root", asRoot, async (t) => {
    const script = `job.state.n = (job.state.n ?? 0) + 1;
      console.log(job.state.n, /^Uid:\\s(\\d+)/m.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1])`;
    const jobs = { a: { cron: never, user: 1, script }, b: { cron: never, command: 'id -u' } };
    const service = new Service(t, { jobs });
    await service.start();
    assert.match((await service.ctl('run', 'a')).stderr, /cannot start as \w+ in .*: Permission denied/);
    chmodSync(service.folder, 0o755);
    assert.deepEqual((await service.ctl('run', 'a')).lines, ['1 1']);
    assert.deepEqual((await service.ctl('run', 'a')).lines, ['2 1']);
    assert.deepEqual((await service.ctl('run', 'b')).lines, ['0']);
    assert.match((await service.command('compare', ['--job', 'a'])).stderr, /run this command as that user/);
  });

  test("another user's job cannot have a variable by naming it", async (t) => {
    const jobs = { a: { user: process.getuid(), command: 'echo $ONE' }, b: { user: 'daemon', command: 'echo $ONE' } };
    const service = new Service(t, { env_file: 'env', jobs }, { files: { env: 'ONE=1' } });
    assert.deepEqual((await service.command('run', ['--job', 'a'])).lines, ['1']);
    const { stderr } = await service.command('check');
    assert.match(stderr, /job `b` uses \$ONE, which nothing sets: set it in `env`, since the job has a `user`/);
    assert.doesNotMatch(stderr, /job `a`/);
  });

  test('`cwd` is from the config or the home folder, and a missing one is named', async (t) => {
    const files = { 'sub/x': '' };
    assert.match((await runOne(t, { cwd: 'sub', command: 'echo $PWD *' }, { files })).stdout, /\/sub x\n/);
    assert.match((await runOne(t, { cwd: 'sub', script: 'console.log(process.cwd())' }, { files })).stdout, /\/sub\n/);
    const home = new Service(t, 'jobs: {a: {cwd: ~, command: pwd}}', { env: { HOME: '/usr' } });
    assert.deepEqual((await home.command('run', ['--job', 'a'])).lines, ['/usr']);
    const gone = new Service(t, 'jobs:\n  a:\n    cwd: gone\n    command: pwd');
    assert.match((await gone.command('check')).stderr, /jobs.yaml:3: warning: there is no folder .*\/gone/);
    assert.match((await gone.command('run')).stderr, /cannot start in .*\/gone: No such file/);
  });

  test('`shell` is words or a list', async (t) => {
    const command = 'false | true';
    assert.equal((await runOne(t, { command })).status, 0);
    for (const shell of ['bash -o pipefail -c', 'bash -o pipefail', ['bash', '-o', 'pipefail', '-c']])
      assert.equal((await runOne(t, { shell, command })).status, 1, shell);
    assert.deepEqual((await runOne(t, { shell: 'bash', command: 'echo {1..3}' })).lines, ['1 2 3']);
  });

  test("`timezone` is for one job's cron and TZ", async (t) => {
    const job = { cron: '30 2 * * *', command: 'echo $TZ' };
    const service = new Service(t, { timezone: 'UTC', jobs: { a: { ...job, timezone: 'Asia/Tokyo' }, b: job } });
    const { stdout } = await service.command('check', ['--json', '--next', '1', '--from', '2030-01-01T00:00:00Z']);
    const { a, b } = JSON.parse(stdout).jobs;
    assert.deepEqual([a.next[0], b.next[0]].map(Date.parse), ['2030-01-01T17:30Z', '2030-01-01T02:30Z'].map(Date.parse));
    assert.deepEqual((await service.command('run', ['--job', 'a'])).lines, ['Asia/Tokyo']);
  });

  test('`jitter` spreads runs, and a reload or a restart loses none that it has put off', async (t) => {
    const names = Array.from({ length: 12 }, (_, i) => `j${i}`);
    const jobs = Object.fromEntries(names.map((name) => [name, { cron: '0 0 * * *', jitter: '12h', command: 'true' }]));
    const service = await serveAt(t, '2030-01-01T20:00:00Z', { timezone: 'UTC', state: 'state', jobs });
    const times = async () => Object.values((await service.status()).jobs).map((job) => Date.parse(job.next));
    const midnight = Date.parse('2030-01-02T00:00:00Z');
    const first = await times();
    assert.ok(first.every((time) => time >= midnight && time <= midnight + 12 * 3600e3) && new Set(first).size > 6);
    const late = (list) => list.filter((_, i) => first[i] > midnight + 3600e3);
    await service.stop();
    service.jump(4 * 3600e3 + 60e3);
    await service.start();
    assert.deepEqual(late(await times()), late(first));
    await service.ctl('reload');
    assert.deepEqual(late(await times()), late(first));
  });

  test('a `jitter` longer than the period still lets runs come', async (t) => {
    const service = await serve(t, {
      defaults: { jitter: '1h' },
      jobs: { a: { every: '50ms', command: 'echo >>a' }, b: { cron: '* * * * * *', command: 'echo >>b' } },
    });
    assert.ok((await service.written('a', 5)) && (await service.written('b', 2)));
  });

  test('`retries` come before a failure counts, and `on_*` call each job of a list', async (t) => {
    const note = (name) => ({ command: `echo $PHASED_EVENT_TYPE $PHASED_EVENT_JOB $(wc -l <$PHASED_EVENT_JOB) >>${name}` });
    const service = await serve(t, {
      defaults: { on_failure: ['x', 'y'], on_success: ['x', 'y'], retries: 1 },
      jobs: {
        flaky: { every: '1h', command: 'echo >>flaky; [ $(wc -l <flaky) = 2 ]' },
        broken: { every: '1h', command: 'echo >>broken; false' },
        x: note('x'),
        y: note('y'),
      },
    });
    for (const name of ['x', 'y'])
      assert.deepEqual((await service.written(name, 2)).sort(), ['failure broken 2', 'success flaky 2']);
    assert.equal(service.matches('flaky: is failing').length, 0);
  });

  test('`on_success` follows every success, and its failure is not repeated like an alert', async (t) => {
    const service = await serve(t, {
      jobs: { a: { cron: never, command: 'true', on_success: 'b' }, b: { command: 'false' } },
    });
    for (const runs of [1, 2]) {
      await service.ctl('run', 'a');
      const job = await service.job('b', ({ failures }) => failures >= runs);
      assert.deepEqual([job.failures, job.queued, job.state], [runs, 0, 'idle']);
    }
    await eventually(async () => /success/.test((await service.ctl('history', 'b')).stdout));
  });

  test('a run that an operator kills is not retried', async (t) => {
    const service = await serve(t, { jobs: { a: { every: '1h', retries: 5, command: 'sleep 1000' } } });
    await service.job('a', (job) => job.running);
    await service.ctl('kill', 'a');
    const job = await service.job('a', ({ failures }) => failures);
    assert.deepEqual([job.state, job.failing], ['idle', true]);
  });

  test('each mistake has its line', async (t) => {
    for (const [text, message] of [
      ['user: no-such-user', /no user `no-such-user`/],
      ['shell: no-such-shell -c', /cannot find the program `no-such-shell`/],
      ['shell: sh -c "a b"', /write it as a list/],
      ['shell: []', /names no program/],
      ['timezone: Asia/Tokio', /did you mean `Asia\/Tokyo`/],
      ['jitter: 5m', /add `every` or `cron`/],
      ['retries: 2', /a service has `restart`/],
      ['on_success: [b, b]', /names `b` twice/],
      ['on_success: [b, nothing]', /unknown job `nothing`/],
      ['on_success: [b, a]', /makes a cycle/],
    ]) {
      const service = new Service(t, `jobs:\n  a:\n    command: date\n    ${text}\n  b: {command: date}\n`);
      const { status, stderr } = await service.command('check');
      assert.equal(status, 2, text);
      assert.match(stderr, new RegExp(`jobs.yaml:4: .*${message.source}`));
    }
  });
});
