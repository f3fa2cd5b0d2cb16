// Random programs for the node and node10 modes, and real Node to run them.
//
// A program sleeps wherever the clock or another thread could decide the order: a timer is overdue, and a file
// request done, before the loop next looks. Seeds take turns between plain programs and ones with more features.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { execute, root } from '../e2e/support.mjs';

const PATIENCE_MS = 30_000;
const FEATURES = ['refresh', 'unref', 'durations', 'throws', 'rejections', 'exit', 'files', 'sockets', 'http'];
const DEEPEST = 5;

const indent = (lines) => lines.map((line) => `  ${line}`);

class Program {
  #labels = 0;
  #handles = { timer: 0, immediate: 0, rejected: 0 };

  /** `modern` allows what Node 10 lacks or counts differently: queueMicrotask, and awaiting a native promise. */
  constructor(random, features, modern) {
    Object.assign(this, { random, features, modern });
    this.budget = 12 + this.below(30);
    this.longest = features.has('durations') ? 7 : 1;
  }

  below = (count) => Math.floor(this.random() * count);
  pick = (choices) => choices[this.below(choices.length)];
  chance = (feature, odds) => this.features.has(feature) && this.random() < odds;
  /** A new place for a handle, and one that is, or soon may be, filled. */
  fresh = (kind) => `${kind}s[${this.#handles[kind]++}]`;
  some = (kind) => `${kind}s[${Math.max(0, this.#handles[kind] - this.below(5))}]`;
  label = (name) => `${name}${this.#labels++}`;
  /** Makes every timer overdue. */
  overdue = () => `sleep(${this.longest + 1.2}); // keep`;

  statements(depth, count = this.below(4)) {
    const lines = [];
    for (; count > 0 && this.budget > 0 && depth < DEEPEST; count--, this.budget--) {
      const kinds = STATEMENTS.filter(([, needs]) => !needs || this.features.has(needs));
      lines.push(...this.pick(kinds.flatMap(([weight, , make]) => Array(weight).fill(make)))(this, depth + 1));
    }
    return lines;
  }

  /** The lines of a callback: `opening`, a log, `first`, random statements, perhaps a throw, `closing`. */
  callback(opening, name, depth, closing, { first = [], mayThrow = true } = {}) {
    const label = this.label(name);
    const body = [`log('${label}');`, ...first, ...this.statements(depth)];
    if (mayThrow && this.chance('throws', 0.15)) body.push(`throw new Error('${label}');`);
    return [opening, ...indent(body), closing];
  }

  /** Durations rise within a group, so their order holds even if the clock ticks in between. */
  timers(depth) {
    const delays = Array.from({ length: 1 + this.below(2) }, () =>
      this.features.has('durations') ? this.pick([0, 1, 1, 4, 4, 7]) : this.pick([0, 1]),
    );
    const arm = (delay) =>
      this.callback(`${this.fresh('timer')} = setTimeout(() => {`, 'timeout', depth, `}, ${delay});`);
    return [STEP, ...delays.sort().flatMap(arm), this.overdue()];
  }

  interval(depth) {
    const first = [`if (++this.runs === ${2 + this.below(2)}) clearInterval(this); // keep`, this.overdue()];
    const delay = this.features.has('durations') ? this.pick([1, 4]) : 1;
    const opening = `${this.fresh('timer')} = Object.assign(setInterval(function () {`;
    return [
      STEP,
      ...this.callback(opening, 'interval', depth, `}, ${delay}), { runs: 0 });`, { first }),
      this.overdue(),
    ];
  }

  asyncFunction(depth) {
    const awaited = ['null', '{ then: (resolve) => resolve() }', '{ then: (resolve) => process.nextTick(resolve) }'];
    if (this.modern) awaited.push('Promise.resolve()', '(async () => { await 0; })()', 'new Promise(setImmediate)');
    const step = () => [`await ${this.pick(awaited)};`, `log('${this.label('await')}');`, ...this.statements(depth)];
    return ['(async () => {', ...indent(Array.from({ length: 1 + this.below(3) }, step).flat()), '})();'];
  }

  chain(depth) {
    const start = this.pick([
      'Promise.resolve()',
      'Promise.resolve().then()',
      'new Promise((r) => r(Promise.resolve()))',
    ]);
    const options = { mayThrow: this.features.has('rejections') };
    const lines = this.callback(`${start}.then(() => {`, 'then', depth, '});', options);
    if (this.below(2)) return lines;
    const next = `}).${this.pick(['then', 'finally', 'then().then'])}(() => {`;
    return [...lines.slice(0, -1), ...this.callback(next, 'then', depth, '});', options)];
  }

  listeners() {
    const listen = (event, name) =>
      this.callback(`process.once('${event}', () => {`, name, 2, '});', { mayThrow: false });
    const lines = [];
    if (this.features.has('throws')) {
      lines.push("process.on('uncaughtException', (error) => log(`caught ${error.message}`)); // keep");
      lines.push(...listen('uncaughtException', 'caught'));
    }
    if (this.features.has('rejections')) {
      lines.push("process.on('unhandledRejection', (error) => log(`unhandled ${error.message}`)); // keep");
      lines.push("process.on('rejectionHandled', () => log('handled late'));", ...listen('unhandledRejection', 'told'));
    }
    if (this.features.has('exit'))
      lines.push("process.on('exit', () => log('exit'));", ...listen('beforeExit', 'before'));
    return lines;
  }

  text() {
    const main = this.statements(0, 4 + this.below(5));
    if (this.chance('throws', 0.1)) main.push("throw new Error('main');");
    this.budget = 4;
    let body = main;
    if (this.features.has('sockets')) body = [...CONNECT, 'connect(() => { // keep', ...indent(body), '});'];
    if (this.features.has('http')) body = [...SERVE, 'serve(() => { // keep', ...indent(body), '});'];
    return [...PRELUDE, ...this.listeners(), ...body, ''].join('\n');
  }
}

/** Moves the clock into a later millisecond. */
const STEP = 'sleep(1.1); // keep';
/** Lets another thread, or the kernel, finish. */
const SETTLE = 'sleep(4); // keep';

const PRELUDE = [
  'const { log } = console; // keep',
  'const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms); // keep',
  'const [timers, immediates, rejecteds] = [[], [], []]; // keep',
  'let refreshes = 4; // keep',
];

// Two ends of one connection, which keep the loop alive only while they have something to do.
const CONNECT = `const ends = [];
function connect(main) {
  const ready = (end, socket) => {
    ends[end] = socket.unref();
    for (const event of ['data', 'end', 'close']) socket.on(event, () => log(event + end));
    socket.on('error', () => log('error' + end));
    if (ends[0] && ends[1]) server.close(() => {}), setImmediate(() => setImmediate(main));
  };
  const server = require('net').createServer({ allowHalfOpen: true }, (socket) => ready(0, socket));
  server.listen(0, '127.0.0.1', () => {
    const client = require('net').connect({ ...server.address(), host: '127.0.0.1', allowHalfOpen: true });
    client.on('connect', () => ready(1, client));
  });
}
const open = (end) => ends[end].writable && !ends[end].done;`
  .split('\n')
  .map((line) => `${line} // keep`);

// A server, and an agent with one open connection to it. Each request brings the function that answers it.
const SERVE = `const http = require('http');
const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const handlers = [];
const site = http.createServer({ keepAliveTimeout: 0 }, (req, res) => handlers[req.url.slice(1)](req, res));
const watch = (emitter, name, events) => events.forEach((event) => emitter.on(event, () => log(name, event)));
function ask(method, handler) {
  const path = '/' + (handlers.push(handler) - 1);
  return http.request({ agent, host: '127.0.0.1', port: site.address().port, method, path });
}
function serve(main) {
  site.on('connection', (socket) => socket.unref()).unref();
  site.listen(0, '127.0.0.1', () => {
    ask('GET', (req, res) => res.end()).on('close', () => setImmediate(() => setImmediate(main))).end();
  });
}`
  .split('\n')
  .map((line) => `${line} // keep`);

/** A request, the server's answer and the client's reading of it, each with some listeners and random statements. */
function httpCall(program, depth) {
  const name = program.label('http');
  const callback = (opening, label, closing) => program.callback(opening, label, depth, closing, { mayThrow: false });
  const watch = (who, events) =>
    `watch(${who}, '${name} ${who}', ${JSON.stringify(events.filter(() => program.below(2)))});`;
  const method = program.pick(['GET', 'GET', 'HEAD', 'POST']);
  const answer = program.pick([
    'res.end(); // keep',
    "res.end('y'); // keep",
    "res.write('y', () => log('written')), res.end('z'); // keep",
    "process.nextTick(() => res.end(Buffer.from('y'))); // keep",
    "setImmediate(() => res.end('y', () => log('ended'))); // keep",
    "req.resume().on('end', () => res.end('y')); // keep",
  ]);
  // Node never reads the rest of a request if a tick throws in the drain after a piece of its body.
  const spared = method === 'POST' && program.features.delete('throws');
  const handler = [
    watch('req', ['data', 'end', 'close']),
    watch('res', ['prefinish', 'finish', 'close']),
    answer,
    ...callback("res.on('finish', () => {", 'finish', '});'),
    ...program.statements(depth),
  ];
  if (spared) program.features.add('throws');
  const reader = [watch('reply', ['data', 'close']), ...callback("reply.resume().on('end', () => {", 'end', '});')];
  return [
    `{ const client = ask('${method}', (req, res) => {`,
    ...indent([...handler, STEP]),
    '}); // keep',
    watch('client', ['socket', 'prefinish', 'finish', 'close']),
    "client.on('response', (reply) => {",
    ...indent([...reader, STEP]),
    '});',
    `client.end(${method === 'POST' ? "'x'" : ''}); } // keep`,
  ];
}

const when = (handle, action) => `if (${handle}) ${action.replace('#', handle)};`;

function socketCall(program, depth) {
  const end = program.below(2);
  const call = program.pick(['write', 'write', 'end']);
  const opening = `if (open(${end})) ${call === 'end' ? `(ends[${end}].done = true), ` : ''}ends[${end}].${call}('x', () => {`;
  return [...program.callback(opening, call, depth, '});', { mayThrow: false }), STEP];
}

/** Both modes have today's streams. Node 10's answer a write or an end() that meets a destroy() differently. */
function destroyCall(program) {
  const call = `ends[${program.below(2)}].destroy();`;
  return [program.modern ? call : `if (open(0) && open(1)) (ends[0].done = ends[1].done = true), ${call}`, STEP];
}

// Weight, the feature that it needs, and what makes its lines.
const STATEMENTS = [
  [4, null, (p, depth) => p.callback('process.nextTick(() => {', 'tick', depth, '});')],
  [3, null, (p, depth) => p.chain(depth)],
  [1, 'microtasks', (p, depth) => p.callback('queueMicrotask(() => {', 'microtask', depth, '});')],
  [2, null, (p, depth) => p.asyncFunction(depth)],
  [4, null, (p, depth) => p.timers(depth)],
  [1, null, (p, depth) => p.interval(depth)],
  [
    5,
    null,
    (p, d) => p.callback(`${p.fresh('immediate')} = setImmediate(() => {`, 'immediate', d, '});', { first: [STEP] }),
  ],
  [2, null, (p) => [`${p.pick(['clearTimeout', 'clearInterval'])}(${p.some('timer')});`]],
  [2, null, (p) => [`clearImmediate(${p.some('immediate')});`]],
  [3, 'refresh', (p) => [STEP, when(p.some('timer'), 'refreshes-- > 0 && #.refresh()'), p.overdue()]],
  [3, 'unref', (p) => [STEP, when(p.some('timer'), `#.${p.pick(['unref', 'unref', 'ref'])}()`), STEP]],
  [2, 'unref', (p) => [when(p.some('immediate'), `#.${p.pick(['unref', 'unref', 'ref'])}()`)]],
  [2, 'rejections', (p) => [`${p.fresh('rejected')} = Promise.reject(new Error('${p.label('rejection')}'));`]],
  [2, 'rejections', (p) => [when(p.some('rejected'), `#.catch(() => log('${p.label('catch')}'))`)]],
  [3, 'files', (p, depth) => [...p.callback("require('fs').stat(__filename, () => {", 'stat', depth, '});'), SETTLE]],
  [4, 'sockets', socketCall],
  [1, 'sockets', destroyCall],
  [4, 'http', httpCall],
];

/** A mode of order.mjs, with this peer of `./dev peer` as its oracle. */
export function nodeTarget(peer, { modern }) {
  const node = path.join(execFileSync(path.join(root, 'dev'), ['peer', peer]).toString().trim(), 'bin/node');
  const allowed = process.env.FEATURES?.split(',') ?? FEATURES;
  return {
    generate(random, seed) {
      const features = new Set(FEATURES.filter((name) => random() < 0.4 && seed % 4 && allowed.includes(name)));
      if (modern) features.add('microtasks');
      else features.delete('http'); // both modes have today's
      return new Program(random, features, modern).text();
    },
    oracle: (file) => execute(node, [file], { timeout: PATIENCE_MS }),
  };
}
