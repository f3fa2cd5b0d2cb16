// on_failure and on_recovery, and the checks of http jobs.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { execute, folderWith } from '../support.mjs';
import { awaiting, eventually, freePort, never, request, serve, serveAt, Service, site, together } from './support.mjs';

const flaky = {
  every: '40ms',
  command: 'echo first >&2; echo "no disk" >&2; [ -e well ] || exit 4',
  on_failure: 'alert',
  on_recovery: 'alert',
};
const recorder = { command: 'cat >>events' };
const eventsOf = async (service, count) => (await service.written('events', count)).map((line) => JSON.parse(line));

async function moreRuns(service, name) {
  const { runs } = await service.job(name);
  await service.job(name, (job) => job.runs >= runs + 3);
}

describe('alerts', together, () => {
  it('fire once for each change, and say which job and why', async (t) => {
    const service = await serve(t, { jobs: { a: { ...flaky, fail_after: 3 }, alert: recorder } });
    const [{ time, ...failure }] = await eventsOf(service, 1);
    assert.ok(Date.parse(time));
    assert.deepEqual(failure, {
      type: 'failure',
      job: 'a',
      text: 'a is failing: exit status 4: no disk',
      result: 'exit status 4',
      stderr: 'first\nno disk\n',
      exit: 4,
      failures: 3,
    });
    await moreRuns(service, 'a');
    service.write('well');
    await eventsOf(service, 2);
    await moreRuns(service, 'a');
    assert.deepEqual(
      (await eventsOf(service, 2)).map((event) => event.text),
      [failure.text, 'a has recovered'],
    );
  });

  it("give a script's error as the reason", async (t) => {
    const a = {
      every: '1h',
      script: 'console.error("x".repeat(9000)); throw new TypeError("no luck")',
      on_failure: 'alert',
    };
    const service = await serve(t, {
      jobs: { a, alert: { script: 'console.log(job.event.text, job.event.stderr.length)' } },
    });
    await service.logged(/\[alert\] a is failing: exit status 1: TypeError: no luck 2048$/);
  });

  it('are not repeated by a reload or a restart', async (t) => {
    const service = await serve(t, { jobs: { a: flaky, alert: recorder } });
    await service.job('alert', (job) => job.runs);
    service.configure({ jobs: { a: { ...flaky, every: '41ms' }, alert: recorder } });
    await service.ctl('reload');
    await moreRuns(service, 'a');
    await service.stop();
    await service.start();
    await moreRuns(service, 'a');
    await service.stop();
    service.write('well');
    await service.start();
    assert.deepEqual(
      (await eventsOf(service, 2)).map((event) => event.type),
      ['failure', 'recovery'],
    );
  });

  it('queue when many jobs fail at once', async (t) => {
    const names = Array.from({ length: 300 }, (_, i) => `j${i}`);
    const check = { every: '1h', http: `http://127.0.0.1:${await freePort()}/`, on_failure: 'alert' };
    const hook = await site(t, () => {});
    const service = await serve(t, {
      jobs: { ...Object.fromEntries(names.map((name) => [name, check])), alert: { http: hook.url } },
    });
    await service.job('alert', (job) => job.queued === 299);
    await service.stop('SIGINT').then(() => (hook.answer = (_, response) => response.end()));
    await service.start();
    assert.equal((await service.job('alert', (job) => job.state === 'idle')).runs, 300);
  });

  it('are retried with back-off, and in order', async (t) => {
    const service = await serve(t, { jobs: { a: flaky, alert: { command: '[ -e up ] && cat >>events' } } });
    await service.logged(/alert: retrying in 1s/);
    service.write('well');
    await service.logged(/alert: retrying in 2s/);
    await service.job('alert', (job) => job.queued === 2);
    service.write('up');
    assert.deepEqual(
      (await eventsOf(service, 2)).map((event) => event.type),
      ['failure', 'recovery'],
    );
  });

  it("that always fail do not hold up other jobs' alerts", async (t) => {
    const late = { every: '1h', command: `${awaiting('go')}; false`, on_failure: 'alert' };
    const service = await serve(t, {
      jobs: { a: flaky, late, alert: { command: '[ $PHASED_EVENT_JOB = late ] && cat >>events' } },
    });
    await service.logged(/alert: retrying/);
    service.write('go');
    assert.equal((await eventsOf(service, 1))[0].job, 'late');
  });

  for (const [overlap, on_recovery] of [
    ['queue', 'alert'],
    ['skip', 'alert'],
    ['queue', 'other'],
  ]) {
    it(`that can never succeed are dropped once a later one arrives: ${overlap}, ${on_recovery}`, async (t) => {
      const alert = { overlap, command: '[ $PHASED_EVENT_TYPE = recovery ] && cat >>events' };
      const jobs = { a: { ...flaky, on_recovery }, alert, [on_recovery]: alert };
      const service = await serve(t, { state: 'state', jobs });
      await service.logged(/alert: retrying in 2s/);
      service.write('well');
      assert.equal((await eventsOf(service, 1))[0].type, 'recovery');
      await service.logged(/error: alert: dropped an alert, because a later .*It said: a is failing/);
      await service.stop();
      assert.equal(await service.sql('SELECT count(*) FROM queue'), '0');
    });
  }

  for (const overlap of ['queue', 'allow']) {
    it(`keep their order when the first fails once, with the second behind it: ${overlap}`, async (t) => {
      const command = `[ -e tried ] || { touch tried; ${awaiting('go')}; exit 1; }; cat >>events`;
      const service = await serve(t, { jobs: { a: flaky, alert: { overlap, command } } });
      await service.job('alert', (job) => job.running);
      service.write('well');
      await service.job('alert', (job) => job.queued);
      service.write('go');
      assert.deepEqual(
        (await eventsOf(service, 2)).map((event) => event.type),
        ['failure', 'recovery'],
      );
    });
  }

  it('are not dropped because another job has told of the same', async (t) => {
    const targets = ['slow', 'quick'];
    const a = { ...flaky, on_failure: targets, on_recovery: targets };
    const slow = { command: '[ -e up ] && cat >>events' };
    const service = await serve(t, { jobs: { a, slow, quick: { command: ':' } } });
    await service.logged(/slow: retrying/);
    service.write('well');
    await service.logged(/quick: finished/, 2);
    assert.equal((await service.job('slow', (job) => job.queued === 2)).last_ok, false);
    assert.doesNotMatch(service.log, /dropped/);
  });

  it('are given up after a day', async (t) => {
    const config = { listen: '127.0.0.1:0', state: 'state', jobs: { a: flaky, alert: { command: 'false' } } };
    const service = await serveAt(t, '2027-01-01T10:00:00Z', config);
    await service.logged(/alert: retrying/);
    await service.stop();
    assert.equal(await service.sql('SELECT count(*) FROM queue'), '1');
    service.jump(86_400_000 + 60_000);
    await service.start();
    await service.logged(/error: alert: gave up on an alert .*It said: a is failing: exit status 4: no disk/);
    assert.match((await request(`${service.url}/metrics`)).text, /^phased_alerts_dropped_total 1$/m);
    await eventually(async () => (await service.sql('SELECT count(*) FROM queue')) === '0');
  });

  it("count a service's crashes as in a row while they are under ten minutes apart", async (t) => {
    const command = `echo >>starts; ${awaiting('crash')}; rm crash; false`;
    const a = { command, fail_after: 2, on_failure: 'alert', on_recovery: 'alert' };
    const service = await serveAt(t, '2027-01-01T10:00:00Z', { jobs: { a, alert: recorder } });
    let starts = 0;
    async function stayUp(ms) {
      await service.written('starts', ++starts);
      service.jump(ms, ms, ms);
      await service.status();
    }
    for (const [seconds, failing] of [
      [11, false],
      [601, false],
      [11, true],
      [11, true],
    ]) {
      await stayUp(seconds * 1000);
      service.write('crash');
      assert.equal((await service.job('a', (job) => job.runs === starts)).failing, failing);
    }
    await stayUp(11_000);
    assert.ok((await service.job('a')).failing);
    service.jump(600_000, 600_000, 600_000);
    await service.job('a', (job) => !job.failing);
    assert.deepEqual(
      (await eventsOf(service, 2)).map((event) => event.type),
      ['failure', 'recovery'],
    );
  });

  it('that fail once their job has been removed wait for its return', async (t) => {
    const other = { cron: never, command: ':' };
    const a = { every: '1h', command: 'false', on_failure: 'alert' };
    const alert = { command: `echo trying; ${awaiting('go')}; false` };
    const service = await serve(t, { grace: '1h', jobs: { a, alert } });
    await service.logged(/trying/);
    service.configure({ grace: '1h', jobs: { other } });
    await service.ctl('reload');
    service.write('go');
    await service.logged(/alert: ended: exit status 1/);
    service.configure({ jobs: { other: { ...other, on_failure: 'alert' }, alert: recorder } });
    await service.ctl('reload');
    assert.equal((await eventsOf(service, 1))[0].job, 'a');
  });

  it('go out although every slot is taken', async (t) => {
    const a = { cron: never, http: `http://127.0.0.1:${await freePort()}/`, on_failure: 'alert' };
    const service = await serve(t, {
      concurrency: 1,
      jobs: { hog: { every: '1h', command: 'sleep 1000' }, a, alert: recorder },
    });
    await service.job('hog', (job) => job.running);
    await service.ctl('run', 'a');
    assert.equal((await eventsOf(service, 1))[0].job, 'a');
  });

  it('tell of a service that crashes, and when it has stayed up', async (t) => {
    const a = {
      command: '[ -e well ] && exec sleep 100; touch well; false',
      on_failure: 'alert',
      on_recovery: 'alert',
    };
    const service = await serve(t, { grace: '1h', jobs: { a, alert: recorder } });
    assert.deepEqual(
      (await eventsOf(service, 2)).map((event) => event.result),
      ['exit status 1', 'still running'],
    );
    assert.equal(await service.stop(), 0, 'a settled service is not waited for');
  });
});

describe('http jobs', together, () => {
  async function check(t, http, env) {
    const { status, stdout, stderr } = await new Service(t, { jobs: { a: { cron: never, http } } }, { env }).command(
      'run',
    );
    return `${status} ${(stdout + stderr).trim().split('\n').at(-1).replace(/ in \S+$/, '')}`;
  }

  it('send the method, headers and body', async (t) => {
    const server = await site(t);
    assert.equal(
      await check(t, { url: `${server.url}/x?y`, method: 'put', headers: { 'X-Key': 'k' }, body: 'é' }),
      '0 a: HTTP 200',
    );
    const [{ method, url, headers, body }] = server.requests;
    assert.deepEqual([method, url, headers['x-key'], body], ['PUT', '/x?y', 'k', 'é']);
  });

  it('check the status', async (t) => {
    const { url } = await site(t, (request, response) =>
      response.writeHead(Number(request.url.slice(1)), { location: '/204' }).end(),
    );
    assert.equal(await check(t, { url: `${url}/500` }), '1 phased: a failed: unexpected HTTP status 500');
    assert.equal(await check(t, { url: `${url}/302` }), '0 a: HTTP 204');
    assert.equal(await check(t, { url: `${url}/302`, expect: '3xx' }), '0 a: HTTP 302');
    assert.equal(await check(t, { url: `${url}/404`, expect: [200, 404] }), '0 a: HTTP 404');
    assert.equal(
      await check(t, { url: `${url}/200`, expect: '201-204' }),
      '1 phased: a failed: unexpected HTTP status 200',
    );
  });

  it('find text across chunks of a large body', async (t) => {
    const { url } = await site(t, (_, response) =>
      response.write(`${'x'.repeat(3_000_000)}nee`, () => setTimeout(() => response.end('dle'), 30)),
    );
    assert.equal(await check(t, { url, contains: 'needle' }), '0 a: HTTP 200');
    assert.equal(
      await check(t, { url, contains: 'needles' }),
      '1 phased: a failed: the body does not contain `needles`',
    );
  });

  it('time out, and fail on a cut body', async (t) => {
    const silent = await site(t, () => {});
    assert.equal(
      await check(t, { url: silent.url, timeout: '100ms' }),
      '1 phased: a failed: timed out, with an http timeout of 100ms',
    );
    const cut = await site(t, (_, response) =>
      response.writeHead(200, { 'content-length': 9 }).write('ok', () => response.destroy()),
    );
    assert.match(await check(t, { url: cut.url, contains: 'ok' }), /^1 /);
  });

  it('retry with back-off, as one run', async (t) => {
    const server = await site(t, (_, response) => response.writeHead(server.requests.length < 3 ? 503 : 200).end());
    assert.equal(await check(t, { url: server.url, retries: 5 }), '0 a: HTTP 200 (attempt 3)');
    const [first, second, third] = server.requests.map((request) => request.at);
    assert.ok(second - first > 490 && third - second > 990);
  });

  it('check the certificate, on a reused connection too', async (t) => {
    const folder = folderWith(t);
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(folder, name));
    const options =
      '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 10 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    await execute('openssl', ['req', ...options.split(' '), '-keyout', key, '-out', cert]);
    const { url } = await site(t, undefined, { key: readFileSync(key), cert: readFileSync(cert) });
    rmSync(key);
    const env = { SSL_CERT_FILE: cert };
    assert.match(await check(t, { url }), /^1 .*certificate/);
    assert.match(
      await check(t, { url, cert_valid_for: '14d' }, env),
      /^1 .*the certificate expires in (9d23h|10d), and cert_valid_for is 14d/,
    );
    const service = await serve(t, { jobs: { a: { every: '50ms', http: { url, cert_valid_for: '7d' } } } }, { env });
    assert.equal((await service.job('a', (job) => job.runs >= 3)).failures, 0);
  });
});
