// Other programs' habits: clients that half-close, the signals of log rotation, and $TZ.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { open } from 'node:fs/promises';
import net from 'node:net';
import { describe, it } from 'node:test';
import { binary, execute } from '../support.mjs';
import { awaiting, eventually, never, serve, Service, together } from './support.mjs';

/** Sends the text with a FIN behind it, as `nc -N` does, and resolves with all of the answer. */
async function ask(address, text) {
  let answer = '';
  for await (const chunk of net.connect(address).end(text).setEncoding('utf8')) answer += chunk;
  return answer;
}

describe('a client that half-closes', together, () => {
  it('gets its answer from the control socket', async (t) => {
    const jobs = { a: { cron: never, command: `echo began; ${awaiting('go')}; echo ended` } };
    const service = await serve(t, { state: 'state', jobs });
    const control = (request, end = '\n') => ask(service.path('state/control.sock'), JSON.stringify(request) + end);
    assert.match(await control({ command: 'status' }), /"jobs".*\n=0\n$/s);
    assert.match(await control({ command: 'status' }, ''), /"jobs".*\n=0\n$/s);
    const run = control({ command: 'run', job: 'a' });
    await service.logged(/began/);
    service.write('go');
    assert.equal(await run, '1began\n1ended\n=0\n');
    assert.equal(await control({ command: 'stop' }), '=0\n');
  });

  it('gets its answer from the listener', async (t) => {
    const jobs = { a: { webhook: { token: 'sesame' }, command: ':' } };
    const service = await serve(t, { listen: '127.0.0.1:0', jobs });
    const { hostname: host, port } = new URL(service.url);
    const send = (start, rest = '\r\n') => ask({ host, port }, `${start} HTTP/1.1\r\nHost: here\r\n${rest}`);
    const post = (token, size) =>
      send('POST /hooks/a', `Authorization: Bearer ${token}\r\nContent-Length: ${size}\r\n\r\n${'x'.repeat(size)}`);
    assert.match(await send('GET /healthz'), /^HTTP\/1.1 200 .*\r\n\r\nok\n$/s);
    assert.match(await send('GET /metrics'), /^HTTP\/1.1 200 .*process_start_time_seconds/s);
    assert.match(await post('wrong', 2), /^HTTP\/1.1 401 /);
    for (const size of [0, 2, 200_000])
      assert.match(await post('sesame', size), /^HTTP\/1.1 202 Accepted\r\n([^\r]+\r\n)+\r\naccepted\n$/);
    assert.equal((await service.job('a', (job) => job.runs >= 3 && job.state === 'idle')).runs, 3);
  });
});

describe('log rotation', together, () => {
  for (const signal of ['SIGHUP', 'SIGUSR1', 'SIGUSR2']) {
    it(`${signal} makes a log that was moved again`, async (t) => {
      const service = await serve(t, { log: { file: 'log' }, jobs: {} });
      await service.written('log');
      renameSync(service.path('log'), service.path('log.1'));
      service.child.kill(signal);
      await service.written('log');
      assert.equal(await service.stop(), 0);
    });
  }

  it('does not kill a daemon that is still reading its config', async (t) => {
    const service = new Service(t, { state: 'state', log: { file: 'log' }, jobs: {} });
    await execute('mkfifo', [service.path('slow.yaml')]);
    const daemon = spawn(binary, ['serve', service.path('slow.yaml')], { stdio: 'ignore' });
    t.after(() => daemon.kill('SIGKILL'));
    const config = await open(service.path('slow.yaml'), 'w');
    daemon.kill('SIGUSR1');
    daemon.kill('SIGUSR2');
    await config.writeFile(service.read('jobs.yaml'));
    await config.close();
    await eventually(() => service.read('log').includes('reopened'));
    daemon.kill();
    assert.deepEqual(await once(daemon, 'exit'), [0, null]);
  });

  it("by the program's name does not reach a job's processes", async (t) => {
    const script = `for (const pid of [process.pid, process.ppid])
      console.log(require('fs').readFileSync('/proc/' + pid + '/comm', 'utf8').includes('phased'))`;
    const service = await serve(t, { jobs: { a: { cron: never, script: `setTimeout(() => { ${script} }, 50)` } } });
    assert.deepEqual((await service.ctl('run', 'a')).lines, ['false', 'false']);
  });
});

describe('$TZ', together, () => {
  const check = (t, TZ, config) =>
    new Service(t, { jobs: { a: { cron: '0 12 1 1,7 *', command: ':' } }, ...config }).command(
      'check',
      ['--from', '2027-01-01T00:00:00Z', '--next', '2', '--json'],
      { TZ },
    );
  const offsets = ({ stdout }) => JSON.parse(stdout).jobs.a.next.map((time) => time.slice(-6));

  it('may be a POSIX rule, and one with no dates gets a warning', async (t) => {
    for (const rule of ['CET-1CEST', ':CET-1CEST', 'CET-1CEST-2', 'CET-1CEST,M3.5.0,M10.5.0/3']) {
      const checked = await check(t, rule);
      assert.deepEqual([offsets(checked), /no dates/.test(checked.stderr)], [['+01:00', '+02:00'], !/,/.test(rule)]);
    }
    assert.deepEqual(offsets(await check(t, '', { timezone: 'CET-1CEST' })), ['+01:00', '+02:00']);
    assert.deepEqual(offsets(await check(t, '')), ['+00:00', '+00:00']);
  });

  it('is a mistake if it means nothing and cron depends on it', async (t) => {
    const { status, stderr } = await check(t, 'Europe/Berln');
    assert.deepEqual([status, /\$TZ names .*did you mean `Europe\/Berlin`/.test(stderr)], [2, true]);
    assert.equal((await check(t, 'Europe/Berln', { timezone: 'UTC' })).stderr, '');
    const idle = await check(t, 'Europe/Berln', { jobs: {} });
    assert.deepEqual([idle.status, /warning: \$TZ/.test(idle.stderr)], [0, true]);
  });
});
