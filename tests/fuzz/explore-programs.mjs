// Random programs whose callbacks share little, so that explore leaves out many of their orders. What they share, they
// share in as many ways as the engine and the loop allow.

const DEEPEST = 3;

const PRELUDE = `const fs = require('fs'), net = require('net');
const seen = {}, timers = [], immediates = [], gates = [];
let a = 0, b = 0, text = '', lazy, start = 1893456000000;
const object = { x: 0, n: 0 }, child = Object.create(object), array = [0, 0], map = new Map(), set = new Set();
const bytes = new Uint8Array(2), date = new Date(0), pattern = /a/g, iterator = [1, 2, 3].values();
const counter = (function* () { for (let n = 0; ; ) yield n++; })();
const box = new (class { #value = 0; get() { return this.#value; } set(value) { this.#value = value; } })();
const promises = [0, 1].map(() => new Promise((resolve) => gates.push(resolve)));
const ticker = (async function* () { for (let n = 0; ; ) { await promises[n % 2]; yield [n++, b]; } })();
let refuse; const refusal = new Promise((resolve, reject) => (refuse = reject));
const stat = () => fs.promises.stat('.');
const attempt = (act) => { try { return String(act()); } catch (error) { return error.code; } };
process.on('exit', () => console.log(JSON.stringify(Object.entries(seen).sort())));`;

// For each kind of shared state: ways to change it, and ways to look at it. `#` stands for a number.
const STATES = [
  [['a = #', 'a++', 'a += #', '--a', 'a = a * 2 + 1'], ['a', 'a++', '++a']],
  [['b++', 'b -= 1', 'b = 0'], ['b']],
  [['text += #', 'text = ""'], ['text']],
  [['lazy ??= { id: # }', 'lazy = null; lazy = { id: # }'], ['lazy?.id']],
  [['object.x = #', 'child.x = #', 'delete object.x', 'object.n++', 'object["k#"] = 1'], ['child.x', 'object.n', '"x" in object', 'Object.keys(object)', 'JSON.stringify(object)']],
  [['Object.setPrototypeOf(child, { x: # })', 'Object.freeze(object)', 'object.y = #'], ['child.x', 'object.y', 'object.isPrototypeOf(child)']],
  [['array.push(#)', 'array[0] = #', 'array[5] = #', 'array.pop()', 'array.length = 1', 'array.reverse()'], ['array[0]', 'array.length', '[...array]', 'array.join()', 'Math.max(...array)']],
  [['map.set(1, #)', 'map.set(#, 1)', 'map.delete(1)', 'map.clear()'], ['map.get(1)', 'map.size', '[...map]']],
  [['set.add(#)', 'set.add(object)', 'set.delete(object)'], ['set.has(object)', '[...set].length', 'JSON.stringify([...set])']],
  [['bytes[0] = #', 'bytes.fill(#)', 'new DataView(bytes.buffer).setUint8(0, #)'], ['bytes[0]', 'Buffer.from(bytes.buffer).toString("hex")']],
  [['date.setTime(#)'], ['+date']],
  [['pattern.test("aa")', 'pattern.lastIndex = 0'], ['pattern.lastIndex', 'pattern.test("aa")']],
  [['iterator.next()', 'counter.next()'], ['iterator.next().value', 'counter.next().value']],
  [['box.set(#)', 'globalThis.g = #'], ['box.get()', 'typeof g']],
  [['gates[0](#)', 'gates[1](#)', 'promises[0].then((value) => (seen.p# = value + a))', 'Promise.race(promises).then((value) => (seen.r# = value))'], ['require("util").inspect(promises[0])']],
  [['gates[0](#)', 'gates[1](#)', 'ticker.next().then(({ value }) => (seen.t# = value)); b = #', 'ticker.return()'], ['b']],
  [['refuse(#)', 'refusal.catch(() => {})', 'Promise.reject(#)', 'process.once("unhandledRejection", (reason) => (a = reason))'], ['a']],
  [['process.env.SHARED = #', 'process.exitCode = #'], ['process.env.SHARED']],
  [['Math.random()', 'console.log(#)'], ['Math.random()']],
  [['clearTimeout(timers[0])', 'timers[0]?.unref()', 'timers[0]?.refresh()', 'clearImmediate(immediates[0])', 'clearTimeout(timers[1])'], ['timers[0]?.hasRef()']],
  [['attempt(() => fs.writeFileSync("f", "#"))', 'fs.appendFile("f", "#", () => {})', 'fs.unlink("f", () => {})', 'attempt(() => fs.renameSync("f", "g"))', 'fs.mkdir("d", () => {})'], ['attempt(() => fs.readFileSync("f"))', 'fs.readdirSync(".").filter((name) => name.length === 1)', 'fs.statSync(".").mtimeMs > start - 1']],
  [['start = Date.now()'], ['Date.now() - start > 50']],
  [['a = #', 'process.exit(#)', 'if (a) throw new Error()'], ['a']],
];

const SERVER = (body) => `{ const server = net.createServer((socket) => {
  socket.on('error', () => {}).on('data', (chunk) => { seen.data# = (seen.data# ?? '') + chunk + ';'; }).on('end', () => server.close());
}).listen(0, () => {
  const client = net.connect(server.address().port, () => { client.write('a'); fs.stat('.', () => client.end('b')); });
  client.on('error', () => {}).resume().on('close', () => { ${body} });
}); }`;

const HTTP_SERVER = (body, pick, act) => `{ const server = require('http').createServer((request, response) => {
  ${act()} response.end('a');
}).listen(0, () => require('http').get({ host: '127.0.0.1', port: server.address().port, agent: ${pick(['false', 'undefined'])} }, (response) => {
  response.resume().on('close', () => { server.close(); ${body} });
})); }`;

// Weight, and a statement that runs `body` later.
const SOURCES = [
  [8, (body) => `fs.stat('.', () => { ${body} });`],
  [2, (body) => `stat().then(() => { ${body} });`],
  [3, (body) => `immediates.push(setImmediate(() => { ${body} }));`],
  [4, (body, pick) => `timers.push(setTimeout(() => { ${body} }, ${pick([0, 1, 2, 20, 20, 50, 900, 1500, 2500])}));`],
  [1, (body) => `{ let runs = 0; const timer = setInterval(() => { if (++runs === 2) clearInterval(timer); ${body} }, 600); }`],
  [1, (body) => `process.nextTick(() => { ${body} });`],
  [1, (body) => `fs.readFile('f', 'utf8', (error, value) => { seen.f# = value; ${body} });`],
  [2, (body, pick, act) => `Promise.all([stat().then(() => { ${act()} }), stat()${pick(['', '.then(stat)'])}]).then(() => { ${body} });`],
  [1, (body, pick, act) => `{ const first = stat(); Promise.allSettled([first, stat()]).then(() => { ${body} }); first.then(() => { ${act()} }); }`],
  [1, (body) => `(async () => { let local = 0; fs.stat('.', () => { local = 1; }); await stat(); seen.l# = local; ${body} })();`],
  [1, (body) => `(async () => { const [x, y] = [stat(), stat()]; await x; await y; ${body} })();`],
  [2, (body) => `fetch('http://mock.test/#').then((response) => response.text()).then(() => { ${body} });`],
  [1, (body) => `Promise.all([fetch('http://mock.test/#'), stat()]).then(([response]) => response.text()).then(() => { ${body} });`],
  [1, (body) => `fs.writeFile('f', '#', () => { ${body} });`],
  [1, (body) => `fs.mkdir('d', (error) => { seen.d# = !error; fs.rmdir('d', () => { ${body} }); });`],
  [1, SERVER],
  [1, HTTP_SERVER],
];

/** A program's text. It uses the files `f`, `g` and `d`, and needs --mock. `random` gives a number from 0 up to 1. */
export function sharingProgram(random) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const sources = SOURCES.flatMap(([weight, make]) => Array(weight).fill(make));
  const states = Array.from({ length: pick([1, 1, 2]) }, () => pick(STATES));
  const idle = pick([0.1, 0.4, 0.6]);
  let budget = pick([3, 4, 4, 5, 6]);
  let labels = 0;
  const numbered = (text) => text.replaceAll('#', ++labels);

  function act() {
    if (random() < idle) return '';
    const [changes, looks] = pick(states);
    return numbered(random() < 0.55 ? `${pick(changes)};` : `seen.s# = String(${pick(looks)});`);
  }

  function statements(depth, count) {
    const lines = [];
    for (; count > 0 && budget > 0 && depth < DEEPEST; count--) {
      const source = pick(sources);
      budget -= source === SERVER || source === HTTP_SERVER ? 3 : 1;
      lines.push(numbered(source([act(), ...statements(depth + 1, pick([0, 0, 1, 1, 2]))].join('\n'), pick, act)));
    }
    return lines;
  }
  const lines = statements(0, pick([2, 2, 3, 4]));
  const last = random() < 0.6 ? `process.prependListener('exit', () => { seen.last = String(${pick(states[0][1])}); });` : '';
  return [PRELUDE, ...lines, last, ''].join('\n');
}
