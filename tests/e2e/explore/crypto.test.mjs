// crypto on the work pool, in a simulated world and in workers; and when libcrypto is loaded.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { phased } from '../support.mjs';
import { assertOutcomes, exploreScript } from './support.mjs';

const MODULE = `const c = require('crypto');`;

test('pool work finishes in any order', async (t) =>
  assertOutcomes(
    await exploreScript(
      t,
      `${MODULE} c.pbkdf2('a', 'b', 1, 1, 'sha1', () => log('kdf')); crypto.subtle.digest('SHA-1', Buffer.of(1)).then(() => log('digest'));`,
    ),
    ['kdf digest', 'digest kdf'],
  ));

test('keys and signatures follow from the seed, whichever is ready first', async (t) => {
  const source = `${MODULE}
const pair = require('util').promisify(c.generateKeyPair);
Promise.all([pair('ec', { namedCurve: 'P-256' }), pair('rsa', { modulusLength: 512 })]).then((pairs) =>
  log(c.hash('md5', Buffer.concat(pairs.map(({ privateKey }) => c.sign('sha1', Buffer.of(1), privateKey))))));`;
  const printed = async (seed) => {
    const run = await exploreScript(t, source, ['--seed', seed]);
    assert.match(run.texts.join(), /^[0-9a-f]{32}$/);
    return run.texts[0];
  };
  const first = await printed('1');
  assert.equal(await printed('1'), first);
  assert.notEqual(await printed('2'), first);
});

test('keys reach a worker', async () => {
  const inner = `const { key, secret } = require('worker_threads').workerData;
crypto.subtle.sign('HMAC', key, secret.export()).then((mac) => console.log(Buffer.from(mac).toString('hex', 0, 8)));`;
  const source = `${MODULE} const secret = c.createSecretKey('The quick brown fox jumps over the lazy dog');
const key = c.createSecretKey('key').toCryptoKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
new (require('worker_threads').Worker)(${JSON.stringify(inner)}, { eval: true, workerData: { key, secret } });`;
  assert.equal((await phased(['run', '-e', source])).stdout, 'f7bc83f430538424\n');
});

test('a page has subtle, and can clone its keys', async () => {
  const source = `crypto.subtle.generateKey('Ed25519', false, ['sign']).then(async ({ privateKey }) =>
  console.log((await crypto.subtle.sign('Ed25519', structuredClone(privateKey), new Uint8Array(1))).byteLength));`;
  assert.equal((await phased(['run', '--mode', 'browser', '-e', source])).stdout, '64\n');
});

test('random values do not load libcrypto', async () => {
  const source = `${MODULE} const loaded = () => require('fs').readFileSync('/proc/self/maps', 'utf8').includes('libcrypto');
c.randomBytes(9), c.randomUUID();
console.log(loaded(), c.getCurves().length > 0, loaded());`;
  assert.equal((await phased(['run', '-e', source])).stdout, 'false true true\n');
});
