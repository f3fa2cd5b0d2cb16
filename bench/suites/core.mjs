// libphased beside libuv, both from C. The programs are in bench/core.

// Name, workload, usual size, width, target.
const WORKLOADS = [
  ['start and fire timers, 4 delays', 'fire', 1_000_000, 4, { speed: 2, memory: 1 / 2 }],
  ['start and fire timers, 1,000 delays', 'fire', 1_000_000, 1000, { speed: 2, memory: 1 / 2 }],
  ['restart a timer among 100,000', 'restart', 1_000_000, 100_000, { speed: 2 }],
  ['iterate with one immediate', 'iterate', 500_000, 1, { speed: 2 }],
  ['wake another thread and be woken', 'wake', 5000, 1, { speed: 1.2 }],
  ['pool round trips, one at a time', 'work', 5000, 1, { speed: 1.2 }],
  ['pool round trips, 100 at a time', 'work', 100_000, 100, { speed: 1.2 }],
  ['TCP echo on 1,000 connections', 'echo', 20_000, 1000, { speed: 1.2 }],
];

export default async function (bench) {
  const phased = bench.make('bench/core/phased');
  const libuv = bench.make('bench/core/libuv', `LIBUV=${bench.peer('libuv')}`);
  for (const [name, workload, usual, width, target] of WORKLOADS) {
    const contenders = (size) => ({ phased: [phased, workload, size, width], libuv: [libuv, workload, size, width] });
    await bench.compare({ name, size: usual, target, contenders });
  }
}
