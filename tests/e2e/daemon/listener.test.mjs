// /healthz, /metrics and webhooks.
import assert from 'node:assert/strict';
import http from 'node:http';
import { describe, it } from 'node:test';
import { execute, needing } from '../support.mjs';
import { assertExposition } from './exposition.mjs';
import { awaiting, never, request, serve, together } from './support.mjs';

const promtool = await needing('promtool');
const listen = '127.0.0.1:0';
const TOKEN = 'correct horse';
const webhook = { token: TOKEN };
const bodiesOf = async (service, count) =>
  (await service.written('events', count)).map((line) => JSON.parse(line).body);
const gated = { webhook, command: `${awaiting('go')}; cat >>events` };

describe('the listener', together, () => {
  it('answers /healthz, and refuses what it does not have', async (t) => {
    const { url } = await serve(t, { listen, jobs: {} });
    assert.deepEqual(await request(`${url}/healthz`).then(({ status, text }) => [status, text]), [200, 'ok\n']);
    const missing = [404, undefined, 'not found: try /, /status, /healthz, /metrics, /hooks/JOB or /ping/JOB\n'];
    for (const [method, path, wanted] of [
      ['HEAD', '/healthz', [200, undefined, '']],
      ['GET', '/healthz/more', missing],
      ['POST', '/hooks', missing],
      ['POST', '/metrics', [405, 'GET, HEAD', 'method not allowed\n']],
      ['GET', '/hooks/a', [405, 'POST', 'method not allowed\n']],
    ]) {
      const { status, headers, text } = await request(url + path, { method });
      assert.deepEqual([status, headers.allow, text], wanted, `${method} ${path}`);
    }
  });

  it('loses no webhook to a shortage of descriptors, and listens again afterwards', async (t) => {
    const service = await serve(t, { listen, jobs: { a: { webhook, command: 'cat >>events' } } });
    const allow = (most) => execute('prlimit', [`--pid=${service.pid}`, `--nofile=${most}:`]);
    assert.equal((await service.post('a', TOKEN, 'before')).status, 202);
    await service.logged(/a: finished/);

    // One connection is in before the shortage, and one waits through it.
    const agent = new http.Agent({ keepAlive: true });
    await request(`${service.url}/healthz`, { agent });
    await allow(3);
    const waiting = service.post('a', TOKEN, 'after');
    const headers = { authorization: `Bearer ${TOKEN}` };
    const during = await request(`${service.url}/hooks/a`, { agent, method: 'POST', headers, body: 'during' });
    assert.equal(during.status, 202);
    await service.logged(/cannot start: Too many open files/);
    await allow(256);
    agent.destroy();
    assert.equal((await waiting).status, 202);
    assert.deepEqual(await bodiesOf(service, 3), ['before', 'during', 'after']);
  });

  it('gives metrics', async (t) => {
    const idle = Object.fromEntries(Array.from({ length: 600 }, (_, i) => [`idle${i}`, { cron: never, command: ':' }]));
    const service = await serve(t, {
      listen,
      jobs: { 'say "hi" \\': { every: '1h', command: ':' }, bad: { every: '1h', command: 'false' }, ...idle },
    });
    await service.logged(/finished|failed/, 2);
    const { text, headers } = await request(`${service.url}/metrics`);
    assert.match(headers['content-type'], /^text\/plain; version=0\.0\.4/);
    assertExposition(text);
    for (const wanted of [
      /^phased_job_runs_total\{phased_job="say \\"hi\\" \\\\"\} 1$/m,
      /^phased_job_failures_total\{phased_job="bad"\} 1$/m,
      /^phased_job_failing\{phased_job="bad"\} 1$/m,
      /^phased_job_duration_seconds_count\{phased_job="bad"\} 1$/m,
      /^phased_job_last_success_timestamp_seconds\{phased_job="say.*\} \d{10}\./m,
      /^phased_loop_lag_seconds_count [1-9]/m,
      /^phased_loop_phase_seconds_total\{phase="poll"\} [\d.]*[1-9]/m,
      /^phased_schedule_lateness_seconds_bucket\{le="\+Inf"\} 2$/m,
    ]) {
      assert.match(text, wanted);
    }
    assert.equal(text.match(/^phased_job_runs_total/gm).length, 602);
  });

  it('gives metrics that promtool accepts', promtool, async (t) => {
    const service = await serve(t, { listen, jobs: { 'a "b"': { every: '1h', command: ':' } } });
    const { text } = await request(`${service.url}/metrics`);
    const { status, stdout, stderr } = await execute('promtool', ['check', 'metrics'], { input: text });
    assert.equal(status, 0, stdout + stderr);
  });
});

describe('webhooks', together, () => {
  it('need their token', async (t) => {
    const service = await serve(t, {
      listen,
      jobs: { a: { webhook, command: 'cat >>events' }, plain: { cron: never, command: ':' } },
    });
    for (const token of [undefined, 'wrong', TOKEN.slice(0, -1), `${TOKEN}x`])
      assert.equal((await service.post('a', token, 'no')).status, 401);
    assert.equal((await service.post('plain', TOKEN)).status, 404);
    assert.equal((await service.post('missing', TOKEN)).status, 404);
    assert.equal((await service.post('a', TOKEN, 'yes')).status, 202);
    assert.deepEqual(await bodiesOf(service, 1), ['yes']);
  });

  it('hand over headers, query and body, but not the token', async (t) => {
    const script =
      'const { type, headers, query, body, body_base64 } = job.event; console.log(JSON.stringify([type, headers["x-kind"], headers.authorization, query, body, body_base64]))';
    const service = await serve(t, { listen, jobs: { 'dé ploy': { webhook, script } } });
    await service.post(`${encodeURIComponent('dé ploy')}?ref=a%20b`, TOKEN, '{"é":\n"\0"}', { 'X-Kind': 'push' });
    await service.post(encodeURIComponent('dé ploy'), TOKEN, Buffer.from([0xff, 1]));
    assert.deepEqual(
      (await service.logged(/ploy\] (.*)/, 2)).map((match) => JSON.parse(match[1])),
      [
        ['webhook', 'push', null, { ref: 'a b' }, '{"é":\n"\0"}', null],
        ['webhook', null, null, {}, '\ufffd\x01', '/wE='],
      ],
    );
  });

  it('have a body cap, with or without a length', async (t) => {
    const service = await serve(t, {
      listen,
      jobs: {
        a: { webhook, command: 'cat >>events' },
        small: { webhook: { ...webhook, max_body: '1K' }, command: ':' },
      },
    });
    const { status, text } = await service.post('a', TOKEN, 'x'.repeat(5 << 20));
    assert.deepEqual([status, text], [413, 'the body is over the limit of 1048576 bytes (max_body)\n']);
    assert.equal(
      (await service.post('small', TOKEN, 'x'.repeat(1025), { 'transfer-encoding': 'chunked' })).status,
      413,
    );
    assert.equal((await service.post('a', TOKEN, 'x'.repeat(1 << 20))).status, 202);
    assert.deepEqual(
      (await bodiesOf(service, 1)).map((body) => body.length),
      [1 << 20],
    );
  });

  it('queue until 503, and every accepted one runs, in order', async (t) => {
    const service = await serve(t, { listen, jobs: { a: gated } });
    const statuses = await Promise.all(Array.from({ length: 250 }, () => service.post('a', TOKEN, 'bulk')));
    const accepted = statuses.map(({ status }) => status === 202 && 'bulk');
    for (let reply; (reply = await service.post('a', TOKEN, String(accepted.length))).status !== 503;)
      accepted.push(reply.status === 202 && String(accepted.length));
    assert.equal(accepted.length, 257);
    service.write('go');
    assert.deepEqual(await bodiesOf(service, 257), accepted);
  });

  for (const signal of ['SIGKILL', 'SIGTERM']) {
    it(`that were accepted survive ${signal}`, async (t) => {
      const service = await serve(t, { listen, grace: 'none', jobs: { a: gated } });
      for (const body of ['one', 'two\0', 'three']) await service.post('a', TOKEN, body);
      await service.stop(signal);
      service.write('go');
      await service.start();
      await service.job('a', (job) => job.runs === 3);
      await service.stop();
      await service.start();
      assert.equal((await service.job('a')).state, 'idle');
      assert.deepEqual(await bodiesOf(service, 3), ['one', 'two\0', 'three']);
    });
  }

  it('wait for a job that a reload took away', async (t) => {
    const config = { listen, grace: 'none', jobs: { a: gated } };
    const service = await serve(t, config);
    for (const body of ['one', 'two']) await service.post('a', TOKEN, body);
    service.configure({ ...config, jobs: {} });
    await service.ctl('reload');
    await service.logged(/a: ended/);
    service.write('go');
    service.configure(config);
    await service.ctl('reload');
    assert.deepEqual(await bodiesOf(service, 2), ['one', 'two']);
  });

  it('are refused, not dropped, by overlap: skip', async (t) => {
    const service = await serve(t, { listen, jobs: { a: { ...gated, overlap: 'skip' } } });
    assert.equal((await service.post('a', TOKEN)).status, 202);
    assert.equal((await service.post('a', TOKEN)).status, 409);
  });
});
