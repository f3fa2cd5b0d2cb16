// What no recording shows: TLS, HTTP/2, proxies, limits, memory, and when the process ends.
import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import path from 'node:path';
import { test } from 'node:test';
import { binary, build, execute, folderWith, phased, sanitized } from '../support.mjs';
import { NO_AUTHORITIES, PEAK_MB, result, wrap } from './script.mjs';
import { listen, makeCertificate, routes } from './server.mjs';

async function secure(t, create = https.createServer, name = undefined) {
  const certificate = makeCertificate(folderWith(t), name);
  const { key, cert, file } = certificate;
  const server = create({ key, cert }, routes());
  return { ...certificate, server, base: await listen(t, server, 'https'), trust: { NODE_EXTRA_CA_CERTS: file } };
}

/** A folder with this certificate, as `openssl rehash` leaves one. */
async function indexed(t, { file, cert }) {
  const [hash] = (await execute('openssl', ['x509', '-noout', '-subject_hash', '-in', file])).lines;
  return folderWith(t, { [`${hash}.0`]: cert });
}

for (const [protocol, create] of Object.entries({
  'HTTP/1.1': https.createServer,
  'HTTP/2': http2.createSecureServer,
})) {
  test(`fetch: over ${protocol}, the system's folder or bundle verifies, and a reused connection has an expiry`, async (t) => {
    const peer = await secure(t, create);
    const stranger = makeCertificate(folderWith(t));
    let connections = 0;
    peer.server.on('connection', () => connections++);
    const probe = async (bundle, folder) => {
      const args = [bundle.file, await indexed(t, folder), `${peer.base}/echo`];
      return (await execute(path.join(build, 'tests/e2e/fetch/probe'), args, { env: NO_AUTHORITIES })).lines;
    };
    const verified = `0 ${Date.parse(new X509Certificate(peer.cert).validTo) / 1000}`;
    assert.deepEqual(await probe(stranger, peer), [verified, verified]);
    assert.equal(connections, 1);
    assert.deepEqual(await probe(peer, stranger), [verified, verified]);
    assert.deepEqual(
      (await probe(stranger, stranger)).map((line) => /^-\d+ 0$/.test(line)),
      [true, true],
    );
  });
}

test('fetch: a certificate must be trusted, and be for the host', async (t) => {
  const { base, file, cert } = await secure(t);
  const status = `return (await fetch('${base}/echo')).status`;
  assert.equal((await result(status)).cause, 'DEPTH_ZERO_SELF_SIGNED_CERT');
  const stranger = await secure(t, undefined, 'DNS:phased.invalid');
  const both = { SSL_CERT_FILE: stranger.file, CURL_CA_BUNDLE: stranger.file };
  for (const name of ['SSL_CERT_FILE', 'CURL_CA_BUNDLE', 'NODE_EXTRA_CA_CERTS']) {
    assert.equal(await result(status, { [name]: file }), 200, name);
    assert.equal(await result(status, { ...both, [name]: file }), 200, `${name} among others`);
  }
  assert.equal(await result(status, { SSL_CERT_DIR: await indexed(t, { file, cert }) }), 200);
  assert.equal((await result(`await fetch('${stranger.base}')`, stranger.trust)).cause, 'ERR_TLS_CERT_ALTNAME_INVALID');

  const missing = path.join(path.dirname(file), 'missing.pem');
  assert.match((await result(status, { SSL_CERT_FILE: missing })).why, /missing\.pem could not be read/);
  writeFileSync(file, `\ufeff${cert.toString().trim().replaceAll('\n', '\r\n')}`);
  assert.equal(await result(status, { ...both, NODE_EXTRA_CA_CERTS: file }), 200, 'as Windows saves it');
});

test('fetch: requests over HTTP/1.1 and TLS do not wait for each other', async (t) => {
  const { base, trust } = await secure(t);
  const script = `const first = fetch('${base}/wait?name=a'); await fetch('${base}/signal?name=a'); return (await first).text()`;
  assert.equal(await result(script, trust), 'last');
});

test('fetch: HTTP/2 carries many requests on one connection', async (t) => {
  const { base, trust, server } = await secure(t, http2.createSecureServer);
  let sessions = 0;
  server.on('session', () => sessions++);
  const script = `return Promise.all(Array.from({ length: 30 }, async (_, body) =>
    (await fetch('${base}/echo', { method: 'POST', body })).json()))`;
  const echoes = await result(script, trust);
  assert.deepEqual(
    echoes.map(({ version, body, headers }) => [version, body, /^phased\/\d/.test(headers['user-agent'])]),
    Array.from({ length: 30 }, (_, i) => ['2.0', `${i}`, true]),
  );
  assert.equal(sessions, 1);
});

test('fetch: an unread or aborted HTTP/2 body holds up no other', async (t) => {
  const { base, trust } = await secure(t, http2.createSecureServer);
  const script = `
    const size = async (response) => (await (await response).bytes()).length;
    const unread = await fetch('${base}/bytes?size=40000000');
    const sizes = [await size(fetch('${base}/bytes?size=5000000'))];
    const dropped = await fetch('${base}/bytes?size=40000000');
    await dropped.body.cancel();
    const body = new Blob([new Uint8Array(3e6)]).stream();
    sizes.push(+(await (await fetch('${base}/count', { method: 'POST', body, duplex: 'half' })).text()));
    return [...sizes, await size(unread)]`;
  assert.deepEqual(await result(script, trust), [5e6, 3e6, 4e7]);
});

test('fetch: a refused connection names its address', async (t) => {
  const server = http.createServer();
  const base = await listen(t, server);
  server.close();
  const why = `connect ECONNREFUSED ${base.slice('http://'.length)}`;
  assert.deepEqual(await result(`await fetch('${base}')`), { threw: 'fetch failed', cause: 'ECONNREFUSED', why });
});

test('fetch: the proxy of the environment is for all but loopback', async (t) => {
  const env = { http_proxy: await listen(t) };
  const base = await listen(t);
  const asked = (url) => result(`return (await (await fetch('${url}')).json()).url`, env);
  assert.equal(await asked('http://phased.invalid/echo'), 'http://phased.invalid/echo');
  assert.equal(await asked(`${base}/echo`), '/echo');
  assert.equal(await asked(`${base.replace('127.0.0.1', 'localhost')}/echo`), '/echo');
});

test('fetch: a slowly read body needs little memory', async (t) => {
  const base = await listen(t);
  const script = `
    let size = 0;
    for await (const chunk of (await fetch('${base}/bytes?size=200000000')).body) {
      if (chunk[0] !== size % 251) return 'out of order';
      if ((size += chunk.length) < 2e6) await new Promise((resolve) => setTimeout(resolve, 5));
    }
    return [size, ${PEAK_MB}]`;
  const [size, peak] = await result(script);
  assert.equal(size, 2e8);
  assert.ok(sanitized || peak < 50, `${peak} MB`);
});

test('fetch: signals keep nothing of finished requests, however long they live', async (t) => {
  const base = await listen(t);
  const script = `
    const lasting = new AbortController().signal;
    const signals = [() => lasting, () => new AbortController().signal, () => AbortSignal.any([lasting])];
    const heaps = [];
    for (let i = 1; i <= 1800; i++) {
      await (await fetch('${base}/echo', { signal: signals[i % 3]() })).text();
      if (i % 900 === 0) heaps.push(process.memoryUsage().heapUsed);
    }
    return heaps[1] - heaps[0]`;
  const growth = await result(script);
  assert.ok(growth < 50_000, `${growth} bytes`);
});

test('fetch: a signal made by any() aborts it, though the script has dropped that signal', async (t) => {
  const base = await listen(t);
  const script = `
    const source = new AbortController();
    const heard = [];
    AbortSignal.any([source.signal]).onabort = () => heard.push('listener');
    const pending = fetch('${base}/wait?name=dropped', { signal: AbortSignal.any([source.signal]) });
    for (let i = 0; i < 100; i++) AbortSignal.any([source.signal]);
    source.abort('enough');
    return [await pending.catch((reason) => reason), ...heard]`;
  assert.deepEqual(await result(script), ['enough', 'listener']);
});

test('fetch: a timeout reaches whatever waits for it, though the script has dropped its signal', async (t) => {
  const base = await listen(t);
  const script = `
    const heard = (signal) => new Promise((resolve) => (signal.onabort = (event) => resolve(event.target.reason)));
    const reasons = await Promise.all([
      heard(AbortSignal.timeout(1)),
      heard(AbortSignal.any([AbortSignal.timeout(1)])),
      new ReadableStream().pipeTo(new WritableStream(), { signal: AbortSignal.timeout(1) }).catch((reason) => reason),
      fetch('${base}/wait?name=late', { signal: AbortSignal.any([AbortSignal.timeout(1)]) }).catch((reason) => reason),
    ]);
    return reasons.map((reason) => reason.name)`;
  assert.deepEqual(await result(script), Array(4).fill('TimeoutError'));
});

test('fetch: a highly compressed body survives a pause', async (t) => {
  const base = await listen(t);
  const script = `
    const response = await fetch('${base}/zeros?size=120000000');
    await fetch('${base}/echo');
    let size = 0;
    for await (const chunk of response.body) size += chunk.length;
    return size`;
  assert.equal(await result(script), 12e7);
});

test('fetch: a body too large to gather is refused at once', async (t) => {
  const text = encodeURIComponent('HTTP/1.1 200 OK\r\nContent-Length: 2000000000\r\n\r\nabc');
  const { threw } = await result(`await (await fetch('${await listen(t)}/raw?text=${text}')).text()`);
  assert.match(threw, /1 GiB/);
});

for (const mode of ['node', 'node10', 'browser']) {
  test(`fetch: an unread body does not keep ${mode} mode running`, async (t) => {
    const base = await listen(t);
    const script = `globalThis.kept = [await fetch('${base}/wait?name=a&first=a'), (await fetch('${base}/bytes?size=1e9')).body]; return 1`;
    assert.equal(await result(script, {}, mode), 1);
  });
}

test('fetch: dropped responses give their sockets back, even under a lasting signal', async (t) => {
  const script = `
    const { signal } = new AbortController();
    for (let i = 0; i < 700; i++) (await fetch('${await listen(t)}/wait?first=a', { signal })).body;
    return 'done'`;
  const run = await execute('sh', ['-c', 'ulimit -n 400 && exec "$@"', 'sh', binary, 'run', '-e', wrap(script)]);
  assert.equal(run.stdout, '"done"\n');
});

test('fetch: a worker may end with requests in every state', async (t) => {
  const base = await listen(t);
  const inside = `(async () => {
    const signal = AbortSignal.timeout(1e6);
    globalThis.kept = await fetch('${base}/wait?first=a', { signal });
    (await fetch('${base}/wait?first=a')).text();
    (await fetch('${base}/wait?first=a')).body.pipeTo(new WritableStream());
    fetch('${base}/wait', { method: 'POST', body: new Blob([new Uint8Array(3e7)]).stream(), duplex: 'half', signal });
    await fetch('${base}/echo');
    fetch('${base}/wait');
    process.exit(3);
  })()`;
  const script = `const worker = new (require('worker_threads').Worker)(${JSON.stringify(inside)}, { eval: true });
    return new Promise((resolve) => worker.on('exit', resolve))`;
  assert.equal(await result(script), 3);
});

test('fetch: a page is told why a file is not fetched', async (t) => {
  const folder = folderWith(t, {
    'data.json': '{}',
    'page.html': `<script>${wrap(`await fetch('data.json')`)}</script>`,
  });
  const { threw } = JSON.parse((await phased(['run', path.join(folder, 'page.html')])).stdout);
  assert.ok(threw.startsWith(`fetch failed: file://${folder}/data.json is a local file`), threw);
});

test('fetch: one header past the limit is an overflow, and not a lack of memory', async (t) => {
  const server = http.createServer((request, response) => {
    response.setHeader('long', 'x'.repeat(request.url.slice(1) << 10)).end('fits');
  });
  const base = await listen(t, server);
  const script = `return Promise.all([99, 101].map((size) => fetch('${base}/' + size)
    .then((reply) => reply.text(), ({ cause }) => [cause.code, cause.message])))`;
  assert.deepEqual(await result(script), [
    'fits',
    ['UND_ERR_HEADERS_OVERFLOW', 'a header of the response is over 100 KiB'],
  ]);
});
