// Compressed bodies, as servers really send them.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import http from 'node:http';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import zlib from 'node:zlib';
import { sanitized } from '../support.mjs';
import { PEAK_MB, result } from './script.mjs';
import { listen } from './server.mjs';

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

function split(bytes, count) {
  const cuts = Array.from({ length: count - 1 }, () => below(bytes.length + 1)).sort((a, b) => a - b);
  return [0, ...cuts].map((start, i) => bytes.subarray(start, cuts[i]));
}

/** A Zstandard frame for each piece, in blocks that are stored as they are (RFC 8878). */
function zstd(bytes) {
  const parts = [Buffer.from('28b52ffd0038', 'hex')];
  for (let at = 0, last; !last; at += 100_000) {
    const [block, header] = [bytes.subarray(at, at + 100_000), Buffer.alloc(3)];
    last = at + 100_000 >= bytes.length;
    header.writeUIntLE(block.length * 8 + last, 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

const brotli = (bytes) => zlib.brotliCompressSync(bytes, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } });
const inPieces = (pack) => (bytes) => Buffer.concat(split(bytes, 3).map((piece) => pack(piece)));
const CODINGS = [
  ['gzip', inPieces(zlib.gzipSync)],
  ['X-GZIP', (bytes) => Buffer.concat([zlib.gzipSync(bytes), Buffer.alloc(1 + below(600))])],
  ['deflate', zlib.deflateSync],
  ['deflate', zlib.deflateRawSync],
  ['br', brotli],
  ['zstd', inPieces(zstd)],
  ['identity', (bytes) => bytes],
];

/** Answers `/N` with the Nth of these. */
function serving(t, replies) {
  const server = http.createServer(async (request, response) => {
    const { codings, pieces } = replies[request.url.slice(1)];
    response.writeHead(200, { 'content-encoding': codings });
    for (const piece of pieces) await setImmediate(response.write(piece));
    response.end();
  });
  return listen(t, server);
}

test('fetch: any codings in a row, cut anywhere, give the body back', async (t) => {
  const replies = Array.from({ length: 60 }, () => {
    const body = Buffer.from(Array.from({ length: below(3) ? below(300) : below(400_000) }, () => 97 + below(3)));
    const chosen = Array.from({ length: 1 + below(3) }, () => CODINGS[below(CODINGS.length)]);
    const names = chosen.map(([name]) => name);
    const packed = chosen.reduce((bytes, [, pack]) => pack(bytes), body);
    const digest = createHash('sha256').update(body).digest('base64');
    return { digest, codings: below(2) ? names : names.join(', '), pieces: split(packed, 4) };
  });
  const base = await serving(t, replies);
  const script = `const replies = await Promise.all(Array.from({ length: 60 }, (_, i) => fetch('${base}/' + i)));
    const digests = [];
    for (const reply of replies)
      digests.push(Buffer.from(await crypto.subtle.digest('SHA-256', await reply.bytes())).toString('base64'));
    return digests`;
  assert.deepEqual(
    await result(script),
    replies.map(({ digest }) => digest),
  );
});

test('fetch: a damaged body fails, and an unknown coding is passed on, after a POST too', async (t) => {
  const all = ['gzip', 'deflate', 'br', 'zstd', Array(6).fill('gzip'), 'gzip, utf-8'];
  const base = await serving(
    t,
    all.map((codings) => ({ codings, pieces: ['\x7f not packed at all'] })),
  );
  const script = `return Promise.all([0, 1, 2, 3, 4, 5].map((i) =>
    fetch('${base}/' + i, { method: 'POST' }).then((reply) => reply.text()).catch((error) => error.cause.code)))`;
  assert.deepEqual(await result(script), [...Array(5).fill('Z_DATA_ERROR'), '\x7f not packed at all']);
});

test('fetch: a zstd window past the limit is not called damage', async (t) => {
  const withWindow = (bits) => zstd(Buffer.from('fits')).fill((bits - 10) << 3, 5, 6);
  const base = await serving(
    t,
    [27, 28].map((bits) => ({ codings: 'zstd', pieces: [withWindow(bits)] })),
  );
  const script = `return Promise.all([0, 1].map((i) =>
    fetch('${base}/' + i).then((reply) => reply.text()).catch((error) => error.cause.message)))`;
  assert.deepEqual(await result(script), ['fits', "the response's zstd window is over 128 MiB"]);
});

test('fetch: a small body that decodes to a huge one needs little memory', async (t) => {
  const members = Buffer.concat(Array(200).fill(zlib.gzipSync(Buffer.alloc(1e6))));
  const base = await serving(t, [{ codings: 'gzip, br', pieces: [brotli(members)] }]);
  const script = `let size = 0;
    for await (const chunk of (await fetch('${base}/0')).body) size += chunk.length;
    return [size, ${PEAK_MB}]`;
  const [size, peak] = await result(script);
  assert.equal(size, 2e8);
  assert.ok(sanitized || peak < 60, `${peak} MB`);
});
