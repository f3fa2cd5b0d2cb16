// Reading a history of a million runs, with no daemon to have warmed it.
import { execFileSync } from 'node:child_process';
import path from 'node:path';

/** A config whose history has this many runs, of which only the first is of the job `rare`. */
function configWith(bench, runs) {
  const job = { cron: '0 0 29 2 *', command: 'true' };
  const folder = bench.folder({ 'jobs.json': JSON.stringify({ state: 'state', jobs: { rare: job, j0: job } }) });
  const file = path.join(folder, 'jobs.json');
  execFileSync(bench.binary, ['serve', '--daemon', file]);
  execFileSync(bench.binary, ['ctl', file, 'stop']);
  execFileSync('sqlite3', [
    path.join(folder, 'state/history.db'),
    `INSERT INTO runs SELECT value, iif(value = 1, 'rare', 'j' || (value % 100)), 'schedule', 'ok', 'exit status 0',
       ${Date.now() - runs * 1000} + value * 1000, 1, 5000000, 5000000 FROM generate_series(1, ${runs});
     INSERT INTO outputs SELECT id, 'the output of run ' || id FROM runs`,
  ]);
  return file;
}

export default async function (bench) {
  const file = configWith(bench, 1_000_000);
  for (const words of ['history --json', 'history j0', 'logs rare'])
    await bench.watch({
      name: `ctl ${words}, with a million runs stored`,
      target: { most: { ms: 200 } },
      contenders: {
        phased: async () => {
          const start = performance.now();
          const { length } = execFileSync(bench.binary, ['ctl', file, ...words.split(' ')]);
          return { ms: performance.now() - start, note: `${length} bytes` };
        },
      },
    });
}
