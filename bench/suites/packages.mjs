// Small programs that use real packages, from start to finish, beside Node. They are kept outside the repository:
// PHASED_BENCH_TASKS names their folder, whose packages are installed. Each is tasks/NAME.EXTENSION, run from that folder.
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

export default async function (bench) {
  const cwd = process.env.PHASED_BENCH_TASKS;
  if (!cwd) return console.error('packages: skipped, since PHASED_BENCH_TASKS names no folder.');
  const env = { XDG_CACHE_HOME: bench.folder({}) };
  const contendersOf = (file) => {
    const { phased, node } = bench.runtimes(path.join('tasks', file), [], ['node']);
    return { phased: { argv: phased, cwd, env }, node: { ...node, cwd, env } };
  };

  const tasks = [];
  for (const file of readdirSync(path.join(cwd, 'tasks')).filter((name) => !name.endsWith('.out'))) {
    const contenders = contendersOf(file);
    try {
      await bench.measure(contenders.phased); // which also fills the cache
    } catch {
      console.error(`packages: ${file} is left out, since it fails under phased.`);
      continue;
    }
    tasks.push(contenders);
    await bench.compare({ name: file, target: { speed: 1 }, contenders: () => contenders });
  }

  const inTurn = (runtime, before) => async () => {
    const runs = [];
    for (const task of tasks) {
      before?.();
      runs.push(await bench.measure(task[runtime]));
    }
    return { ms: sum(runs.map((run) => run.ms)), kb: Math.max(...runs.map((run) => run.kb)) };
  };
  const forget = () => rmSync(path.join(env.XDG_CACHE_HOME, 'phased'), { recursive: true, force: true });
  await bench.compare({
    name: `all ${tasks.length} tasks`,
    target: { speed: 4 },
    contenders: () => ({ phased: inTurn('phased'), 'phased cold': inTurn('phased', forget), node: inTurn('node') }),
  });
}
