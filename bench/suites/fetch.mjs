// fetch against an nginx of our own on loopback, beside Node, Bun and Deno.
import { makeCertificate } from '../../tests/e2e/fetch/server.mjs';
import { freePort, runNginx } from '../nginx.mjs';

const RECORD = { id: 7, name: 'parcel', tags: ['small', 'fragile'], weight: 3.5, sent: true, note: 'x'.repeat(100) };
const MEGABYTE = 1 << 20;

async function startNginx(bench) {
  bench.need('openssl');
  const folder = bench.folder({ large: Buffer.alloc(20 * MEGABYTE, 'phased') });
  const authority = makeCertificate(bench.folder({}), 'DNS:authority.invalid');
  const { file, keyFile } = makeCertificate(folder, 'IP:127.0.0.1', authority);
  const [plain, secure] = [await freePort(), await freePort()];
  const server = `server {
    listen 127.0.0.1:${plain}; listen 127.0.0.1:${secure} ssl; root .; access_log off;
    ssl_certificate ${file}; ssl_certificate_key ${keyFile}; ssl_protocols TLSv1.2 TLSv1.3;
    location /json { default_type application/json; return 200 '${JSON.stringify(RECORD)}'; }
  }`;
  await runNginx(bench, folder, plain, server);
  return {
    http: `http://127.0.0.1:${plain}`,
    https: `https://127.0.0.1:${secure}`,
    trust: { NODE_EXTRA_CA_CERTS: authority.file, DENO_CERT: authority.file },
  };
}

export default async function (bench) {
  const { http, https, trust } = await startNginx(bench);
  // Name, what the script does with each response, URL, requests at a time, usual count, and target.
  const workloads = [
    [
      'keep-alive JSON, 50 at a time',
      'json',
      `${http}/json`,
      50,
      10_000,
      { speed: 0.7, memory: 1 / 3, peers: { node: 4 } },
    ],
    ['POST with headers and a signal', 'post', `${http}/json`, 50, 5_000],
    ['JSON over TLS, 50 at a time', 'json', `${https}/json`, 50, 5_000],
    ['one request', 'json', `${http}/json`, 1],
    ['one request over TLS', 'json', `${https}/json`, 1],
    ['20 MB bodies, gathered', 'gather', `${http}/large`, 1, 5],
    ['20 MB bodies, streamed', 'stream', `${http}/large`, 1, 5],
  ];
  for (const [name, style, url, width, size, target] of workloads) {
    const contenders = (count = 1) =>
      Object.fromEntries(
        Object.entries(bench.runtimes(bench.file('scripts/fetch.mjs'), [style, url, width, count])).map(
          ([runtime, each]) => [runtime, { argv: each.argv ?? each, env: { ...each.env, ...trust } }],
        ),
      );
    await bench.compare({ name, size, target, contenders });
  }

  // With no JavaScript at all, this is what libcurl and the kernel cost.
  await bench.compare({
    name: 'keep-alive JSON through the C API',
    size: 10_000,
    contenders: (count) => ({
      ...bench.runtimes(bench.file('scripts/fetch.mjs'), ['json', `${http}/json`, 50, count], ['bun']),
      phased: [bench.make('bench/core/http'), `${http}/json`, 50, count],
    }),
  });
}
