// The configs in examples/, against local servers.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { execute, root } from '../support.mjs';
import { nameServer } from './name-server.mjs';
import { mailServer } from './smtp.mjs';
import { freePort, request, Service, site, startAt, together } from './support.mjs';

function example(t, name, env, files) {
  const service = new Service(t, '', { env, files });
  service.config = path.join(root, 'examples', name);
  return service;
}

describe('examples', together, () => {
  it('service.yaml watches itself', async (t) => {
    const service = await example(t, 'service.yaml', { PORT: await freePort() }).start();
    await service.logged(/\[probe\] probe 1: \/healthz answered 200 ok$/);
    await service.logged(/health: finished in \S+: HTTP 200$/);
    assert.deepEqual(
      (await service.logged(/\[hello\] (\d)/, 4)).map((match) => match[1]),
      ['1', '2', '3', '4'],
    );
    assert.equal(await service.stop(), 0);
  });

  it('uptime.yaml tells a hook when a site goes down and comes back', async (t) => {
    const [watched, hook] = [
      await site(t, (request, response) => response.end(request.url === '/' ? '' : '{"status":"broken"}')),
      await site(t),
    ];
    await example(t, 'uptime.yaml', { SITE: watched.url, ALERT_URL: hook.url, EVERY: '50ms' }).start();
    await hook.received(1);
    watched.answer = (_, response) => response.end('{"status":"ok"}');
    assert.deepEqual(
      (await hook.received(2)).map(({ body }) => JSON.parse(body).text),
      ['api is failing: the body does not contain `"status":"ok"`', 'api has recovered'],
    );
  });

  it('notify.yaml posts to Slack when a site is down', async (t) => {
    const [watched, slack] = [await site(t, (_, response) => response.writeHead(503).end()), await site(t)];
    const SMTP_URL = `smtp://${(await mailServer(t)).address}`;
    const env = { SITE: watched.url, SLACK_URL: slack.url, SMTP_URL, EVERY: '50ms' };
    const service = example(t, 'notify.yaml', env);
    // The example's maintenance is on Sundays.
    await startAt(service, '2030-01-02T12:00:00Z');
    assert.match(JSON.parse((await slack.received(1))[0].body).text, /^home is failing: unexpected HTTP status 503/);
  });

  it('checks.yaml has a check of each kind', async (t) => {
    const { url } = await site(t, (_, response) => response.end('{"status": "ok", "queue": {"depth": 3}}'));
    const service = await example(t, 'checks.yaml', {
      PORT: 0,
      SITE: url,
      MAX_TIME: '1m',
      DATABASE: new URL(url).host,
      DOMAIN: 'a.test',
      NAME_SERVER: await nameServer(t, { 'a.test': [['MX', '10 mail.a.test']] }),
      BACKUP_TOKEN: 'a-long-token',
    }).start();
    await request(`${service.url}/ping/backup?token=a-long-token`);
    const finished = await service.logged(/(\w+): finished/, 4);
    assert.deepEqual(finished.map(([, job]) => job).sort(), ['api', 'backup', 'database', 'mail']);
  });

  it('poller.yaml keeps its cursor across a restart', async (t) => {
    const items = [
      { id: 1, title: 'one' },
      { id: 2, title: 'two' },
    ];
    const feed = await site(t, ({ url }, response) =>
      response.end(JSON.stringify(items.slice(Number(url.split('=')[1])))),
    );
    const service = await example(t, 'poller.yaml', { FEED_URL: feed.url }).start();
    await service.logged(/item 1: one\n.*item 2: two\n.*finished/);
    await service.stop();
    items.push({ id: 3, title: 'three' });
    await service.start();
    await service.ctl('run', 'poll');
    await service.logged(/finished/);
    assert.deepEqual(service.matches(/item \d/).flat(), ['item 3']);
  });

  it('webhook.yaml deploys in turn', async (t) => {
    const service = await example(t, 'webhook.yaml', { PORT: 0, DEPLOY_TOKEN: 'a-long-token' }).start();
    for (const ref of ['v1', 'v2']) await service.post('deploy', 'a-long-token', JSON.stringify({ ref }));
    await service.logged(/deploying v2, after v1/);
  });

  it('backup.yaml writes an archive', async (t) => {
    const service = example(t, 'backup.yaml', {}, { 'my data/a.txt': 'a' });
    const { status } = await service.command('run', [], {
      SOURCE: service.path('my data'),
      TARGET: service.path('out'),
    });
    const [archive] = readdirSync(service.path('out'));
    assert.deepEqual(
      [status, (await execute('tar', ['tzf', service.path(`out/${archive}`)])).lines],
      [0, ['./', './a.txt']],
    );
  });
});
