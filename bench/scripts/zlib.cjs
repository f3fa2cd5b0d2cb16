// zlib.cjs FORM BYTES COUNT: compresses or decompresses that much JSON, COUNT times.
const { once } = require('node:events');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const [form, bytes, count] = process.argv.slice(2);
let seed = 1;
const random = () => (seed = (seed * 48271) % 0x7fffffff);
const row = (_, id) => ({ id, user: `user${random() % 5000}`, total: random() % 100_000, paid: id % 3 > 0 });
// The text repeats only beyond deflate's window.
const input = Buffer.alloc(Number(bytes), JSON.stringify(Array.from({ length: Math.min(bytes / 40, 4000) }, row)));
const packed = form.startsWith('gunzip') && zlib.gzipSync(input);

function through(stream, data) {
  for (let at = 0; at < data.length; at += 65536) stream.write(data.subarray(at, at + 65536));
  return once(stream.end().resume(), 'end');
}

const forms = {
  gzipSync: () => zlib.gzipSync(input),
  gunzipSync: () => zlib.gunzipSync(packed),
  gzip: () => promisify(zlib.gzip)(input),
  gzipStream: () => through(zlib.createGzip(), input),
  gunzipStream: () => through(zlib.createGunzip(), packed),
  brotli: () => zlib.brotliCompressSync(input, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } }),
  zstd: () => zlib.zstdCompressSync(input),
  crc32: () => zlib.crc32(input),
};

async function main() {
  for (let round = Number(count); round > 0; round--) await forms[form]();
  console.log(count);
}
main();
