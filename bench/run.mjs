// ./dev bench [--quick] [--cpu] [--json | --markdown] [NAME...]
//
//   NAME        a suite, or SUITE/WORDS for its workloads with WORDS in their name
//   --quick     the usual size only, and fewer runs
//   --cpu       compare CPU time, which a busy machine disturbs less than wall time
//   --json      print the rows as JSON
//   --markdown  print them as the tables of docs/performance.md
//
// Each bench/suites/NAME.mjs is a suite. Its default export is given a Bench (harness.mjs):
//
//   export default async function (bench) {
//     await bench.compare({
//       name: 'chained setImmediate',
//       size: 100_000, // also run at ten times this; leave it out where there is no size
//       target: { speed: 4, memory: 1 / 5 }, // optional, against the best peer
//       contenders: (size) => bench.runtimes(bench.file('scripts/immediates.js'), [size]),
//     });
//   }
//
// `contenders` returns, or promises, {phased: CONTENDER, node: CONTENDER, ...}. Those whose name starts
// with "phased" are ours and the rest are peers; there may be none. A contender is one of:
//
//   [program, ...args]              a process, measured from start to exit
//   {argv, cwd, env, input}         the same, with a folder, more variables or stdin
//   async () => ({ms, output, kb})  anything else; `output` and `kb` are optional
//
// Each must exit with 0 and print the same on stdout, unless the workload has `equal: false`. A process that
// prints "elapsed_ms=NUMBER" on stderr is timed by that. `target.peers`, such as {node: 4}, adds speed targets
// against single peers.
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Bench } from './harness.mjs';
import { printHeading, printMarkdown, printSummary, printText } from './report.mjs';

const flag = { type: 'boolean' };
const { values, positionals } = parseArgs({
  options: { quick: flag, cpu: flag, json: flag, markdown: flag },
  allowPositionals: true,
});
const [build, ...names] = positionals;

const folder = new URL('suites/', import.meta.url);
const suites = readdirSync(folder).flatMap((file) => /^(.*)\.mjs$/.exec(file)?.[1] ?? []);
const asked = (names.length ? names : suites).map((name) => name.split(/\/(.*)/));
const unknown = asked.find(([suite]) => !suites.includes(suite));
if (unknown) {
  console.error(`There is no suite '${unknown[0]}'. The suites are: ${suites.join(', ')}.`);
  process.exit(2);
}

const rows = [];
if (!values.json) printHeading(values);
for (const [suite, words = ''] of asked) {
  const report = (row) => {
    rows.push({ suite, ...row });
    if (!values.json) (values.markdown ? printMarkdown : printText)(rows.at(-1), rows.at(-2));
  };
  const bench = new Bench({ ...values, build, words, report });
  try {
    await (await import(new URL(`${suite}.mjs`, folder))).default(bench);
  } catch (error) {
    console.error(`${suite}: ${error.stack}`);
    process.exitCode = 1;
  } finally {
    await bench.close();
  }
}
if (values.json) console.log(JSON.stringify(rows, null, 2));
else if (!values.markdown) printSummary(rows);
if (rows.some((row) => row.error)) process.exitCode = 1;
