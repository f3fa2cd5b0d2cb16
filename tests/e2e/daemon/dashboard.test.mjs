// Who may see and do what on the dashboard, and what /status tells, without a browser.
import assert from 'node:assert/strict';
import { rmSync, statSync } from 'node:fs';
import net from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { describe, it } from 'node:test';
import { awaiting, eventually, never, request, serve, serveAt, Service, together, withFaultyDisk } from './support.mjs';

const base = { listen: '127.0.0.1:0', state: 'state' };
const idle = { cron: never, command: 'echo ran >>ran' };
const ACTIONS = ['run', 'pause', 'resume', 'kill', 'trace'];
const MINUTE = 60_000;

const send = (service, method, path, token) =>
  request(service.url + path, { method, headers: token ? { 'phased-token': token } : {} });
const statusOf = async (...args) => (await send(...args)).status;
const read = async (service, path, token) => JSON.parse((await send(service, 'GET', path, token)).text);
const linkToken = async (service) => (await service.ctl('open')).stdout.trim().split('#sign-in=')[1];
const signIn = async (service) =>
  JSON.parse((await send(service, 'POST', '/action/sign-in', await linkToken(service))).text).token;
const wordsOf = (html) =>
  html
    .replace(/<svg.*?<\/svg>|<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();

describe('the dashboard', together, () => {
  it('shows and does nothing without a whole session', async (t) => {
    const service = await serve(t, { ...base, jobs: { payroll: idle } });
    const stranger = await signIn(await serve(t, { ...base, jobs: {} }));
    const token = await signIn(service);
    const [expiry, signature] = token.split('.');
    const wrong = [undefined, stranger, await linkToken(service), token.slice(0, -1), `${+expiry + 1}.${signature}`];
    for (const given of wrong) {
      for (const path of ['/api/overview', '/api/job?job=payroll', '/api/job?job=absent'])
        assert.equal(await statusOf(service, 'GET', path, given), 401);
      for (const action of ACTIONS)
        assert.equal(await statusOf(service, 'POST', `/action/${action}?job=payroll`, given), 401);
    }
    assert.equal(await statusOf(service, 'POST', '/action/sign-in', token), 401, 'a session cannot renew itself');
    assert.equal(await statusOf(service, 'GET', '/action/run?job=payroll', token), 405);
    assert.equal(await statusOf(service, 'GET', `/trace?job=payroll&token=${token}`), 403);
    assert.doesNotMatch((await request(`${service.url}/`)).text, /payroll/);
    const { state, runs } = await service.job('payroll');
    assert.deepEqual([state, runs], ['idle', 0]);

    assert.equal(await statusOf(service, 'POST', '/action/run?job=payroll', token), 200);
    await service.written('ran');
  });

  it('keeps a session across a restart, until its key is deleted', async (t) => {
    const service = await serve(t, { ...base, jobs: {} });
    const token = await signIn(service);
    assert.equal(statSync(service.path('state/dashboard.key')).mode & 0o777, 0o600);
    await service.stop();
    await service.start();
    assert.equal(await statusOf(service, 'GET', '/api/overview', token), 200);
    rmSync(service.path('state/dashboard.key'));
    assert.equal(await statusOf(service, 'GET', '/api/overview', token), 401);
    assert.equal(await statusOf(service, 'GET', '/api/overview', await signIn(service)), 200);
    assert.equal(await statusOf(service, 'GET', '/api/overview', token), 401);
  });

  it('lets a link last for 15 minutes, and a session for 30 days', async (t) => {
    const service = await serveAt(t, '2027-03-01T00:00:00Z', { ...base, jobs: {} });
    const [link, token] = [await linkToken(service), await signIn(service)];
    service.jump(10 * MINUTE);
    assert.equal(await statusOf(service, 'POST', '/action/sign-in', link), 200);
    service.jump(6 * MINUTE);
    assert.equal(await statusOf(service, 'POST', '/action/sign-in', link), 401);
    service.jump(29 * 1440 * MINUTE);
    assert.equal(await statusOf(service, 'GET', '/api/overview', token), 200);
    service.jump(1440 * MINUTE);
    assert.equal(await statusOf(service, 'GET', '/api/overview', token), 401);
  });

  it('can be made readable, or turned off, by a reload', async (t) => {
    const service = await serve(t, { ...base, dashboard: 'readable', jobs: { a: idle } });
    const token = await signIn(service);
    assert.equal((await read(service, '/api/overview')).signed_in, false);
    assert.equal(await statusOf(service, 'POST', '/action/run?job=a'), 401);

    service.configure({ ...base, dashboard: 'off', jobs: { a: idle } });
    await service.ctl('reload');
    for (const path of ['/', '/api/overview']) assert.equal(await statusOf(service, 'GET', path, token), 404);
    assert.equal(await statusOf(service, 'POST', '/action/run?job=a', token), 404);
    assert.equal(await statusOf(service, 'GET', '/status'), 200);
    assert.match((await service.ctl('open')).stderr, /dashboard: off/);
  });

  it('names the cause when there is no listener, or a key has a wrong value', async (t) => {
    const { status, stderr } = await (await serve(t, { jobs: {} })).ctl('open');
    assert.equal(status, 1);
    assert.match(stderr, /add `listen/);
    const checked = await new Service(
      t,
      'dashboard: open\njobs:\n  a:\n    command: date\n    public: maybe\n',
    ).command('check');
    assert.match(checked.stderr, /jobs\.yaml:1: .*readable[^]*jobs\.yaml:5: .*public/);
  });

  it('lists each of 10,000 jobs once, a page at a time, with the failing one first', async (t) => {
    const jobs = Object.fromEntries(Array.from({ length: 10_000 }, (_, i) => [`job-${i}`, idle]));
    const service = await serve(t, { ...base, jobs: { ...jobs, 'job-7777': { cron: never, command: 'exit 3' } } });
    await service.ctl('run', 'job-7777');
    const token = await signIn(service);
    const names = [];
    while (names.length < 10_000)
      names.push(...(await read(service, `/api/overview?from=${names.length}`, token)).jobs.map((job) => job.name));
    assert.deepEqual(names, ['job-7777', ...Object.keys(jobs).filter((name) => name !== 'job-7777')]);
    assert.equal((await read(service, '/api/overview?find=JOB-999', token)).page.matches, 11);
    for (const from of ['-1', 'x', '10000', '9'.repeat(30)])
      assert.equal((await read(service, `/api/overview?from=${from}`, token)).page.from, 0);
  });

  it("gives a run's output only under its own job, with secrets masked", async (t) => {
    const jobs = { a: { cron: never, env: { KEY: '${API_KEY}' }, command: "printf '%s \\377\\n' $KEY" }, b: idle };
    const service = await serve(t, { ...base, jobs }, { env: { API_KEY: 'hunter2hunter2' } });
    await service.ctl('run', 'a');
    const token = await signIn(service);
    const { shown } = await read(service, '/api/job?job=a', token);
    assert.equal(shown.output, '*** \ufffd\n');
    assert.equal((await read(service, `/api/job?job=b&run=${shown.id}`, token)).shown, undefined);
    const { status, text } = await send(service, 'POST', '/action/kill?job=b', token);
    assert.deepEqual([status, text], [409, 'b is not running\n']);
  });

  it('still says what is failing when the history cannot be read', async (t) => {
    const service = await serve(t, { ...base, jobs: { a: { cron: never, command: 'false', public: true } } });
    await service.ctl('run', 'a');
    await service.stop();
    await service.sql('PRAGMA user_version = 99', 'state/history.db');
    await service.start();
    const { jobs, history, history_error } = await read(service, '/api/overview', await signIn(service));
    assert.deepEqual([jobs[0].failing, history], [true, [{ runs: [], uptime: '' }]]);
    assert.match(history_error, /version 99/);
    assert.match(wordsOf((await request(`${service.url}/status`)).text), /a Down Uptime/);
  });

  it('still answers while the disk is stuck', async (t) => {
    const service = await withFaultyDisk(
      new Service(t, { ...base, jobs: { a: { cron: never, command: 'printf %0120000d 1' } } }),
    );
    const token = await signIn(await service.start());
    service.write('stuck');
    // The history syncs only once it has written enough.
    const { jobs, history_error } = await eventually(async () => {
      await send(service, 'POST', '/action/run?job=a', token);
      const overview = await read(service, '/api/overview', token);
      return overview.history_error && overview;
    });
    assert.deepEqual([jobs[0].name, history_error], ['a', 'it is too slow']);
    rmSync(service.path('stuck'));
    await eventually(async () => (await read(service, '/api/overview', token)).history[0].runs.length);
  });

  it("opens a trace with a token for that job's alone, once the run has ended", async (t) => {
    const script = "const id = setInterval(() => require('node:fs').existsSync('go') && clearInterval(id), 20)";
    const service = await serve(t, { ...base, jobs: { a: { cron: never, script }, b: { cron: never, script } } });
    const { trace } = JSON.parse((await send(service, 'POST', '/action/trace?job=a', await signIn(service))).text);
    assert.equal(await statusOf(service, 'GET', `/trace?job=a&token=${trace}`), 202);
    service.write('go');
    await eventually(async () => (await statusOf(service, 'GET', `/trace?job=a&token=${trace}`)) === 200);
    assert.equal(await statusOf(service, 'GET', `/trace?job=b&token=${trace}`), 403);
    assert.equal(await statusOf(service, 'GET', '/api/overview', trace), 401);
  });
});

describe('/status', together, () => {
  it('has the names, states and uptime of public jobs, and nothing else', async (t) => {
    const shown = { cron: never, public: true };
    const jobs = {
      '<b>&shop': { ...shown, command: 'true' },
      fresh: { ...shown, command: 'true' },
      api: { ...shown, command: 'echo private words; test ! -e broken' },
      payroll: { cron: never, command: 'false' },
    };
    const service = await serve(t, { ...base, jobs });
    for (const name of ['<b>&shop', 'api', 'api', 'payroll']) await service.ctl('run', name);
    service.write('broken');
    await service.ctl('run', 'api');
    const { headers, text } = await request(`${service.url}/status`);
    assert.equal(headers['content-type'], 'text/html; charset=utf-8');
    assert.equal(
      wordsOf(text),
      'Status 1 of 3 is down api Down 66.66% &lt;b&gt;&amp;shop Up 100% fresh Unknown Uptime is over the last 30 days.',
    );
    assert.doesNotMatch(text, /payroll|private|exit|<script/);
  });

  it('reads the history again only when that has changed, and then at once', async (t) => {
    const jobs = { a: { cron: never, public: true, command: 'test ! -e broken' } };
    const service = await serveAt(t, '2030-01-01T00:00:00Z', { ...base, jobs });
    const uptime = async () => wordsOf((await request(`${service.url}/status`)).text).match(/[\d.]+%/)[0];
    await service.ctl('run', 'a');
    assert.equal(await uptime(), '100%');
    // The daemon does not know of this change, so it shows only once the sums are read again.
    await service.sql('UPDATE periods SET down = 2', 'state/history.db');
    assert.equal(await uptime(), '100%');
    service.write('broken');
    await service.ctl('run', 'a');
    assert.equal(await uptime(), '25%');
  });

  it('shows a new service as up, also to a client that half-closes', async (t) => {
    const service = await serve(t, { ...base, jobs: { web: { public: true, command: awaiting('never') } } });
    await service.job('web', (job) => job.running);
    const socket = net.connect(new URL(service.url).port, '127.0.0.1').end('GET /status HTTP/1.0\r\n\r\n');
    assert.match(wordsOf(await textOf(socket)), /^HTTP\/1.1 200 .* Nothing is down web Up /);
  });

  it('lets the daemon stop cleanly while requests wait for the history', async (t) => {
    const service = await serve(t, { ...base, jobs: { a: { ...idle, public: true } } });
    const requests = Array.from({ length: 100 }, () => request(`${service.url}/status`).catch(() => undefined));
    await Promise.race(requests);
    assert.equal(await service.stop(), 0);
    for (const reply of await Promise.all(requests)) if (reply) assert.match(reply.text, /<\/main>\n$/);
  });
});
