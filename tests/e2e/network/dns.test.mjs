// dns.resolve() and its like, against a name server on loopback. dns-client.out is what Node 26 printed.
import assert from 'node:assert/strict';
import dgram from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { nameServer } from '../daemon/name-server.mjs';
import { folderWith, phased } from '../support.mjs';

const here = (name) => new URL(name, import.meta.url).pathname;
const raw = (text) => Buffer.from(text, 'latin1');
const RECORDS = [
  ['A', '192.0.2.1'],
  ['A', '192.0.2.2'],
  ['AAAA', '2001:db8:0:0:0:0:0:1'],
  ['CAA', raw('\x80\x05issueca.test')],
  ['MX', '10 mail.test'],
  ['NAPTR', raw('\0\x01\0\x02\x01S\x03SIP\0\x03sip\x04test\0')],
  ['NS', 'ns.test'],
  ['PTR', 'host.test'],
  ['SOA', raw(`\x02ns\x04test\0\x04root\x04test\0\xff\0\0\x01${'\0\0\0\x3c'.repeat(4)}`)],
  ['SRV', '1 2 5060 sip.test'],
  ['TLSA', raw('\x03\x01\x01\0\xff')],
  ['TXT', ['one', 'two']],
];
const ZONE = {
  'all.test': RECORDS,
  'mixed.test': RECORDS.filter(([type]) => type !== 'TLSA').reverse(),
  'alias.test': [['CNAME', 'all.test']],
  '1.2.0.192.in-addr.arpa': [['PTR', 'host.test']],
  'long.test': Array(9).fill(['TXT', 'x'.repeat(200)]),
  'empty.test': [],
  'broken.test': 2,
  'silent.test': 'silence',
};

test('each type of record and each failure is as in Node', async (t) => {
  const run = await phased(['run', here('dns-client.js'), await nameServer(t, ZONE)]);
  assert.equal(run.stdout, readFileSync(here('dns-client.out'), 'utf8'), run.stderr);
});

test('damaged records give a result or an error, also in a worker that ends with a question open', async (t) => {
  let seed = 7;
  const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const noise = () => Buffer.from(Array.from({ length: below(24) }, () => [0, 1, 3, 12, 0xc0, 0xff][below(6)]));
  const server = await nameServer(t, { ...ZONE, 'noise.test': () => [[RECORDS[below(RECORDS.length)][0], noise()]] });
  const folder = folderWith(t, {
    'main.js': `new (require('worker_threads').Worker)(__dirname + '/worker.js').on('message', console.log)`,
    'worker.js': `const dns = require('dns/promises');
      dns.setServers(['${server}']);
      (async () => {
        const seen = new Set();
        for (let i = 0; i < 400; i++) seen.add(await dns.resolveAny('noise.test').then(() => 'found', (error) => error.code));
        require('worker_threads').parentPort.postMessage([seen.has('found'), seen.has('EBADRESP')].join());
        dns.resolve4('silent.test');
        process.exit();
      })()`,
  });
  const run = await phased(['run', path.join(folder, 'main.js')]);
  assert.deepEqual([run.stdout, run.status], ['true,true\n', 0], run.stderr);
});

test('explore sends no question unless it is live', async (t) => {
  let asked = 0;
  const server = dgram.createSocket('udp4', () => asked++);
  t.after(() => server.close());
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const script = (place) => `const dns = require('dns');
    dns.setServers(['${place}']);
    dns.resolve4('all.test', (error, found) => console.log(found.join()));`;
  const folder = folderWith(t, {
    'refused.js': script(`127.0.0.1:${server.address().port}`),
    'live.js': script(await nameServer(t, ZONE)),
  });
  const refused = await phased(['explore', path.join(folder, 'refused.js')]);
  assert.match(refused.stdout + refused.stderr, /asks a name server about all\.test/);
  assert.equal(asked, 0);
  const live = await phased(['explore', '--live', path.join(folder, 'live.js')]);
  assert.match(live.stdout, /192\.0\.2\.1,192\.0\.2\.2/, live.stderr);
});
