// TLS and HTTPS, with both ends in one process.

// Name, form, usual count, and the peers if not all of them finish it.
const CASES = [
  ['one handshake', 'handshake', 1],
  ['full handshakes', 'handshake', 300],
  ['echo of 64 bytes', 'small', 10_000],
  ['echo of 1 MB', 'large', 100, ['node', 'deno']],
  ['https requests, kept alive', 'https', 2000],
];

export default async function (bench) {
  for (const [name, form, size, peers] of CASES)
    await bench.compare({
      name,
      size,
      contenders: (count) => bench.runtimes(bench.file('scripts/tls.cjs'), [form, count], peers),
    });
}
