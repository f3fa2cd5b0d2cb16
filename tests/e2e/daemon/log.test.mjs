// The log, and keeping secrets out of it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import net from 'node:net';
import { describe, it } from 'node:test';
import { binary, execute, sanitized } from '../support.mjs';
import { awaiting, eventually, freePort, never, request, serve, Service, statusField, together } from './support.mjs';

const listen = '127.0.0.1:0';
const flood = { every: '1h', command: 'yes a line of output that goes on and on | head -c 60000000' };
const dropped = async (service) =>
  Number(/^phased_log_dropped_lines_total (\d+)/m.exec((await request(`${service.url}/metrics`)).text)[1]);

/** Runs `flood`, and checks that the daemon held little of it. */
async function weather(service) {
  await service.job('flood', (job) => job.runs);
  assert.ok((await dropped(service)) > 0);
  assert.ok(sanitized || statusField(service.pid, 'VmHWM') < 20_000);
}

describe('the log', together, () => {
  it('has a line for each line, and output stays text', async (t) => {
    const command = String.raw`printf 'one\r\nt'; sleep 0.05; printf 'wo\n\033[2Jx\ry\377\000\tz\n\nend'`;
    const service = await serve(t, { jobs: { a: { command } } });
    await service.logged(/finished/);
    assert.deepEqual(
      service.matches(/^\S+ \[a\] (.*)$/).map((match) => match[1]),
      ['one', 'two', '\\x1b[2Jx\\x0dy\ufffd\\x00\tz', '', 'end'],
    );
  });

  it('can be JSON lines in a file', async (t) => {
    const service = await serve(t, {
      log: { file: 'out.log', format: 'json' },
      jobs: { a: { restart: 'never', command: String.raw`printf '"\\\033\377é\n' >&2; false` } },
    });
    const lines = (await service.written('out.log', 4)).map((line) => JSON.parse(line));
    assert.ok(lines.every(({ time }) => Date.parse(time)));
    assert.deepEqual(
      { ...lines[1], time: 0 },
      { time: 0, level: 'info', job: 'a', stream: 'stderr', message: '"\\\x1b\ufffdé' },
    );
    assert.deepEqual([lines[2].level, lines[2].job, service.log], ['error', 'a', '']);
  });

  it('loses nothing of a burst, and splits only lines over the limit', async (t) => {
    const jobs = { many: { command: 'seq 200000' }, long: { script: 'console.log("é€".repeat(100000))' } };
    const service = await serve(t, { log: { file: 'out.log' }, jobs });
    await service.job('many', (job) => job.runs);
    await service.job('long', (job) => job.runs);
    await service.stop();
    const outputOf = (name) => service.linesOf('out.log').flatMap((line) => line.split(` [${name}] `)[1] ?? []);
    assert.equal(outputOf('many').filter((text, i) => text === String(i + 1)).length, 200000);
    assert.deepEqual([outputOf('long').length, outputOf('long').join('') === 'é€'.repeat(100000)], [8, true]);
  });

  it('is opened again after logrotate moves it', async (t) => {
    const service = await serve(t, { log: { file: 'out.log' }, jobs: { a: { cron: never, command: 'echo hello' } } });
    for (const nudge of [
      () => service.child.kill('SIGUSR1'),
      () => service.child.kill('SIGHUP'),
      () => service.ctl('run', 'a'),
    ]) {
      await service.written('out.log');
      renameSync(service.path('out.log'), service.path('out.log.1'));
      await nudge();
    }
    await eventually(() => service.read('out.log').includes('[a] hello'));
  });

  it('with a stalled reader blocks nothing, and owns up to what it dropped', async (t) => {
    const service = await serve(t, { listen, jobs: { flood } }, { reads: false });
    await weather(service);
    service.readLog();
    await service.logged(/dropped \d+ lines of the log: its reader was too slow, past the limit of 1 MiB/);
    await service.logged(/flood: finished/);
  });

  it('with a stalled reader does not keep the daemon from stopping', async (t) => {
    const service = await serve(t, { jobs: { a: { command: 'seq 100000' } } }, { reads: false });
    await service.job('a', (job) => job.runs);
    assert.equal(await service.stop(), 0);
  });

  it('has no half line where a file could not grow', async (t) => {
    const before = ['sh', '-c', 'ulimit -f 2048; exec "$@"', 'sh'];
    const service = await serve(
      t,
      { log: { file: 'out.log', format: 'json' }, jobs: { a: { command: 'seq 100000' } } },
      { before },
    );
    await service.job('a', (job) => job.runs);
    assert.equal(await service.stop(), 0);
    assert.ok(
      service
        .read('out.log')
        .trimEnd()
        .split('\n')
        .every((line) => JSON.parse(line).time),
    );
  });

  it('on a full disk blocks nothing', async (t) => {
    const service = await serve(t, { listen, log: { file: '/dev/full' }, jobs: { flood } });
    await weather(service);
    assert.equal(await service.stop(), 0);
  });
});

describe('secrets', together, () => {
  const SECRET = 'hunter2 "and/more"';
  const env = { SECRET, SHORT: 'abc' };

  it('are masked in output, status, alerts and errors', async (t) => {
    const script = `const { S, T } = job.env;
      console.log(S, T, JSON.stringify(S), encodeURIComponent(S), S.length);
      process.stdout.write('x'.repeat(65530) + S.slice(0, 9));
      setTimeout(() => { console.log(S.slice(9)); throw new Error(S); }, 30);`;
    const jobs = {
      a: { cron: never, env: { S: '${SECRET}', T: '${SHORT}' }, script, on_failure: 'alert' },
      b: { every: '1h', http: { url: `http://127.0.0.1:${await freePort()}/\${KEY}` } },
      alert: { command: 'cat >events' },
    };
    const service = await serve(t, { state: 'state', jobs }, { env: { ...env, KEY: 'hunter2key' } });
    const run = await service.ctl('run', 'a');
    assert.equal(run.lines[0], `*** abc "***" *** ${SECRET.length}`);
    await service.job('alert', (job) => job.runs);
    assert.match(service.read('events'), /Error: \*\*\*/);
    service.configure({ state: 'state', jobs: { a: { every: '${SECRET}', command: ':' } } });
    const reload = await service.ctl('reload');
    assert.match(reload.stderr, /`\*\*\*` is not a duration/);
    await service.logged(/refused/);
    const status = await service.ctl('status');
    assert.doesNotMatch(
      [
        run.stdout,
        run.stderr,
        status.stdout,
        reload.stderr,
        service.log,
        service.read('events'),
        await service.sql('.dump'),
      ].join(),
      /hunt|more/,
    );
  });

  it('are masked by `run`, but for a stdout that is redirected, which is data', async (t) => {
    const jobs = { a: { env: { S: '${SECRET}' }, command: 'echo "$S"; echo "$S" >&2' } };
    const service = new Service(t, { jobs }, { env });
    const { stdout, stderr } = await service.command('run');
    assert.deepEqual([stdout, stderr], [`${SECRET}\n`, '***\n']);
    const terminal = await execute('script', ['-qec', '"$P" run "$C"', '/dev/null'], {
      env: { ...service.env, P: binary, C: service.config, SHELL: '/bin/sh' },
    });
    assert.equal(terminal.stdout, '***\r\n***\r\n');
  });

  it("and scripts stay off a process's command line", async (t) => {
    const script = 'console.log(require("fs").readFileSync("/proc/self/cmdline", "utf8").split("\\0").join(" "))';
    const service = await serve(t, { jobs: { a: { cron: never, env: { S: '${SECRET}' }, script } } }, { env });
    assert.deepEqual((await service.ctl('run', 'a')).lines, [`phased run ${service.config} --job a `]);
  });
});

describe('the control socket', () => {
  it('answers a request that it cannot understand, and outlives a client that leaves', async (t) => {
    const service = await serve(t, {
      state: 'state',
      jobs: { a: { cron: never, command: `echo began; ${awaiting('go')}; echo ended` } },
    });
    const send = async (text) => {
      const socket = net.connect(service.path('state/control.sock')).on('error', () => {});
      socket.write(text);
      const [answer] = await once(socket.setEncoding('utf8'), 'data');
      socket.destroy();
      return answer;
    };
    for (const text of ['hello\n', '{"command": "run"}\n', '{"command": 1}\n'])
      assert.match(await send(text), /does not understand.*\n=2\n$/);
    assert.match(await send('x'.repeat(70_000)), /over the limit of 64 KiB\n=2\n$/);
    assert.match(await send('{"command": "run", "job": "a"}\n'), /^1began\n/);
    await service.status(); // answered after the daemon has seen the other client leave
    service.write('go');
    await service.logged(/\[a\] ended\n.*a: finished/);
  });
});
