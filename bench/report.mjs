// The benchmark's rows as text.
import { cpus, release } from 'node:os';

const figure = (number) => (number >= 100 ? number.toFixed(0) : number.toPrecision(3));
const titleOf = ({ suite, name, size }) => `${suite}: ${name}${size ? ` (${size.toLocaleString('en')})` : ''}`;

/** How phased stands against the best peer in speed and in memory, and against any peer with its own target. */
function verdicts({ results, target }) {
  const entries = Object.entries(results);
  const ours = entries.find(([name]) => name.startsWith('phased'))?.[1];
  const peers = entries.filter(([name]) => !name.startsWith('phased'));
  if (!ours || !peers.length) return [];
  const best = (field) => peers.reduce((a, b) => (b[1][field] < a[1][field] ? b : a))[0];
  const judge = (what, peer, ratio, goal, met) => ({
    text: `${figure(ratio)}x the ${what} of ${peer}${goal ? ` (target ${figure(goal)}x: ${met ? 'met' : 'MISSED'})` : ''}`,
    missed: Boolean(goal) && !met,
  });
  const speed = ([peer, goal]) => {
    const ratio = results[peer].ms / ours.ms;
    return judge('speed', peer, ratio, goal, ratio >= goal);
  };
  const ceiling = ([field, most]) => ({
    text: `under ${field === 'kb' ? `${most / 1024} MB` : `${most} ms`}: ${ours[field] < most ? 'met' : 'MISSED'}`,
    missed: !(ours[field] < most),
  });
  const speeds = ours.ms ? [[best('ms'), target.speed], ...Object.entries(target.peers ?? {})] : [];
  const all = [...Object.entries(target.most ?? {}).map(ceiling), ...speeds.map(speed)];
  const share = ours.kb / results[best('kb')].kb;
  return share ? [...all, judge('memory', best('kb'), share, target.memory, share <= target.memory)] : all;
}

export function printHeading({ cpu }) {
  console.log(`${cpus().length} x ${cpus()[0].model}, Linux ${release()}`);
  console.log(`Median ${cpu ? 'CPU' : 'wall'} time, half its range, and peak resident memory.`);
}

export function printRow(row) {
  console.log(`\n${titleOf(row)}`);
  if (row.error) return console.log(`  FAILED: ${row.error}`);
  for (const [name, { ms, spread, kb, runs, note = '' }] of Object.entries(row.results)) {
    const cells = [
      `${figure(ms)} ms`,
      spread === undefined ? '' : `±${(spread * 100).toFixed(0)}%`,
      kb ? `${figure(kb / 1024)} MB` : '',
      `n=${runs}`,
    ];
    console.log(`  ${name.padEnd(16)}${cells.map((cell) => cell.padStart(10)).join('')}  ${note}`.trimEnd());
  }
  for (const { text } of verdicts(row)) console.log(`  ${text}`);
}

export function printSummary(rows) {
  const short = rows.filter((row) => row.error || verdicts(row).some(({ missed }) => missed));
  console.log(`\n${rows.length} rows, of which ${short.length} failed or missed a target.`);
  for (const row of short) console.log(`  ${titleOf(row)}`);
}
