// What tracing costs, off and on, and how quick compare and the virtual clock are.
import path from 'node:path';

export default async function (bench) {
  const script = (program, size, kind, ...options) => [
    program,
    'run',
    ...options,
    bench.file('scripts/jobs.cjs'),
    size,
    kind,
  ];
  const folder = bench.folder();

  for (const kind of ['promises', 'immediates']) {
    // The peer is the same program built without its observer seam.
    await bench.compare({
      name: `tracing off, chained ${kind}`,
      size: 1_000_000,
      target: { speed: 0.99 },
      contenders: (size) => ({
        phased: script(bench.binary, size, kind),
        unobserved: script(bench.make('bench/unobserved'), size, kind),
      }),
    });
    // With 100,000 callbacks, each 100 ms over the untraced run is 1 µs a callback.
    await bench.compare({
      name: `tracing on, chained ${kind}`,
      size: 100_000,
      contenders: (size) => ({
        'phased json': script(bench.binary, size, kind, '--trace', path.join(folder, 'trace.json')),
        'phased html': script(bench.binary, size, kind, '--trace', path.join(folder, 'trace.html')),
        untraced: script(bench.binary, size, kind),
      }),
    });
  }

  const beats = (size) => `let n = 0; const t = setInterval(() => ++n < ${size} || clearInterval(t), 60000)`;
  await bench.compare({
    name: 'one-minute intervals on the virtual clock',
    size: 7 * 24 * 60,
    contenders: (size) => ({ phased: [bench.binary, 'run', '--clock', 'virtual', '-e', beats(size)] }),
  });
  const timers = (size) =>
    `for (let i = 0; i < ${size}; i++) setTimeout(() => (console.log(i), queueMicrotask(() => console.log(-i))), 5)`;
  await bench.compare({
    name: 'compare, with timers that differ',
    size: 100,
    contenders: (size) => ({ phased: [bench.binary, 'compare', '-e', timers(size)] }),
  });
  const requests = (size) => `for (let i = 0; i < ${size}; i++) require('fs').stat('.', () => {})`;
  await bench.compare({
    name: 'compare, with file requests in flight',
    size: 2000,
    contenders: (size) => ({ phased: [bench.binary, 'compare', '--modes', 'node,node10', '-e', requests(size)] }),
  });
}
