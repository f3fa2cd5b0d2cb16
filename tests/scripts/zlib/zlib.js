// node:zlib: round trips of random data in every form, and the errors and limits.
const assert = require('node:assert');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const { log } = console;
const { constants } = zlib;
const PAIRS = [
  ['Gzip', 'Gunzip'],
  ['Gzip', 'Unzip'],
  ['Deflate', 'Inflate'],
  ['Deflate', 'Unzip'],
  ['DeflateRaw', 'InflateRaw'],
  ['BrotliCompress', 'BrotliDecompress'],
  ['ZstdCompress', 'ZstdDecompress'],
];

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
const pick = (list) => list[below(list.length)];
const verb = (name) => name[0].toLowerCase() + name.slice(1);

function* pieces(bytes) {
  for (let at = 0; at < bytes.length;) yield bytes.subarray(at, (at += 1 + below(bytes.length)));
}

const FORMS = [
  (name, bytes, options) => zlib[`${verb(name)}Sync`](bytes, options),
  (name, bytes, options) => promisify(zlib[verb(name)])(bytes, options),
  (name, bytes, options) => buffer(Readable.from(pieces(bytes)).pipe(zlib[`create${name}`](options))),
];

function attempt(call) {
  try {
    log(`${call()}`);
  } catch ({ name, code, errno, message }) {
    log(name, code, errno, message);
  }
}

async function main() {
  for (let round = 0; round < 150; round++) {
    const [encoder, decoder] = pick(PAIRS);
    const pattern = Buffer.from(Array.from({ length: pick([1, 30, 2000]) }, () => below(256)));
    const input = Buffer.alloc(pick([0, 1, 600, 16384, 65536, 200_000]), pattern);
    const options = {
      chunkSize: pick([64, 1000, undefined]),
      level: below(11) - 1,
      windowBits: pick([9, 15, undefined]),
      dictionary: /Gzip|Brotli/.test(encoder) || below(3) ? undefined : Buffer.concat([Buffer.from('x'), pattern]),
      params: encoder === 'BrotliCompress' ? { [constants.BROTLI_PARAM_QUALITY]: below(6) } : undefined,
    };
    const packed = await pick(FORMS)(encoder, input, options);
    assert.ok(input.equals(await pick(FORMS)(decoder, packed, options)), `round ${round}`);
  }

  const long = 'hello '.repeat(200);
  for (const [encoder, decoder] of PAIRS) {
    const [packed, unpack] = [zlib[`${verb(encoder)}Sync`](long), zlib[`${verb(decoder)}Sync`]];
    log(`-- ${decoder}`, zlib[`${verb(encoder)}Sync`]('hello').toString('hex'));
    attempt(() => unpack(packed.subarray(0, -2)));
    attempt(() => unpack('this is not compressed at all'));
    attempt(() => unpack(Buffer.concat([packed, packed])).length);
    attempt(() => unpack(Buffer.concat([packed, Buffer.alloc(4), packed])).length);
    attempt(() => unpack(packed, { maxOutputLength: long.length }).length);
    attempt(() => unpack(packed, { maxOutputLength: long.length - 1 }));
    attempt(() => unpack(Buffer.concat([packed, Buffer.alloc(1)]), { info: true }).engine.bytesWritten - packed.length);
  }
  const damaged = zlib.gzipSync(long);
  damaged[damaged.length - 5] ^= 1;
  attempt(() => zlib.gunzipSync(damaged));
  attempt(() => zlib.inflateSync(zlib.deflateSync('a', { dictionary: Buffer.from('aa') })));
  attempt(() => zlib.gzipSync('', { level: 10 }));
  attempt(() => zlib.gzipSync(1));
  log(zlib.crc32('hello'), zlib.crc32(Buffer.from('llo'), zlib.crc32('he')), zlib.crc32('', 7));

  log('-- flush, params and reset');
  const deflate = zlib.createDeflateRaw();
  const parts = [];
  deflate.on('data', (part) => parts.push(part));
  for (const change of [(done) => done(), (done) => done(deflate.reset()), (done) => deflate.params(0, 0, done)]) {
    await new Promise(change);
    deflate.write('abcabcabc');
    await new Promise((resolve) => deflate.flush(constants.Z_SYNC_FLUSH, resolve));
    log(Buffer.concat(parts.splice(0)).toString('hex'));
  }

  log('-- a stream that is not read stops');
  const gunzip = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(32 << 20)));
  await once(gunzip, 'readable');
  for (let turn = 0; turn < 20; turn++) await promisify(zlib.gzip)('');
  log(gunzip.readableLength <= gunzip.readableHighWaterMark, (await buffer(gunzip)).length);
}
main();
