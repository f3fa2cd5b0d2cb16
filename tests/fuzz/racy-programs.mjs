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

// Each makes one request of the script's own server, and has a callback at one point of the exchange.
const EXCHANGES = [
  (pick) => [`exchange(${pick(['get', 'get', 'upload', 'fetched'])}, ${pick(['whole', 'halves', 'dropped'])}, { ${pick(['served', 'head', 'end'])}() {`, '} });'],
  (pick) => [`exchange(${pick(['get', 'upload', 'fetched'])}, ${pick(['whole', 'halves'])}, { ${pick(['served', 'head', 'end'])}() {`, '} });'],
  (pick) => [`exchange(abandoned(${pick([1, 3, 5])}), ${pick(['whole', 'halves'])}, { end() {`, '} });'],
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

const HTTP_PRELUDE = `const http = require('http'), answers = [];
const server = http.createServer((request, response) => answers[request.url.slice(1)](request, response));
server.on('connection', (socket) => socket.unref()).unref();
const whole = (response) => response.end('ab');
const halves = (response) => (response.write('a'), setImmediate(() => response.end('b')));
const dropped = (response) => response.destroy();
function exchange(client, answer, { served, head, end }) {
  const id = answers.push((request, response) => (served?.(), request.resume().on('end', () => answer(response)))) - 1;
  client(\`http://127.0.0.1:\${server.address().port}/\${id}\`, head, (result) => (log(\`got \${result}\`), end?.()));
}
function send(method, url, head, end, chunks = []) {
  return http.request(url, { method }, (response) => {
    head?.();
    response.on('data', (chunk) => chunks.push(chunk)).on('close', () => end(chunks.join('+')));
  }).on('error', () => end('an error'));
}
const get = (...args) => send('GET', ...args).end();
function upload(...args) {
  const request = send('POST', ...args);
  request.write('x', () => request.end('y'));
}
const abandoned = (delay) => (...args) => {
  const request = get(...args);
  setTimeout(() => request.destroy(), delay);
};
const fetched = (url, head, end) =>
  fetch(url).then((response) => (head?.(), response.text())).then(end, () => end('an error'));`;

/** A program's text. It takes the path of a file to overwrite. `random` gives a number from 0 up to 1. */
export function racyProgram(random, { http = false } = {}) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const makers = STATEMENTS.flatMap(([weight, make]) => Array(weight).fill(make));
  let budget = pick(http ? [2, 3, 3, 4] : [3, 4, 5, 6, 7]);
  let exchanges = http ? pick([1, 1, 1, 2]) : 0;
  let labels = 0;

  function statements(depth, count) {
    const lines = [];
    for (; count > 0 && budget > 0 && depth < DEEPEST; count--) {
      const requests = exchanges > 0 && (random() < 0.5 || count === 1);
      budget -= requests && --exchanges ? 2 : 1;
      const [opening, closing, leaf] = pick(requests ? EXCHANGES : makers)(pick);
      const body = closing ? [`log('${labels++}');`, ...statements(depth + 1, leaf ? 0 : pick([0, 0, 1, 2]))] : [];
      lines.push(opening, ...body.map((line) => `  ${line}`), ...(closing ? [closing] : []));
    }
    return lines;
  }
  const lines = statements(0, pick([2, 3, 4, 5]));
  const main = http ? [HTTP_PRELUDE, "server.listen(0, '127.0.0.1', () => {", ...lines, '});'] : lines;
  return [PRELUDE, ...main, ''].join('\n');
}
