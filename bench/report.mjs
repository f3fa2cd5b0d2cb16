// The benchmark's rows as text, or as the tables of docs/performance.md.
import { cpus, release } from 'node:os';

const figure = (number) => (number >= 100 ? number.toFixed(0) : number.toPrecision(3));
const nameOf = ({ name, size }) => `${name}${size ? ` (${size.toLocaleString('en')})` : ''}`;
const isOurs = (name) => name.startsWith('phased');

/** The peer with the least `field`, if there is any. */
const bestPeer = (results, field) =>
  Object.keys(results)
    .filter((name) => !isOurs(name))
    .sort((a, b) => results[a][field] - results[b][field])[0];

/** How phased stands against the best peer in speed and in memory, and against any peer with its own target. */
function verdicts({ results, target }) {
  const ours = results[Object.keys(results).find(isOurs)];
  const [fastest, smallest] = [bestPeer(results, 'ms'), bestPeer(results, 'kb')];
  if (!ours) return [];
  const ceilings = Object.entries(target.most ?? {}).map(([field, most]) => ({
    what: field === 'kb' ? 'memory' : 'speed',
    goal: field === 'kb' ? `under ${most / 1024} MB` : `under ${most} ms`,
    missed: !(ours[field] < most),
  }));
  if (!fastest) return ceilings;
  const rivals = ours.ms ? [[fastest, target.speed], ...Object.entries(target.peers ?? {})] : [];
  if (!target.speed && target.peers?.[fastest]) rivals.shift();
  const speeds = rivals.map(([peer, goal]) => {
    const ratio = results[peer].ms / ours.ms;
    return { what: 'speed', peer, ratio, goal, missed: ratio < goal };
  });
  const ratio = ours.kb / results[smallest].kb;
  const memory = { what: 'memory', peer: smallest, ratio, goal: target.memory, missed: ratio > target.memory };
  return [...ceilings, ...speeds, ...(ratio ? [memory] : [])];
}

const goalOf = ({ goal }) => (typeof goal === 'number' ? `${Number(figure(goal))}×` : goal);

const cellsOf = ({ ms, spread, kb, runs }) => [
  ms ? `${figure(ms)} ms` : '',
  runs > 1 ? `±${(spread * 100).toFixed(0)}%` : '',
  kb ? `${figure(kb / 1024)} MB` : '',
];

export function printHeading({ cpu }) {
  console.log(`${cpus().length} x ${cpus()[0].model}, Linux ${release()}`);
  console.log(`Median ${cpu ? 'CPU' : 'wall'} time, half its range, and peak resident memory.`);
}

export function printText(row) {
  console.log(`\n${row.suite}: ${nameOf(row)}`);
  if (row.error) return console.log(`  FAILED: ${row.error}`);
  for (const [name, result] of Object.entries(row.results)) {
    const cells = [...cellsOf(result), `n=${result.runs}`].map((cell) => cell.padStart(10));
    console.log(`  ${name.padEnd(16)}${cells.join('')}  ${result.note ?? ''}`.trimEnd());
  }
  for (const verdict of verdicts(row)) {
    const { what, peer, ratio, goal, missed } = verdict;
    const standing = peer ? `${figure(ratio)}× the ${what} of ${peer}` : what;
    console.log(`  ${standing}${goal ? ` (target ${goalOf(verdict)}: ${missed ? 'MISSED' : 'met'})` : ''}`);
  }
}

export function printMarkdown(row, previous) {
  const print = (...cells) => console.log(`| ${cells.join(' | ')} |`);
  if (row.suite !== previous?.suite)
    console.log(`\n## ${row.suite}\n\n| Workload | phased | Fastest peer | Speed | Memory |\n|---|---|---|---|---|`);
  if (row.error) return print(nameOf(row), 'failed', '', '', '');
  const fastest = bestPeer(row.results, 'ms');
  const describe = (name) => {
    const [time, spread, memory] = cellsOf(row.results[name]);
    const parts = [`${time} ${spread}`.trim(), memory, row.results[name].note].filter(Boolean);
    return `${name === 'phased' ? '' : `${name.replace('phased ', '')}: `}${parts.join(', ')}`;
  };
  // The manual gives figures, and leaves the targets to the text report.
  const column = (kind) =>
    verdicts({ ...row, target: {} })
      .filter(({ what }) => what === kind)
      .map(({ peer, ratio }) => `${Number(figure(ratio))}×${peer === fastest ? '' : ` ${peer}`}`);
  const ours = Object.keys(row.results).filter(isOurs).map(describe);
  const [speed, memory] = [column('speed').join('; '), column('memory').join('; ')];
  print(nameOf(row), ours.join('; '), fastest ? describe(fastest) : '', speed, memory);
}

export function printSummary(rows) {
  const short = rows.filter((row) => row.error || verdicts(row).some(({ missed }) => missed));
  console.log(`\n${rows.length} rows, of which ${short.length} failed or missed a target.`);
  for (const row of short) console.log(`  ${row.suite}: ${nameOf(row)}${row.error ? `: ${row.error}` : ''}`);
}
