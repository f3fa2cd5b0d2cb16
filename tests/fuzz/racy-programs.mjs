// Small random programs whose order is left to chance. Those of node-programs.mjs sleep to rule that out.

const DEEPEST = 3;
const DELAYS = [0, 1, 1, 2, 3, 5];

// Weight, then a callback's opening and closing, or a plain statement.
const STATEMENTS = [
  [6, (pick) => ['timers.push(setTimeout(() => {', `}, ${pick(DELAYS)}));`]],
  [5, () => ['setImmediate(() => {', '});']],
  [2, () => ['process.nextTick(() => {', '});']],
  [2, () => ['Promise.resolve().then(() => {', '});']],
  [1, (pick) => [`twice(${pick([1, 2])}, () => {`, '});', 'leaf']],
  [2, () => ['fs.stat(__filename, () => {', '});']],
  [1, () => ['fs.readFile(file, (error, text) => { log(`read "${text}"`);', '});']],
  [1, (pick) => [`fs.${pick(['writeFile', 'appendFile'])}(file, '${pick(['x', 'yy'])}', () => {`, '});']],
  [1, () => ['fs.promises.access(__filename).then(() => {', '});']],
  [1, () => ['post(() => {', '});']],
  [1, () => ['log(`saw "${fs.readFileSync(file)}"`);']],
  [1, (pick) => [`clearTimeout(timers[${pick([0, 1, 2])}]);`]],
  [1, (pick) => [`timers[${pick([0, 1, 2])}]?.unref();`]],
  [1, (pick) => [`sleep(${pick([1, 2])});`]],
];

// Printing is put off to the end, as it is slow enough to hide most races.
const PRELUDE = `const fs = require('fs');
const [lines, timers, file] = [[], [], process.argv[2]];
const log = (line) => lines.push(line);
process.on('exit', () => fs.writeSync(1, lines.map((line) => line + '\\n').join('')));
fs.writeFileSync(file, 'old');
const sleep = (ms) => { for (const end = performance.now() + ms; performance.now() < end; ); };
function twice(delay, callback) {
  let runs = 0;
  const timer = setInterval(() => (++runs === 2 && clearInterval(timer), callback()), delay);
}
function post(callback) {
  const { port1, port2 } = new MessageChannel();
  port1.once('message', () => (port1.close(), callback()));
  port2.postMessage(0);
}`;

/** A program's text. It takes the path of a file to overwrite. `random` gives a number from 0 up to 1. */
export function racyProgram(random) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const makers = STATEMENTS.flatMap(([weight, make]) => Array(weight).fill(make));
  let budget = pick([3, 4, 5, 6, 7]);
  let labels = 0;

  function statements(depth, count) {
    const lines = [];
    for (; count > 0 && budget > 0 && depth < DEEPEST; count--) {
      budget--;
      const [opening, closing, leaf] = pick(makers)(pick);
      const body = closing ? [`log('${labels++}');`, ...statements(depth + 1, leaf ? 0 : pick([0, 0, 1, 2]))] : [];
      lines.push(opening, ...body.map((line) => `  ${line}`), ...(closing ? [closing] : []));
    }
    return lines;
  }
  return [PRELUDE, ...statements(0, pick([2, 3, 4, 5])), ''].join('\n');
}
