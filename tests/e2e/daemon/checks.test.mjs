// The tcp, dns and heartbeat checks, and what an http check asks of JSON, time and TLS.
import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import { describe, it } from 'node:test';
import { makeCertificate } from '../fetch/server.mjs';
import { execute, folderWith } from '../support.mjs';
import { nameServer } from './name-server.mjs';
import { eventually, freePort, never, request, serve, serveAt, Service, site, together } from './support.mjs';

const HOUR = 3_600_000;

/** Runs each `[settings, result]` as a job of this kind. A failure's result begins with "failed: ". */
async function assertResults(t, kind, cases, options) {
  const jobs = Object.fromEntries(cases.map(([settings], i) => [`j${i}`, { cron: never, [kind]: settings }]));
  const { stdout, stderr } = await new Service(t, { jobs }, options).command('run');
  cases.forEach(([settings, wanted], i) => {
    const [, passed, failed] = new RegExp(`^j${i}: (.*) in \\S+$|^phased: j${i} (.*)$`, 'm').exec(stdout + stderr) ?? [];
    const result = passed ?? failed ?? stderr;
    assert[typeof wanted === 'string' ? 'equal' : 'match'](result, wanted, `${JSON.stringify(settings)}: ${result}`);
  });
}

async function sample(service, series, job) {
  const { text } = await request(`${service.url}/metrics`);
  const found = new RegExp(`^phased_check_${series}\\{phased_job="${job}"\\} (.*)$`, 'm').exec(text);
  return found && Number(found[1]);
}

describe('checks', together, () => {
  it('tcp connects by address and by name, and says why it cannot', async (t) => {
    const [open, closed] = [new URL((await site(t)).url).port, await freePort()];
    await assertResults(t, 'tcp', [
      [`127.0.0.1:${open}`, `connected to 127.0.0.1:${open}`],
      [{ address: `localhost:${open}`, timeout: '1m' }, `connected to localhost:${open}`],
      [`127.0.0.1:${closed}`, `failed: cannot connect to 127.0.0.1:${closed}: Connection refused`],
      [`localhost:${closed}`, /^failed: cannot connect to localhost:/],
    ]);
  });

  it('dns reads each type of record, and names what is wrong', async (t) => {
    let asked = 0;
    const server = await nameServer(t, {
      'a.test': [
        ['A', '192.0.2.7'],
        ['A', '192.0.2.8'],
        ['AAAA', '2001:db8:0:0:0:0:0:1'],
        ['MX', '10 mail.a.test'],
        ['NS', 'ns.a.test'],
        ['SRV', '1 2 5060 sip.a.test'],
        ['TXT', ['v=spf1 ', '-all']],
        ['TXT', 'other'],
      ],
      'www.test': [['CNAME', 'a.test']],
      'bare.test': [['A', '192.0.2.1']],
      'large.test': Array.from({ length: 60 }, (_, i) => ['A', `192.0.2.${i}`]),
      'lossy.test': () => (asked++ ? [['A', '192.0.2.1']] : 'silence'),
      'broken.test': 2,
      'silent.test': 'silence',
    });
    const cases = [
      [{}, 'A 192.0.2.7, 192.0.2.8'],
      [{ name: 'A.test.', expect: ['192.0.2.8', '192.0.2.7'] }, 'A 192.0.2.7, 192.0.2.8'],
      [{ expect: ['192.0.2.7', '192.0.2.9'] }, 'failed: a.test has no A record `192.0.2.9`, but has 192.0.2.7, 192.0.2.8'],
      [{ type: 'aaaa', expect: '2001:DB8:0::01' }, 'AAAA 2001:db8::1'],
      [{ type: 'MX', expect: ['Mail.a.test.', '10 mail.a.test'] }, 'MX 10 mail.a.test'],
      [{ type: 'MX', expect: '20 mail.a.test' }, /^failed: .* but has 10 mail.a.test$/],
      [{ type: 'NS', expect: 'ns.a.test' }, 'NS ns.a.test'],
      [{ type: 'SRV', expect: 'sip.a.test' }, 'SRV 1 2 5060 sip.a.test'],
      [{ type: 'TXT', expect: 'v=spf1 -all' }, 'TXT v=spf1 -all, other'],
      [{ type: 'TXT', expect: '-all' }, /^failed/],
      [{ name: 'www.test', type: 'CNAME', expect: 'a.test' }, 'CNAME a.test'],
      [{ name: 'www.test' }, 'failed: www.test has no A record'],
      [{ name: 'bare.test', type: 'CNAME' }, 'failed: bare.test has no CNAME record'],
      [{ name: 'large.test', expect: '192.0.2.59' }, /^A 192.0.2.0, .*\.\.\.$/],
      [{ name: 'lossy.test' }, 'A 192.0.2.1'],
      [{ name: 'missing.test' }, 'failed: missing.test does not exist (NXDOMAIN)'],
      [{ name: 'broken.test' }, 'failed: cannot resolve broken.test: the name server answered SERVFAIL'],
      [{ name: 'silent.test', timeout: '50ms' }, /^failed: (timed out after 50ms|cannot resolve silent.test: Timeout)/],
    ];
    await assertResults(t, 'dns', cases.map(([keys, result]) => [{ name: 'a.test', server, ...keys }, result]));
  });

  it('dns names its question and server when it fails, and only then', async (t) => {
    const server = await nameServer(t, { 'a.test': [['A', '192.0.2.1']], 'broken.test': 2, 'silent.test': 'silence' });
    const output = async (keys) =>
      (await new Service(t, { jobs: { a: { cron: never, dns: { server, ...keys } } } }).command('run')).stderr.split('\n')[0];
    assert.equal(await output({ name: 'broken.test', type: 'MX' }), `MX query for broken.test, sent to ${server}`);
    assert.equal(await output({ name: 'silent.test', timeout: '50ms' }), `A query for silent.test, sent to ${server}`);
    assert.equal(await output({ name: 'a.test' }), '');
  });

  it('heartbeat and webhook tell a wrong token from none', async (t) => {
    const token = 'the-token';
    const jobs = { nas: { heartbeat: { token, within: '25h' } }, hook: { webhook: { token }, command: 'true' } };
    const service = await serve(t, { listen: 0, jobs });
    const answer = async (path, headers) => (await request(service.url + path, { method: 'POST', headers })).text;
    const wrong = /the token that was sent is not the job's/;
    assert.match(await answer('/ping/nas?token=other'), wrong);
    await service.logged(/nas: refused a ping from 127.0.0.1 with 401: the token that was sent is not/);
    for (const path of ['/ping/nas', '/hooks/hook']) {
      assert.match(await answer(path, { authorization: 'Bearer other' }), wrong);
      assert.match(await answer(`${path}?token=`), /send the job's token/);
    }
  });

  it('dns ends at the timeout of its job, and at a stop', async (t) => {
    const dns = { name: 'a.test', server: await nameServer(t, { 'a.test': 'silence' }), timeout: '1h' };
    const jobs = { cut: { every: '1h', timeout: '20ms', dns }, stopped: { every: '1h', dns } };
    const service = await serve(t, { grace: 'none', jobs });
    await service.logged(/cut: failed after \S+: timed out after 20ms \(its timeout\)/);
    assert.equal(await service.stop(), 0);
  });

  it('json conditions compare the values at their paths', async (t) => {
    const document = `{"status": "ok", "queue": {"depth": 100, "load": 0.1}, "items": [{"up": true}, null], "a.b": {"c": "7"},
      "id": 9007199254740993, "sign": "<b>", "version": "1.10"}`;
    const bodies = { '/': document, '/bom': '\ufeff[1e2, 100000000000000000000]', '/html': '<p>', '/empty': '' };
    const { url } = await site(t, (seen, response) => response.end(bodies[seen.url] ?? ' '.repeat(5 << 20)));
    const passes = 'HTTP 200';
    const cases = [
      [{ status: 'ok', 'queue.depth': '<= 100', 'queue.load': 0.1, 'a.b.c': '>6.5', sign: '== <b>' }, passes],
      [{ 'items.0.up': true, 'items[0].up': '!= false', 'items[1]': null, 'items.length': 2 }, passes],
      [{ 'queue.depth': '100.0', id: '9007199254740993', status: '!= down' }, passes],
      [{ id: '9007199254740992' }, /^failed: `id` is 9007199254740993,/],
      [{ version: '1.1' }, 'failed: `version` is "1.10", and should be 1.1'],
      [{ status: 'ok', 'queue.depth': '< 100' }, 'failed: `queue.depth` is 100, and should be < 100'],
      [{ 'queue.load': '> 0.1' }, 'failed: `queue.load` is 0.1, and should be > 0.1'],
      [{ status: '>= 1' }, /^failed: `status` is "ok"/],
      [{ 'queue.size': '!= 1' }, 'failed: the JSON has no `queue.size`'],
      [{ 'items.2': null }, 'failed: the JSON has no `items.2`'],
      [{ 'items[0': null }, 'failed: the JSON has no `items[0`'],
      [{ 0: 100, 1: '> 1e19' }, passes, '/bom'],
      [{ a: 1 }, /^failed: the body is not JSON: .*'<'/, '/html'],
      [{ a: 1 }, 'failed: the body is not JSON: it is empty', '/empty'],
      [{ a: 1 }, 'failed: the body is over the limit of 4 MiB for `json`', '/vast'],
    ];
    await assertResults(t, 'http', [
      ...cases.map(([json, result, path = '/']) => [{ url: url + path, json }, result]),
      [{ url, contains: 'status', json: { status: 'down' } }, /^failed: `status`/],
      [{ url, contains: 'absent', json: { status: 'ok' } }, /^failed: the body does not contain/],
    ]);
  });

  it('max_time fails a response that is right but slow', async (t) => {
    const { url } = await site(t, (_, response) => response.write('a', () => setTimeout(() => response.end(), 50)));
    await assertResults(t, 'http', [
      [{ url, max_time: '10ms' }, /^failed: the response took \S+, and max_time is 10ms$/],
      [{ url, max_time: '1h' }, 'HTTP 200'],
    ]);
  });

  it('tls trusts a private authority, and shows a certificate to its own site alone', async (t) => {
    const make = (issuer) => makeCertificate(folderWith(t), undefined, issuer);
    const [authority, stranger] = [make(), make()];
    const [own, client] = [make(authority), make(authority)];
    const strict = { key: own.key, cert: own.cert, ca: authority.cert, requestCert: true };
    const guarded = await site(t, undefined, strict);
    const leaving = await site(t, (_, response) => response.writeHead(302, { location: guarded.url }).end(), strict);
    const open = await site(t, undefined, { key: own.key, cert: own.cert });
    const locked = await execute('openssl', ['pkey', '-in', client.keyFile, '-aes128', '-passout', 'pass:secret']);
    const files = {
      'ca.pem': `\ufeff${authority.cert}`.replaceAll('\n', '\r\n'),
      'both.pem': `${client.cert}${client.key}`,
      'locked.key': locked.stdout,
      'junk.pem': 'junk',
    };
    const tls = { ca: 'ca.pem', cert: client.file, key: client.keyFile };
    const cases = [
      [{ url: open.url, tls: { ca: 'ca.pem' } }, 'HTTP 200'],
      [{ url: open.url }, /^failed: .*certificate/],
      [{ url: open.url, tls: { ca: stranger.file } }, /^failed: .*certificate/],
      [{ url: open.url, tls: { ca: 'junk.pem' } }, /^failed: no trusted certificates could be loaded/],
      [{ url: guarded.url, tls }, 'HTTP 200'],
      [{ url: guarded.url, tls: { ca: 'ca.pem', cert: 'both.pem' }, reuse_connection: true }, 'HTTP 200'],
      [{ url: guarded.url, tls: { ca: 'ca.pem' }, reuse_connection: true }, /^failed/],
      [{ url: guarded.url, tls: { ...tls, key: 'locked.key' } }, /^failed: .*private key/],
      [{ url: leaving.url, tls }, /^failed/],
    ];
    await assertResults(t, 'http', cases, { files });
    assert.deepEqual([leaving.requests.length, guarded.requests.length], [1, 2]);
  });

  it('metrics have the response time and the certificate expiry of those that have one', async (t) => {
    const { key, cert, file } = makeCertificate(folderWith(t));
    const { url } = await site(t, (_, response) => setTimeout(() => response.end(), 30), { key, cert });
    const jobs = {
      web: { every: '1h', http: { url, tls: { ca: file } } },
      port: { every: '1h', tcp: new URL(url).host },
      dead: { every: '1h', tcp: `127.0.0.1:${await freePort()}` },
    };
    const service = await serve(t, { listen: 0, jobs });
    await service.logged(/: (finished|failed) /, 3);
    assert.ok((await sample(service, 'response_seconds', 'web')) >= 0.025);
    assert.ok((await sample(service, 'response_seconds', 'port')) > 0);
    assert.equal(await sample(service, 'response_seconds', 'dead'), null);
    const expiry = (job) => sample(service, 'certificate_expiry_timestamp_seconds', job);
    assert.equal(await expiry('web'), Date.parse(new X509Certificate(cert).validTo) / 1000);
    assert.equal(await expiry('port'), null);
  });

  it('heartbeat fails when pings stay away, and recovers at the next', async (t) => {
    const service = await serve(t, { listen: 0, jobs: { nas: { heartbeat: { token: 'a+b/c=', within: '100ms' } } } });
    await service.logged(/nas: failed.*: no ping within 100ms: none has come yet\n.*nas: is failing/);
    assert.equal((await request(`${service.url}/ping/nas?token=a+b/c=`)).status, 200);
    await service.logged(/nas: has recovered[^]*no ping within 100ms: the last came at 20/);
  });

  it('heartbeat hears only its token, and keeps its last ping through a crash', async (t) => {
    const heartbeat = { token: 'the-token', within: '25h' };
    const jobs = { nas: { heartbeat }, off: { heartbeat, enabled: false }, other: { cron: never, command: 'true' } };
    const service = await serveAt(t, '2030-01-01T00:00:00Z', { listen: 0, state: 'state', timezone: 'UTC', jobs });
    const ping = async (path, options) => (await request(`${service.url}/ping/${path}`, options)).status;
    const paths = ['nas', 'nas?token', 'nas?token=the-toke', 'other?token=the-token', 'off?token=the-token'];
    assert.deepEqual(await Promise.all(paths.map((path) => ping(path))), [401, 401, 401, 404, 409]);
    await service.logged(/nas: refused a ping from 127.0.0.1 with 401/);
    assert.equal(await sample(service, 'last_ping_timestamp_seconds', 'nas'), null);

    service.jump(20 * HOUR, 20 * HOUR, 0);
    assert.equal(await ping('nas', { method: 'POST', body: 'x', headers: { authorization: 'Bearer the-token' } }), 200);
    const last = await sample(service, 'last_ping_timestamp_seconds', 'nas');
    await eventually(async () => (await service.sql('SELECT max(pinged) FROM jobs')) === `${Math.round(last * 1000)}`);
    await service.kill();
    service.jump(20 * HOUR, 20 * HOUR, 0);
    await service.start();
    assert.equal((await service.ctl('run', 'nas')).stdout, 'nas: pinged\n');
    assert.equal(Date.parse((await service.job('nas')).next), Math.round(last * 1000) + 25 * HOUR);
    await service.kill();
    service.jump(6 * HOUR, 6 * HOUR, 0);
    await service.start();
    await service.logged(/nas: failed.*: no ping within 1d1h: the last came at 2030-01-01T20:0/);
    assert.match((await service.command('run', ['--job', 'nas'])).stderr, /only the daemon hears pings/);
  });

  it('heartbeat passes over the schedule in `defaults`', async (t) => {
    const jobs = { nas: { heartbeat: { token: 'the-token' } } };
    const defaults = { every: '1ms', retries: 3, heartbeat: { within: '1h' } };
    const service = await serve(t, { listen: 0, defaults, jobs });
    assert.equal((await request(`${service.url}/ping/nas?token=the-token`)).status, 200);
    await service.logged(/nas: finished.*: pinged/);
    assert.equal((await service.job('nas')).runs, 1);
  });

  it('heartbeat notes pings while it is paused, and is judged when it is resumed', async (t) => {
    const service = await serve(t, { listen: 0, jobs: { nas: { heartbeat: { token: 'the-token', within: '1h' } } } });
    await service.ctl('pause', 'nas');
    assert.equal((await request(`${service.url}/ping/nas?token=the-token`)).status, 200);
    assert.equal((await service.job('nas')).runs, 0);
    await service.ctl('resume', 'nas');
    await service.logged(/nas: finished.*: pinged/);
  });

  it('mistakes are reported with their lines', async (t) => {
    const mistakes = [
      ['tcp: db', 'is not a host and a port'],
      ['tcp: "tcp://db:1"', 'is not a host and a port'],
      ['tcp: "db:65536"', 'is not a host and a port'],
      ['tcp: "[::1"', 'is not a host and a port'],
      ['tcp: {timeout: 1s}', 'has no `address`'],
      ['dns: "https://a.test"', 'is not a domain name'],
      ['dns: {name: a.test, type: AAA}', 'did you mean `AAAA`'],
      ['dns: {name: a.test, expect: "::1"}', 'write an IPv4 address'],
      ['dns: {name: a.test, server: ns.test}', "is not a server's address"],
      ['heartbeat: {token: t, within: 1h}', 'needs a listener'],
      ['heartbeat: {within: 1h}', 'needs a token'],
      ['heartbeat: {token: t}', 'add `within: 25h`'],
      ['heartbeat: {token: t, within: 1h}, every: 1h', '`every` does not fit a heartbeat'],
      ['http: {url: "http://a.test", json: {a: "< b"}}', '`<` needs a number'],
      ['http: {url: "http://a.test", json: {a: {b: 1}}}', 'as `a.NAME`'],
      ['http: {url: "https://a.test", tls: {ca: no.pem}}', 'no.pem: No such file'],
      ['http: {url: "https://a.test", tls: {key: jobs.yaml}}', 'needs its certificate'],
    ];
    const service = new Service(t, `jobs:\n${mistakes.map(([keys], i) => `  j${i}: {${keys}}\n`).join('')}`);
    const { status, stderr } = await service.command('check');
    assert.equal(status, 2);
    mistakes.forEach(([, message], i) =>
      assert.ok(stderr.split('\n').some((line) => line.includes(`jobs.yaml:${i + 2}:`) && line.includes(message)), `${message}\n${stderr}`),
    );
  });
});
