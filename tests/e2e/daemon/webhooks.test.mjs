// Webhooks as GitHub, Gitea, GitLab, Stripe and senders of Standard Webhooks deliver them.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import http from 'node:http';
import { describe, it } from 'node:test';
import { awaiting, serve, serveAt, Service, together, withFaultyDisk } from './support.mjs';

const DAY = 86_400_000;
const KEY = Buffer.from('twenty-four bytes of key');
const TOKEN = `whsec_${KEY.toString('base64')}`;

const hmac = (key, text, encoding = 'hex') => createHmac('sha256', key).update(text).digest(encoding);
const now = () => Math.floor(Date.now() / 1000);
const configOf = (token, job) => ({ listen: 0, state: 'state', jobs: { a: { webhook: { token }, command: 'cat >>events', ...job } } });

/** Each gives the headers of a delivery. */
const SENDERS = {
  github: ({ id, body, token }) => ({ 'X-Hub-Signature-256': `sha256=${hmac(token, body)}`, 'X-GitHub-Delivery': id }),
  gitea: ({ id, body, token }) => ({ 'X-Gitea-Signature': hmac(token, body), 'X-Gitea-Delivery': id }),
  gitlab: ({ id, token }) => ({ 'X-Gitlab-Token': token, 'Idempotency-Key': id }),
  bearer: ({ id, token }) => ({ Authorization: `Bearer ${token}`, 'Idempotency-Key': id }),
  stripe: ({ body, token, time }) => ({
    'Stripe-Signature': `t=${time},v1=${hmac('former', body)},v1=${hmac(token, `${time}.${body}`)},v0=00`,
  }),
  standard: ({ id, body, token, time }) => ({
    'webhook-id': id,
    'webhook-timestamp': time,
    'webhook-signature': `v1a,AAAA v1,${hmac(Buffer.from(token.slice(6), 'base64'), `${id}.${time}.${body}`, 'base64')} v1,AAAA`,
  }),
};

async function deliver(service, sender, id, { token = TOKEN, time = now(), extra = '', headers, job = 'a' } = {}) {
  const body = JSON.stringify({ id, text: 'é\0' });
  return (await service.post(job, null, body + extra, { ...SENDERS[sender]({ id, body, token, time }), ...headers })).status;
}

const idsRun = async (service, count) =>
  (await service.written('events', count)).map((line) => JSON.parse(JSON.parse(line).body).id);

describe('webhooks', together, () => {
  it("accept the examples of GitHub's and Standard Webhooks' documentation", async (t) => {
    const config = configOf("It's a Secret to Everybody");
    config.jobs.b = { webhook: { token: ['whsec', 'MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw'].join('_') }, command: 'true' };
    const service = await serveAt(t, new Date(1614265330_000).toISOString(), config);
    const github = { 'X-Hub-Signature-256': 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17' };
    assert.equal((await service.post('a', null, 'Hello, World!', github)).status, 202);
    const standard = {
      'webhook-id': 'msg_p5jXN8AQM9LWM0D4loKWxJek',
      'webhook-timestamp': '1614265330',
      'webhook-signature': 'v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
    };
    assert.equal((await service.post('b', null, '{"test": 2432232314}', standard)).status, 202);
  });

  it("do not take Stripe's signature for one of the body alone", async (t) => {
    const service = await serve(t, configOf(TOKEN));
    const post = async (sender, body) => (await service.post('a', null, body, SENDERS[sender]({ id: body, body, token: TOKEN }))).status;
    for (const sender of ['github', 'gitea']) assert.equal(await post(sender, '1600000000.{}'), 401);
    assert.equal(await post('github', '1.5'), 202);
  });

  for (const sender of Object.keys(SENDERS))
    it(`from ${sender} are verified, and run once for each id, also after a crash`, async (t) => {
      const service = await serve(t, configOf(TOKEN));
      assert.equal(await deliver(service, sender, 'one', { token: 'whsec_b3RoZXI=' }), 401);
      if (!['gitlab', 'bearer'].includes(sender)) assert.equal(await deliver(service, sender, 'one', { extra: ' ' }), 401);
      if (['stripe', 'standard'].includes(sender)) {
        for (const shift of [-310, 3600]) assert.equal(await deliver(service, sender, 'one', { time: now() + shift }), 401);
        await service.logged(/a: refused a webhook from 127.0.0.1 with 401: .*timestamp is more than 5 minutes/, 2);
      }
      const statuses = await Promise.all(Array.from({ length: 8 }, () => deliver(service, sender, 'one')));
      assert.deepEqual(statuses.sort(), [...Array(7).fill(200), 202]);
      assert.equal(await deliver(service, sender, 'one', { token: 'whsec_b3RoZXI=' }), 401);
      await service.logged(/a: finished/);
      await service.stop();
      await service.start();
      assert.equal(await deliver(service, sender, 'one'), 200);
      assert.equal(await deliver(service, sender, 'two'), 202);
      assert.deepEqual(await idsRun(service, 2), ['one', 'two']);
      assert.ok(!service.read('events').includes(TOKEN));
      await service.kill();
      await service.start();
      assert.equal(await deliver(service, sender, 'two'), 200);
    });

  it('with a signed id cannot be replayed under another', async (t) => {
    const service = await serve(t, configOf(TOKEN));
    for (const sender of ['stripe', 'standard']) {
      assert.equal(await deliver(service, sender, sender), 202);
      const headers = { 'X-GitHub-Delivery': 'new', 'Idempotency-Key': 'new' };
      assert.equal(await deliver(service, sender, sender, { headers }), 200);
    }
    assert.equal(await deliver(service, 'stripe', 'stripe', { headers: { 'webhook-id': 'new' } }), 200);
    assert.equal(await deliver(service, 'standard', 'standard', { headers: { 'webhook-id': 'new' } }), 401);
  });

  it('with a signature that is cut short, empty or of another version are refused', async (t) => {
    const service = await serve(t, configOf(TOKEN));
    const [body, time] = ['{}', now()];
    for (const sender of ['github', 'gitea']) {
      const [[name, value]] = Object.entries(SENDERS[sender]({ body, token: TOKEN }));
      for (let length = 0; length < value.length; length++)
        assert.equal((await service.post('a', null, body, { [name]: value.slice(0, length) })).status, 401);
    }
    for (const signature of [`t=${time},v0=${hmac(TOKEN, `${time}.${body}`)}`, `v1=${hmac(TOKEN, `.${body}`)}`, 't=,v1='])
      assert.equal((await service.post('a', null, body, { 'Stripe-Signature': signature })).status, 401);
    assert.equal((await service.post('a', null, body, { 'webhook-signature': 'v1,' })).status, 401);
  });

  it('keep ids for each job apart, for a week, and only if they were accepted', async (t) => {
    const config = configOf(TOKEN, { command: awaiting('go'), overlap: 'skip' });
    config.jobs.b = { webhook: { token: TOKEN }, command: 'true' };
    const service = await serveAt(t, '2030-01-01T00:00:00Z', config);
    assert.equal(await deliver(service, 'gitlab', 'one'), 202);
    assert.equal(await deliver(service, 'gitlab', 'one'), 200);
    assert.equal(await deliver(service, 'gitlab', 'two'), 409);
    assert.equal(await deliver(service, 'github', 'two', { token: 'wrong' }), 401);
    service.write('go');
    await service.logged(/a: finished/);
    assert.equal(await deliver(service, 'gitlab', 'two'), 202);
    assert.equal(await deliver(service, 'gitlab', 'one', { job: 'b' }), 202);
    service.jump(6 * DAY, 0, 0);
    assert.equal(await deliver(service, 'gitlab', 'one', { job: 'b' }), 200);
    service.jump(2 * DAY, 0, 0);
    assert.equal(await deliver(service, 'gitlab', 'one', { job: 'b' }), 202);
    assert.equal(await service.sql('SELECT count(*) FROM deliveries'), '1');
  });

  it('that could not be saved run when they are sent again', async (t) => {
    const service = await (await withFaultyDisk(new Service(t, configOf(TOKEN)))).start();
    service.write('full');
    assert.deepEqual(await Promise.all([1, 2, 3].map(() => deliver(service, 'github', 'one'))), [503, 503, 503]);
    rmSync(service.path('full'));
    assert.equal(await deliver(service, 'github', 'two'), 202);
    await service.logged(/a: finished/);
    await service.stop();
    await service.start();
    assert.equal(await deliver(service, 'github', 'one'), 202);
    assert.deepEqual(await idsRun(service, 2), ['two', 'one']);
  });

  it('whose signatures are yet to be checked hold a bounded amount of memory', async (t) => {
    const service = await serve(t, configOf(TOKEN, { webhook: { token: TOKEN, max_body: '32M' } }));
    const body = Buffer.alloc(32 << 20);
    const options = { method: 'POST', agent: false, headers: { 'X-Gitea-Signature': '00' } };
    const senders = Array.from({ length: 8 }, () => http.request(`${service.url}/hooks/a`, options));
    await Promise.all(senders.map((sender) => new Promise((resolve) => sender.write(body, resolve))));
    const replies = await Promise.all(senders.map((sender) => once(sender.end(), 'response')));
    assert.deepEqual(new Set(replies.map(([reply]) => reply.resume().statusCode)), new Set([401, 503]));
    assert.equal((await service.post('a', null, body, options.headers)).status, 401);
    assert.equal(await deliver(service, 'gitea', 'one'), 202);
  });

  it('that are refused are logged ten times a minute, and the rest are counted', async (t) => {
    const service = await serveAt(t, '2030-01-01T00:00:00Z', configOf(TOKEN));
    await Promise.all(Array.from({ length: 25 }, () => service.post('a', 'guess', '')));
    service.jump(0, 60_000, 0);
    await service.post('forged%0Aline', 'guess', '');
    await service.logged(/15 earlier refusals were not logged\n.*warning: refused a webhook from 127.0.0.1 with 404/);
    assert.equal(service.matches(/a: refused a webhook from 127.0.0.1 with 401/).length, 10);
    assert.doesNotMatch(service.log, /guess|forged/);
  });
});
