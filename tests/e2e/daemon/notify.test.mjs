// Channels, reminders and maintenance, against stand-ins for each service.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { describe, it } from 'node:test';
import { execute, folderWith } from '../support.mjs';
import { decodeHeader, mailServer } from './smtp.mjs';
import { eventually, never, serve, serveAt, Service, site, together } from './support.mjs';

const KEY = '0123456789abcdef0123456789abcdef';
const TOKEN = '12345:AAbbCCddEEff_gg';

/** Its job runs only by hand. It prints the file `out`, and fails unless there is a file `well`. */
function configOf(channels, keys, name = 'backup') {
  const job = { cron: never, command: 'cat out; [ -e well ] || exit 3', notify: Object.keys(channels), ...keys };
  return { state: 'state', channels, jobs: { [name]: job } };
}

async function failing(t, channels, { out = 'no disk\n', name = 'backup', keys, env } = {}) {
  const service = await serve(t, configOf(channels, keys, name), { files: { out }, env });
  await service.ctl('run', name);
  return service;
}

function recover(service) {
  service.write('well');
  return service.ctl('run', 'backup');
}

async function reload(service, config) {
  service.configure(config);
  const { status, stderr } = await service.ctl('reload');
  assert.equal(status, 0, stderr);
}

const bodiesOf = async (hook, count) => (await hook.received(count)).map(({ body }) => JSON.parse(body));
const typesOf = async (hook, count) => (await bodiesOf(hook, count)).map(({ type }) => type);
const status = (code, body, headers) => (_, response) => response.writeHead(code, headers).end(body);
const emptied = (service) => eventually(async () => (await service.sql('SELECT count(*) FROM notices')) === '0');
const mailsOf = (server, count) => eventually(() => server.mails.length >= count && server.mails);
const email = (smtp, keys) => ({ email: { smtp, from: 'phased@example.com', to: 'ops@example.com', ...keys } });

async function everyService(t) {
  const names = ['slack', 'discord', 'ntfy', 'webhook', 'telegram', 'pagerduty'];
  const hooks = Object.fromEntries(await Promise.all(names.map(async (name) => [name, await site(t)])));
  const server = await mailServer(t);
  const channels = {
    slack: { slack: `${hooks.slack.url}/services/T/B/x` },
    discord: { discord: `${hooks.discord.url}/api/webhooks/1/x?thread_id=2` },
    ntfy: { ntfy: `${hooks.ntfy.url.replace('//', '//:tk_secret@')}/topic` },
    webhook: { webhook: hooks.webhook.url },
    telegram: { telegram: { token: TOKEN, chat: 42, url: `${hooks.telegram.url}/` } },
    pagerduty: { pagerduty: { key: KEY, url: hooks.pagerduty.url } },
    mail: email(`smtp://${server.address}`),
  };
  return { hooks, server, channels };
}

describe('a failure whose retry is cancelled', together, () => {
  const restart = (signal) => async (service) => {
    await eventually(async () => (await service.sql('SELECT streak FROM jobs')) === '1');
    await service.stop(signal);
    await service.start();
  };
  const causes = {
    'a pause': (service) => service.ctl('pause', 'backup'),
    'a reload': (service, config) =>
      reload(service, config({ every: undefined, retries: undefined, restart: 'always', command: 'sleep 600' })),
    'a stop': restart('SIGTERM'),
    'a crash': restart('SIGKILL'),
  };
  for (const [name, cancel] of Object.entries(causes))
    it(`is reported after ${name}`, async (t) => {
      const hook = await site(t);
      const config = (keys) =>
        configOf({ hook: { webhook: hook.url } }, { cron: undefined, every: '1s', retries: 20, ...keys });
      const service = await serve(t, config(), { files: { out: 'no disk\n' } });
      await service.logged(/retrying in 2s/);
      await cancel(service, config);
      const [{ type, failures }] = await bodiesOf(hook, 1);
      assert.deepEqual([type, failures], ['failure', 1]);
    });
});

describe('a reload while a job is failing', together, () => {
  it('closes the incident on a channel that it takes off, and opens it on one that it adds', async (t) => {
    const [pager, added, kept] = await Promise.all([site(t), site(t), site(t)]);
    const channels = {
      pager: { pagerduty: { key: KEY, url: pager.url } },
      added: { webhook: added.url },
      kept: { webhook: kept.url },
    };
    const service = await failing(t, channels, { keys: { notify: ['pager', 'kept'] } });
    await reload(service, configOf(channels, { notify: ['kept', 'added'] }));
    await recover(service);
    const [trigger, resolve] = await bodiesOf(pager, 2);
    assert.deepEqual(resolve, { routing_key: KEY, dedup_key: trigger.dedup_key, event_action: 'resolve' });
    const [failure, recovery] = await bodiesOf(added, 2);
    assert.deepEqual([failure.type, failure.output, recovery.type], ['failure', 'no disk', 'recovery']);
    assert.equal(failure.incident, trigger.dedup_key);
    assert.deepEqual(await typesOf(kept, 2), ['failure', 'recovery']);
  });

  it('closes the incident of a job that it removes', async (t) => {
    const hook = await site(t);
    const channels = { hook: { webhook: hook.url } };
    const service = await failing(t, channels);
    await reload(service, configOf(channels, {}, 'other'));
    const [failure, { type, incident, text }] = await bodiesOf(hook, 2);
    assert.deepEqual([type, incident], ['closed', failure.incident]);
    assert.equal(text, 'backup is no longer reported here, because the config has changed');
  });
});

describe('a channel', together, () => {
  it("hears of a failure and a recovery, in its service's format", async (t) => {
    const { hooks, server, channels } = await everyService(t);
    const service = await failing(t, channels);
    await service.ctl('run', 'backup');
    await recover(service);
    const [failure, recovery] = await bodiesOf(hooks.webhook, 2);
    const { time, id, incident, ...rest } = failure;
    const headline = 'backup is failing: exit status 3';
    assert.deepEqual(rest, {
      type: 'failure',
      job: 'backup',
      text: headline,
      host: hostname(),
      result: 'exit status 3',
      output: 'no disk',
      failures: 1,
    });
    assert.deepEqual([recovery.type, recovery.text, recovery.incident], ['recovery', 'backup has recovered', incident]);
    assert.notEqual(recovery.id, id);
    const text = `${headline}\non ${hostname()}, at ${time}\n\nno disk`;

    const [slack] = await bodiesOf(hooks.slack, 2);
    assert.deepEqual(slack, { text, mrkdwn: false, unfurl_links: false, unfurl_media: false });
    assert.equal(hooks.slack.requests[0].headers['content-type'], 'application/json');
    assert.ok(hooks.slack.requests[1].at - hooks.slack.requests[0].at >= 1000);

    const [discord] = await bodiesOf(hooks.discord, 2);
    assert.deepEqual(discord, { content: `\`\`\`\n${text}\n\`\`\``, allowed_mentions: { parse: [] } });
    assert.equal(hooks.discord.requests[0].url, '/api/webhooks/1/x?thread_id=2&wait=true');

    const [ntfy, calm] = await hooks.ntfy.received(2);
    assert.deepEqual([ntfy.body, ntfy.headers.title, ntfy.headers.priority], [text, 'backup is failing', 'high']);
    assert.equal(ntfy.headers.authorization, `Basic ${btoa(':tk_secret')}`);
    assert.deepEqual([calm.headers.title, calm.headers.priority], ['backup has recovered', 'default']);

    const [telegram] = await bodiesOf(hooks.telegram, 2);
    assert.deepEqual([telegram.chat_id, telegram.text], ['42', text]);
    assert.equal(hooks.telegram.requests[0].url, `/bot${TOKEN}/sendMessage`);

    const [trigger, resolve] = await bodiesOf(hooks.pagerduty, 2);
    assert.equal(hooks.pagerduty.requests[0].url, '/v2/enqueue');
    assert.deepEqual(resolve, { routing_key: KEY, dedup_key: incident, event_action: 'resolve' });
    assert.deepEqual(trigger, {
      ...resolve,
      event_action: 'trigger',
      payload: {
        severity: 'error',
        summary: headline,
        source: hostname(),
        component: 'backup',
        timestamp: time,
        custom_details: { output: 'no disk' },
      },
    });

    const [mail] = await mailsOf(server, 2);
    assert.deepEqual([mail.from, mail.to, mail.text], ['phased@example.com', ['ops@example.com'], `${text}\n`]);
    assert.equal(mail.headers.Subject, `[phased] ${headline}`);
    assert.ok(Date.parse(mail.headers.Date));
    await emptied(service);
    assert.equal(await service.stop(), 0);
    for (const hook of Object.values(hooks)) assert.equal(hook.requests.length, 2);
  });

  const pieces = ['<!channel>', '&', '<', '```', '`', '@everyone', '😀', 'é', '\n.\n', '\r\nBcc: x@y\r\n', '=41', ' \n'];
  for (const seed of [1, 2, 3])
    it(`gets any output as text, within its limits (seed ${seed})`, async (t) => {
      let state = seed;
      const pick = () => pieces[(state = (state * 48271) % 2147483647) % (seed * 4)];
      const out = `${Array.from({ length: 2000 }, pick).join('')}\n${pieces[seed].repeat(500 * seed)} the end\n`;
      const name = `sauvegarde é <!here> =?x?= ${'😀'.repeat(20)}`;
      const { hooks, server, channels } = await everyService(t);
      await failing(t, channels, { out, name, keys: { command: 'cat out >&2; exit 1' } });
      const [event] = await bodiesOf(hooks.webhook, 1);

      const [{ text }] = await bodiesOf(hooks.slack, 1);
      assert.ok(text.length <= 4000 && text.endsWith('the end'));
      assert.doesNotMatch(text, /[<>\ufffd]|&(?!amp;|lt;|gt;)/);
      const [{ content }] = await bodiesOf(hooks.discord, 1);
      assert.ok(content.length <= 2000 && content.endsWith('the end\n```'));
      assert.doesNotMatch(content.slice(3, -3), /``|\ufffd/);
      const [ntfy] = await hooks.ntfy.received(1);
      assert.ok(Buffer.byteLength(ntfy.body) < 4096 && ntfy.body.endsWith('the end'));
      assert.equal(decodeHeader(ntfy.headers.title), `${name} is failing`);
      const [telegram] = await bodiesOf(hooks.telegram, 1);
      assert.ok(telegram.text.length <= 4096 && !telegram.parse_mode);
      assert.deepEqual(telegram.entities, [{ type: 'pre', offset: 0, length: telegram.text.length }]);
      assert.ok((await bodiesOf(hooks.pagerduty, 1))[0].payload.summary.length <= 1024);
      const [mail] = await mailsOf(server, 1);
      assert.ok(mail.text.endsWith(`\n\n${event.output}\n`));
      assert.ok(mail.headers.Subject.startsWith(`[phased] ${name} is failing`));
      assert.equal(Object.keys(mail.headers).length, 9);
      for (const line of mail.raw.split('\r\n')) assert.match(line, /^\.?[ -~]{0,76}$/);
    });

  it('gets no secret and no colour, and its own URL stays out of the log', async (t) => {
    const hook = await site(t, ({ url }, response) => response.writeHead(404).end(`no ${url} here`));
    const url = `${hook.url}/services/very-secret-path`;
    const out = `\x1b[31mred\x1b[0m hunter2-long hunter\x1b[1m2-long ${url} ${KEY}\n`;
    const channels = { chat: { webhook: url }, pager: { pagerduty: { key: KEY, url: hook.url + '/p' } } };
    const service = await failing(t, channels, { out, keys: { notify: 'chat' }, env: { DB_PASSWORD: 'hunter2-long' } });
    assert.equal((await bodiesOf(hook, 1))[0].output, 'red *** *** *** ***');
    await service.logged(/backup: cannot notify chat: HTTP status 404: no \*\*\* here; retrying in 1s$/);
    assert.doesNotMatch(service.log + (await service.sql('.dump')), /very-secret|0123456789abcdef/);
  });

  it('may stand in an included file, and be a default that a job turns off', async (t) => {
    const hook = await site(t);
    const jobs = { quiet: { cron: never, command: 'false', notify: [] }, loud: { cron: never, command: 'false' } };
    const files = { 'more.yaml': `channels: {hook: {webhook: "${hook.url}"}}` };
    const service = await serve(t, { include: 'more.yaml', defaults: { notify: 'hook' }, jobs }, { files });
    for (const job of Object.keys(jobs)) await service.ctl('run', job);
    assert.equal((await bodiesOf(hook, 1))[0].job, 'loud');
  });

  it('is retried by itself, in order, across a crash', async (t) => {
    const [good, bad] = [await site(t), await site(t, status(500))];
    const service = await failing(t, { good: { webhook: good.url }, bad: { webhook: bad.url } });
    await recover(service);
    await bad.received(2);
    await eventually(async () => (await service.sql('SELECT channel FROM notices')) === 'bad\nbad');
    await service.stop('SIGKILL');
    const [first] = await bodiesOf(bad, 2);
    bad.answer = status(204);
    await service.start();
    await emptied(service);
    assert.deepEqual((await bodiesOf(bad, 4)).at(-2), first);
    assert.equal((await typesOf(bad, 4)).at(-1), 'recovery');
    assert.deepEqual(await typesOf(good, 2), ['failure', 'recovery']);
  });

  const waits = {
    'Retry-After': () => status(429, '', { 'retry-after': '2' }),
    'a date in Retry-After': () => status(503, '', { 'retry-after': new Date(Date.now() + 4000).toUTCString() }),
    "Discord's retry_after": () => status(429, '{"retry_after": 2.1}'),
    "Telegram's retry_after": () => status(429, '{"ok": false, "parameters": {"retry_after": 2}}'),
    'an empty bucket': () => status(200, '', { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset-after': '2.0' }),
  };
  for (const [name, answer] of Object.entries(waits))
    it(`waits for ${name}`, async (t) => {
      const hook = await site(t, (...args) => answer()(...args));
      await recover(await failing(t, { hook: { webhook: hook.url } }));
      const [first, second] = await hook.received(2);
      assert.ok(second.at - first.at >= 2000);
    });

  it('is tried at once when a reload mends it, and given up when one removes it', async (t) => {
    const [dead, alive] = [await site(t, status(429, '', { 'retry-after': '3600' })), await site(t)];
    const service = await failing(t, { a: { webhook: dead.url }, b: { webhook: dead.url } });
    await service.logged(/retrying in 1h/, 2);
    service.configure(configOf({ a: { webhook: alive.url } }));
    await service.ctl('reload');
    await service.logged(/gave up on a message to b, because that channel has left.* It said: backup is failing/);
    await emptied(service);
    assert.deepEqual(await typesOf(alive, 1), ['failure']);
  });

  it('takes a redirect for a failure, and gives up after a day', async (t) => {
    const hook = await site(t, status(302, '', { location: '/login' }));
    const service = await serveAt(t, '2030-01-01T00:00:00Z', configOf({ hook: { webhook: hook.url } }));
    await service.ctl('run', 'backup');
    await service.logged(/cannot notify hook: HTTP status 302/, 2);
    service.jump(86_400_000);
    await service.logged(/gave up on a message to hook, because it has failed for a day/);
    await emptied(service);
  });

  it("does not let one job's rejected message hold up another job's", async (t) => {
    const hook = await site(t, ({ body }, response) => response.writeHead(/"backup"/.test(body) ? 400 : 200).end());
    const config = configOf({ hook: { webhook: hook.url } });
    config.jobs.other = config.jobs.backup;
    const service = await serve(t, config);
    for (const job of ['backup', 'other']) await service.ctl('run', job);
    await service.logged(/other: notified hook$/);
  });

  it('keeps a bounded backlog about a job that flaps', async (t) => {
    const hook = await site(t, status(429, '', { 'retry-after': '3600' }));
    const keys = { cron: undefined, every: '5ms', command: 'rm well || { touch well; exit 1; }' };
    const service = await serve(t, configOf({ hook: { webhook: hook.url } }, keys));
    await service.logged(/because too many about this job are waiting/, 4);
    await service.stop();
    const types = await service.sql("SELECT event ->> 'type' FROM notices ORDER BY id");
    assert.match(`${types}\n`, /^(failure\nrecovery\n){15}failure\n(recovery\n)?$/);
  });

  it('that hangs holds up neither jobs nor a stop, and its message stays saved', async (t) => {
    const hook = await site(t, () => {});
    const server = await mailServer(t, { reply: (line) => (line === '.' ? null : undefined) });
    const mails = ['a', 'b', 'c', 'd', 'e'].map((name) => [name, email(`smtp://${server.address}`)]);
    const config = { ...configOf({ hook: { webhook: hook.url }, ...Object.fromEntries(mails) }), grace: '10ms' };
    const service = await serve(t, config);
    await service.ctl('run', 'backup');
    await eventually(() => server.commands.filter((line) => line === '.').length === 5);
    await recover(service);
    await service.logged(/backup: has recovered/);
    assert.equal(await service.stop(), 0);
    assert.doesNotMatch(service.log, /cannot notify/);
    assert.equal(await service.sql('SELECT count(*) FROM notices'), '12');
  });
});

describe('e-mail', together, () => {
  async function certificateFor(t) {
    const folder = folderWith(t);
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(folder, name));
    const options = '-x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    await execute('openssl', ['req', ...options.split(' '), '-keyout', key, '-out', cert]);
    return { certificate: { key: readFileSync(key), cert: readFileSync(cert) }, env: { SSL_CERT_FILE: cert } };
  }

  for (const scheme of ['smtp', 'smtps'])
    it(`signs in over TLS with ${scheme}, and only to a trusted server`, async (t) => {
      const { certificate, env } = await certificateFor(t);
      const server = await mailServer(t, { certificate, implicit: scheme === 'smtps' });
      const service = await failing(t, { mail: email(`${scheme}://me%40example.com:p%2Fssword@${server.address}`) });
      await service.logged(/cannot notify mail: .*certificate/);
      assert.doesNotMatch(server.commands.join(), /AUTH/);
      await service.stop();
      await service.start({ env });
      const [{ secure, login }] = await mailsOf(server, 1);
      assert.deepEqual({ secure, login }, { secure: true, login: ['me@example.com', 'p/ssword'] });
    });

  it("takes a local server's own certificate", async (t) => {
    const server = await mailServer(t, await certificateFor(t));
    await failing(t, { mail: email(`smtp://${server.address}`) });
    assert.ok((await mailsOf(server, 1))[0].secure);
  });

  it('sends nothing in the clear where TLS is required', async (t) => {
    const server = await mailServer(t);
    const service = await failing(t, { mail: email(`smtp://me:password@${server.address}`, { tls: true }) });
    await service.logged(/cannot notify mail: STARTTLS not supported/);
    assert.doesNotMatch(server.commands.join(), /AUTH|MAIL/);
  });

  it('does not hold up a stop when the server never says goodbye', async (t) => {
    const server = await mailServer(t, { reply: (line) => (line === 'QUIT' ? null : undefined) });
    const service = await serve(t, { ...configOf({ mail: email(`smtp://${server.address}`) }), grace: 'none' });
    await service.ctl('run', 'backup');
    await eventually(() => server.commands.includes('QUIT'));
    service.child.kill();
    await service.logged(/info: stopped$/);
  });

  it('is retried when the server defers it, and passes over a closed mailbox', async (t) => {
    const server = await mailServer(t, { reply: (line) => (line === '.' ? '451 try later' : undefined) });
    const to = ['gone@example.com', 'ops@example.com'];
    const service = await failing(t, { mail: email(`smtp://${server.address}`, { to }) });
    await service.logged(/cannot notify mail: the server said: 451 try later/);
    server.reply = (line) => (line.includes('<gone@') ? '550 no such user' : undefined);
    await service.logged(/notified mail, but the server said: 550 no such user/);
    assert.deepEqual(server.mails.flatMap((mail) => mail.to), [to[1]]);
  });
});

describe('remind', together, () => {
  it('repeats the failure with no further run, until the job recovers', async (t) => {
    const hook = await site(t);
    const service = await failing(t, { hook: { webhook: hook.url } }, { keys: { remind: '100ms' } });
    const [failure, , reminder] = await bodiesOf(hook, 3);
    assert.match(reminder.text, /^backup is still failing after \w+: exit status 3$/);
    assert.deepEqual([reminder.type, reminder.output, reminder.incident], ['reminder', 'no disk', failure.incident]);
    await recover(service);
    await emptied(service);
    await eventually(async () => (await typesOf(hook, 1)).at(-1) === 'recovery');
  });

  it('keeps its time across restarts', async (t) => {
    const hook = await site(t);
    const config = configOf({ hook: { webhook: hook.url } }, { remind: '4h' });
    const service = await serveAt(t, '2030-01-01T00:00:00Z', config);
    await service.ctl('run', 'backup');
    await service.logged(/notified hook/);
    for (const hours of [3, 2]) {
      await service.stop();
      service.jump(hours * 3_600_000);
      await service.start();
    }
    assert.match((await bodiesOf(hook, 2))[1].text, /^backup is still failing after 5h/);
  });
});

describe('maintenance', together, () => {
  const maintenance = [{ cron: '0 3 * * sun', for: '1h' }];

  async function during(t, keys) {
    const hook = await site(t);
    const config = configOf({ hook: { webhook: hook.url } }, { maintenance, on_failure: 'alert', ...keys });
    config.jobs.alert = { command: 'cat >>events' };
    const service = await serveAt(t, '2030-01-06T03:10:00+09:00', { ...config, timezone: 'Asia/Tokyo' });
    service.write('out', 'no disk\n');
    await service.ctl('run', 'backup');
    assert.equal((await service.job('backup', (job) => job.failures)).failing, false);
    return { hook, service };
  }

  async function leave(service) {
    service.jump(3_600_000);
    await service.ctl('reload');
  }

  it('holds a failure back until it ends', async (t) => {
    const { hook, service } = await during(t);
    await leave(service);
    const [failure] = await bodiesOf(hook, 1);
    assert.match(failure.time, /T04:1/);
    assert.equal(failure.output, 'no disk');
    assert.equal(JSON.parse((await service.written('events'))[0]).type, 'failure');
  });

  it('says nothing of a failure that is over by then', async (t) => {
    const { hook, service } = await during(t);
    await recover(service);
    await leave(service);
    assert.equal((await service.job('backup')).failing, false);
    rmSync(service.path('well'));
    service.write('out', 'later\n');
    await service.ctl('run', 'backup');
    assert.equal((await bodiesOf(hook, 1))[0].output, 'later');
  });

  it('ends by itself', async (t) => {
    const hook = await site(t);
    const keys = { cron: undefined, every: '1d', maintenance: { cron: '0 3 * * *', for: '3s' } };
    const config = { ...configOf({ hook: { webhook: hook.url } }, keys), timezone: 'UTC' };
    await serveAt(t, '2030-01-06T03:00:00Z', config);
    assert.ok(Date.parse((await bodiesOf(hook, 1))[0].time) >= Date.parse('2030-01-06T03:00:03Z'));
  });
});

describe('a mistake', together, () => {
  const mail = (keys) => `{email: {smtp: "smtp://localhost", from: a@b.c, to: d@e.f, ${keys}}}`;
  const cases = [
    ['{slack: hooks.example.com/secret-part}', '', /:2: `slack` takes a URL like/],
    ['{slak: "https://localhost/secret-part"}', '', /:2: unknown key `slak`: did you mean `slack`/],
    ['{ntfy: "http://localhost/a", webhook: "http://localhost/b"}', '', /:2: channel `chat` takes exactly one of/],
    ['{telegram: {token: "1:secret-part"}}', '', /:2: `telegram` has no `chat`/],
    ['{pagerduty: "a secret-part"}', '', /:2: `pagerduty` has a space/],
    ['{email: {smtp: "smtp://a@b.c:secret-part@localhost", from: a@b.c, to: a@b.c}}', '', /:2: .* write `@` as %40/],
    ['{email: {smtp: "smtp://a:secret-part/x@localhost", from: a@b.c, to: a@b.c}}', '', /:2: .* `\/` as %2F/],
    [mail('').replace('d@e.f', '"d@e.f\\r\\nBcc: g"'), '', /is not an e-mail address/],
    [mail('').replace('to: d@e.f', 'to: []'), '', /:2: `email` has no recipient/],
    [mail(''), 'notify: [chta]', /:4: unknown channel `chta`: did you mean `chat`/],
    [mail(''), 'remind: often', /:4: /],
    [mail(''), 'maintenance: [{cron: 0 3 * * *}]', /:4: `maintenance` needs a start and a length/],
  ];
  for (const [channel, keys, expected] of cases)
    it(`is named with its line, and no secret: ${channel} ${keys}`, async (t) => {
      const config = `channels:\n  chat: ${channel}\njobs:\n  a: {every: 1h, command: date, ${keys}}\n`;
      const { status, stderr } = await new Service(t, config).command('check');
      assert.equal(status, 2);
      assert.match(stderr, expected);
      assert.doesNotMatch(stderr, /secret-part/);
    });
});
