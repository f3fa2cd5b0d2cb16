// Compression.

// Name, form, bytes, usual count.
const CASES = [
  ['gzipSync, 2 KB', 'gzipSync', 2048, 2000],
  ['gzipSync, 1 MB', 'gzipSync', 1 << 20, 10],
  ['gunzipSync, 2 KB', 'gunzipSync', 2048, 5000],
  ['gunzipSync, 1 MB', 'gunzipSync', 1 << 20, 50],
  ['gzip with a callback, 2 KB', 'gzip', 2048, 1000],
  ['createGzip, 2 KB', 'gzipStream', 2048, 1000],
  ['createGzip, 1 MB', 'gzipStream', 1 << 20, 10],
  ['createGunzip, 1 MB', 'gunzipStream', 1 << 20, 50],
  ['Brotli at quality 4, 1 MB', 'brotli', 1 << 20, 20],
  ['Zstandard, 2 KB', 'zstd', 2048, 2000],
  ['Zstandard, 1 MB', 'zstd', 1 << 20, 50],
  ['crc32, 1 MB', 'crc32', 1 << 20, 500],
];

export default async function (bench) {
  for (const [name, form, bytes, size] of CASES)
    await bench.compare({
      name,
      size,
      contenders: (count) => bench.runtimes(bench.file('scripts/zlib.cjs'), [form, bytes, count]),
    });
}
