// An `http` job judges a site as a browser would.
import assert from 'node:assert/strict';
import http from 'node:http';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { listen, makeCertificate } from '../fetch/server.mjs';
import { folderWith } from '../support.mjs';
import { never, serve, Service, site, together } from './support.mjs';

async function check(t, request, env) {
  const service = new Service(t, { jobs: { a: { cron: never, http: request } } }, { env });
  const { stdout, stderr } = await service.command('run');
  return (stdout + stderr).trim().split('\n').at(-1).replace(/^(phased: a failed|a): | in \S+$/g, '');
}

const redirect = (response, location, headers) => response.writeHead(302, { location, ...headers }).end();

describe('http checks and sites', together, () => {
  it('connect afresh, and so see a port close, unless reuse_connection is set', async (t) => {
    const server = http.createServer((_, response) => response.end());
    const url = await listen(t, server);
    const service = await serve(t, {
      jobs: { fresh: { every: '50ms', http: url }, kept: { every: '50ms', http: { url, reuse_connection: true } } },
    });
    for (const name of ['fresh', 'kept']) await service.job(name, (job) => job.runs >= 2);
    // The close() of an HTTP server would also end its idle connections.
    Object.getPrototypeOf(http.Server.prototype).close.call(server);
    await service.job('fresh', (job) => job.failures >= 3);
    assert.equal((await service.job('kept')).failures, 0);
  });

  it('hold cert_valid_for against each certificate of a chain, and of a redirect', async (t) => {
    const make = (issuer, days, signs) => makeCertificate(folderWith(t), undefined, issuer, { days, signs });
    const root = make(undefined, 100);
    const [brief, lasting] = [make(root, 5, true), make(root, 100, true)];
    const siteOf = (days, issuers, answer) => {
      const { key, cert } = make(issuers[0], days);
      return site(t, answer, { key, cert: Buffer.concat([cert, ...issuers.map((issuer) => issuer.cert)]) });
    };
    const good = await siteOf(50, [lasting, brief]);
    const verdict = ({ url }, least = '14d') => check(t, { url, cert_valid_for: least }, { SSL_CERT_FILE: root.file });
    assert.equal(await verdict(good), 'HTTP 200', 'a certificate that is sent but not relied on does not count');
    const subject = brief.file.split('/').at(-2);
    assert.match(await verdict(await siteOf(50, [brief])), new RegExp(`expires in (4d23h|5d),.*CN=${subject}`));
    const first = await siteOf(3, [lasting], (_, response) => redirect(response, good.url));
    assert.match(await verdict(first), /expires in (2d23h|3d),/);
  });

  it('keep cookies within the redirects of one run', async (t) => {
    const server = await site(t, ({ url }, response) =>
      url === '/' ? redirect(response, '/in', { 'set-cookie': ['a=1', 'b=2; Path=/elsewhere'] }) : response.end(),
    );
    const request = { url: server.url, headers: { Cookie: 'own=0' }, reuse_connection: true };
    await serve(t, { jobs: { a: { every: '50ms', http: request } } });
    const cookies = (await server.received(4)).slice(0, 4).map(({ headers }) => headers.cookie.split('; ').sort());
    assert.deepEqual(cookies, [['own=0'], ['a=1', 'own=0'], ['own=0'], ['a=1', 'own=0']]);
  });

  it('keep secrets and cookies from another host', async (t) => {
    const other = await site(t);
    const first = await site(t, (_, response) =>
      redirect(response, other.url.replace('127.0.0.1', 'localhost'), { 'set-cookie': 'a=1' }),
    );
    const headers = { 'X-Api-Key': 'secret', Cookie: 'own=0', 'User-Agent': 'monitor' };
    assert.equal(await check(t, { url: first.url, headers }), 'HTTP 200');
    const seen = ({ requests }) => Object.keys(headers).map((name) => requests[0].headers[name.toLowerCase()]);
    assert.deepEqual(seen(first), Object.values(headers));
    assert.deepEqual(seen(other), [undefined, undefined, 'monitor']);
  });

  it('read the charset that a page declares', async (t) => {
    const latin1 = (text) => Buffer.from(text, 'latin1');
    const pages = [
      ['text/html; charset="ISO-8859-1"', latin1('caf\xe9 \x80'), 'café €'],
      ['text/html; charset=iso-8859-1', Buffer.from('café'), 'café'],
      ['text/html', latin1('<!-- <meta charset=utf-8> --><title>\xe4\xe0</title><META charset=windows-1251>'), 'да'],
      ['text/html', latin1('<meta http-equiv=content-type content="text/html; charset=sjis">\xff\x93\xfa'), '日'],
      ['text/xml', latin1('<?xml version="1.0" encoding="latin2"?>\xb3'), 'ł'],
      ['text/plain', Buffer.from('\ufeffall well', 'utf16le'), 'well'],
    ];
    const { url } = await site(t, (request, response) => {
      const [type, body] = pages[request.url.slice(1)];
      response.writeHead(200, { 'content-type': type }).write(body.subarray(0, -1));
      setTimeout(() => response.end(body.subarray(-1)), 20);
    });
    for (const [i, [, , contains]] of pages.entries())
      assert.equal(await check(t, { url: `${url}/${i}`, contains }), 'HTTP 200', contains);
    assert.match(await check(t, { url: `${url}/0`, contains: 'cafè' }), /does not contain/);
  });

  it('do not wait for the end of a body once the verdict is known', async (t) => {
    const { url } = await site(t, (request, response) => {
      const pour = () => response.write(Buffer.alloc(1 << 16), (error) => error || setImmediate(pour));
      response.writeHead(request.url === '/down' ? 503 : 200).write('data: ready\n\n');
      if (request.url === '/flood') pour();
    });
    const verdict = (path) => check(t, { url: url + path, contains: 'ready', timeout: 'none' });
    assert.deepEqual(await Promise.all(['/quiet', '/flood', '/down'].map(verdict)), [
      'HTTP 200',
      'HTTP 200',
      'unexpected HTTP status 503',
    ]);
  });

  it('read gzip in several members, with zeros after them', async (t) => {
    const body = Buffer.concat([gzipSync('all '), gzipSync('well'), Buffer.alloc(9)]);
    const { url } = await site(t, (_, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(body));
    assert.equal(await check(t, { url, contains: 'all well' }), 'HTTP 200');
  });

  it('encode a URL that is not ASCII, and name the 407 of a proxy', async (t) => {
    const proxy = await site(t, (_, response) => response.writeHead(407).end());
    assert.equal(
      await check(t, { url: 'http://bücher.invalid/é%20?q=日' }, { http_proxy: proxy.url }),
      'unexpected HTTP status 407: the proxy requires authentication',
    );
    assert.equal(proxy.requests[0].url, 'http://xn--bcher-kva.invalid/%C3%A9%20?q=%E6%97%A5');
  });
});

describe('the output of an http check', together, () => {
  /** The lines before the result. */
  async function output(t, request, keys, env) {
    const service = new Service(t, { jobs: { a: { cron: never, http: request, ...keys } } }, { env });
    return (await service.command('run')).stderr.split('\n').slice(0, -2);
  }

  it('shows the request and the response, without a password, and only on failure', async (t) => {
    const { url } = await site(t, (request, response) => {
      if (request.url === '/a@b') redirect(response, '/login');
      else response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>\r\n\r\nSign in\x1b[2J\n');
    });
    const request = { url: `${url.replace('//', '//me:pw@')}/a@b`, contains: 'Orders' };
    assert.deepEqual(await output(t, request), [
      `GET ${url}/a@b`,
      `redirected to ${url}/login`,
      'HTTP 200, text/html',
      '<h1>',
      'Sign in\\x1b[2J',
    ]);
    assert.deepEqual(await output(t, { ...request, contains: 'Sign' }), []);
  });

  it('cuts a long body between characters and after masking, and leaves out a binary one', async (t) => {
    const KEY = 'a-secret-of-some-length';
    const bodies = ['日'.repeat(9000), 'x'.repeat(1014) + KEY + 'y'.repeat(9000), 'PNG\0'];
    const { url } = await site(t, (request, response) => response.writeHead(500).end(bodies[request.url.slice(1)]));
    const body = async (i) => (await output(t, { url: `${url}/${i}`, headers: { Key: '${KEY}' } }, {}, { KEY })).slice(2);
    assert.deepEqual(await Promise.all([0, 1, 2].map(body)), [
      [`${'日'.repeat(341)}...`],
      [`${'x'.repeat(1014)}***yyyyyyy...`],
      ['(the body is not text)'],
    ]);
  });

  it('hides a URL that is a secret, and the path that it redirects to', async (t) => {
    const { url } = await site(t, (request, response) =>
      request.url === '/private' ? redirect(response, '/v2/private') : response.writeHead(500).end(),
    );
    const env = { URL_SECRET: `${url.replace('//', '//me:pw@')}/private` };
    assert.deepEqual(await output(t, '${URL_SECRET}', {}, env), ['GET ***', `redirected to ${url}/***`, 'HTTP 500']);
  });

  it('names the URL when no response comes to the last attempt', async (t) => {
    const { url } = await site(t, () => {});
    assert.deepEqual(await output(t, { url, timeout: '50ms' }), [`GET ${url}`]);
    assert.deepEqual(await output(t, { url, method: 'PUT' }, { timeout: '50ms' }), [`PUT ${url}`]);
    const dying = await site(t, (_, response) =>
      dying.requests.length > 1 ? response.destroy() : response.writeHead(503).end('busy'),
    );
    assert.deepEqual(await output(t, { url: dying.url, retries: 1 }), [`GET ${dying.url}`]);
  });

  it('is in the history, and not in the log', async (t) => {
    const body = '{"error":"db pool exhausted"}';
    const { url } = await site(t, (_, response) => response.writeHead(503).end(body));
    const service = await serve(t, { state: 'state', jobs: { a: { every: '1h', http: url } } });
    await service.logged(/a: failed.*: unexpected HTTP status 503/);
    const { stdout, stderr } = await service.ctl('logs', 'a');
    assert.ok((stdout + stderr).includes(`GET ${url}\nHTTP 503\n${body}\n`), stdout + stderr);
    assert.doesNotMatch(service.log, /exhausted/);
  });
});
