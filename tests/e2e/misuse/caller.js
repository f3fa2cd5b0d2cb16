// Calls all that can be reached from a module, or from the globals, with wrong arguments and receivers.
// The test puts `const plan = { target, seed, rounds }` above this.
//
// Arguments come from VALUES alone, never from results, so every path stays inside the working folder.
/* global plan */
const inNode = typeof process === 'object';
const say = console.log.bind(console);
const later = inNode ? setImmediate : setTimeout;

// These exit, signal, block, use the network, change the process, or would hide the errors that we ignore.
const LEFT_OUT = new RegExp(
  String.raw`(^|\.)(process\.(exit|reallyExit|abort|kill|chdir|umask|sete?[ug]id|setgroups|initgroups|stdin|stdout|stderr|setUncaught\w+)` +
    String.raw`|globalThis\.(close|process)|setPriority|fetch|sendBeacon|XMLHttpRequest\.prototype\.send` +
    String.raw`|(spawn|exec|execFile)(Sync)?|fork` +
    String.raw`|WebSocket|ClientRequest|https?\.(request|get)|addRequest|createSocket` +
    String.raw`|connect|createConnection|listen|lookup|lookupService|runMain|Domain\.prototype\.enter)$`,
);
const ENGINE = `AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error
  EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function Int16Array Int32Array Int8Array
  InternalError Iterator JSON Map Math Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set
  SharedArrayBuffer String Symbol SyntaxError TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray
  WeakMap WeakRef WeakSet eval`.split(/\s+/);

let state = plan.seed;
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

function detached() {
  const bytes = new Uint8Array(8);
  structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  return bytes;
}

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

function circular() {
  const object = {};
  return Object.assign(object, { object });
}

function refuse() {
  throw new Error('refused');
}

function scratchFile() {
  require('fs').writeFileSync('file', 'some text');
  return 'file';
}

/** An object whose every option has one wrong value. */
function options() {
  const value = pick(VALUES)();
  return new Proxy({}, { get: (_, key) => (typeof key === 'string' && below(3) === 0 ? value : undefined) });
}

const PRIMITIVES = [undefined, null, true, -1, 1.5, 1000, NaN, Infinity, -Infinity, 2 ** 32, 2 ** 53, -(2 ** 31), 5n];
const WORDS = [
  '',
  'text',
  'a\0b',
  '\ud800',
  'é€😀',
  'utf8',
  'hex',
  'utf16le',
  'sha256',
  'div',
  '<p>a</p>',
  'x'.repeat(5000),
];
const VALUES = [
  ...[...PRIMITIVES, ...WORDS, Symbol('symbol')].map((value) => () => value),
  () => ({}),
  () => Object.create(null),
  () => ({ length: -1 }),
  () => ({ toString: refuse, valueOf: refuse }),
  () => [],
  () => [1, 'two', null],
  () => [['a', 'b']],
  () => () => {},
  () => () => {},
  () => refuse,
  () => new Error('error'),
  () => new Date(NaN),
  () => /x/g,
  () => new Map([[1, 2]]),
  () => Promise.resolve(),
  () => new ArrayBuffer(8),
  () => new SharedArrayBuffer(8),
  () => new Uint8Array(0),
  () => new Uint8Array(16).fill(65).subarray(3),
  () => new Float64Array(2),
  () => new DataView(new ArrayBuffer(8)),
  () => new Blob(['blob']),
  () => new Event('text'),
  () => new MessageChannel().port1,
  () => AbortSignal.abort(),
  detached,
  revoked,
  circular,
  options,
  options,
];
// To fs, a small number is a descriptor, and those that the process began with are not ours to close.
if (/^(fs|tty|net)/.test(plan.target))
  VALUES.push(scratchFile, scratchFile, () => require('fs').openSync(scratchFile(), 'r+'));
else VALUES.push(...[0, 1, 3].map((value) => () => value));
if (inNode) VALUES.push(() => Buffer.from('buffer'));
else
  VALUES.push(
    () => document.createElement('p'),
    () => document.createTextNode('text'),
    () => document.body,
  );

// Instances that wrong arguments would seldom make.
const SAMPLES = {
  globalThis: () => [
    new URL('data:,text'),
    new Request('data:,text', { method: 'POST', body: 'body' }),
    new File(['file'], 'name'),
    new ReadableStream({ type: 'bytes' }).getReader({ mode: 'byob' }),
    new MessageChannel().port1,
    performance.mark('text'),
    crypto.subtle.importKey('raw', new Uint8Array(16), { name: 'HMAC', hash: 'SHA-256' }, true, ['sign']),
    setTimeout(() => {}),
    ...(inNode ? [] : document.querySelectorAll('*')),
  ],
  buffer: () => [Buffer.alloc(16), Buffer.alloc(0)],
  crypto: (crypto) => [
    crypto.createHash('sha256'),
    crypto.createHmac('sha1', 'key'),
    crypto.createDecipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12)),
    crypto.createECDH('prime256v1'),
    crypto.generateKeyPairSync('ed25519').privateKey,
  ],
  fs: (fs) => [fs.statSync('.'), fs.opendirSync('.'), fs.createReadStream(scratchFile()), fs.createWriteStream('out')],
  'fs/promises': (fs) => [fs.open(scratchFile(), 'r+'), fs.opendir('.')],
  readline: (readline) => [readline.createInterface(new (require('stream').PassThrough)())],
  worker_threads: ({ Worker }) => [new Worker('', { eval: true })],
};

const SPARED = [globalThis, ...(inNode ? [process, process.stdout, process.stderr] : [])];
const isObject = (value) => Object(value) === value;
const seen = new Set();
const instances = new Map();
const waiting = [];
let functions = 0;

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function visit(object, name) {
  if (!isObject(object) || seen.has(object) || LEFT_OUT.test(name)) return;
  seen.add(object);
  waiting.push([object, name]);
}

/** Keeps a result as a receiver for the methods of its classes, and visits those. */
function keep(value) {
  if (value instanceof Promise)
    return void value.then(
      (result) => attempt(() => keep(result)),
      () => {},
    );
  if (!isObject(value) || SPARED.includes(value)) return;
  for (let prototype = value; (prototype = Object.getPrototypeOf(prototype));) {
    if (!instances.has(prototype)) instances.set(prototype, []);
    const known = instances.get(prototype);
    known[known.length < 8 ? known.length : 4 + below(4)] = value;
    visit(prototype, `${prototype.constructor?.name}.prototype`);
  }
}

function misuse(method, owner, name) {
  say(name);
  functions++;
  for (let round = 0; round < plan.rounds; round++) {
    const args = Array.from({ length: below(Math.max(method.length, 2) + 3) }, () => attempt(pick(VALUES)));
    const receiver = below(4) ? pick(instances.get(owner) ?? [owner]) : attempt(pick(VALUES));
    const construct = method.prototype && below(/\.[A-Z]\w*$/.test(name) ? 1.2 : 8) === 0;
    attempt(() => keep(construct ? new method(...args) : Reflect.apply(method, receiver, args)));
  }
}

async function explore(object, name) {
  for (const key of attempt(() => Reflect.ownKeys(object)) ?? []) {
    const path = `${key === 'prototype' ? object.name : name}.${String(key)}`;
    if (LEFT_OUT.test(path)) continue;
    // Reading it first loads what is lazy.
    const value = attempt(() => (instances.get(object)?.[0] ?? object)[key]);
    const { get, set } = Reflect.getOwnPropertyDescriptor(object, key) ?? {};
    if (get) misuse(get, object, `get ${path}`);
    if (set && name.endsWith('.prototype')) misuse(set, object, `set ${path}`);
    if (seen.has(value)) continue;
    if (typeof value === 'function') misuse(value, object, path);
    if (key !== 'prototype') attempt(() => keep(value));
    if (!get || !name.endsWith('.prototype')) visit(value, path);
  }
  await new Promise((resolve) => later(resolve));
}

async function main() {
  const intrinsics = [async () => {}, function* () {}, async function* () {}, [].values(), new Map().keys()];
  // A stream's private state trusts its callers, and spins for ever on a chunk that is no chunk.
  const stream = inNode && new (require('stream').Duplex)();
  for (let object of [
    ...intrinsics,
    stream._readableState,
    stream._writableState,
    ...ENGINE.map((name) => globalThis[name]),
  ]) {
    for (; object; object = Object.getPrototypeOf(object)) seen.add(object).add(object.prototype);
  }
  const root = plan.target === 'globalThis' ? globalThis : require(`node:${plan.target}`);
  for (const object of SPARED) if (object !== root) seen.add(object);
  visit(root, plan.target);
  if (typeof root === 'function') misuse(root, undefined, plan.target);
  for (const sample of await Promise.all(SAMPLES[plan.target]?.(root) ?? [])) keep(sample);
  while (waiting.length) await explore(...waiting.shift());
  say(`called ${functions}`);
}

function stopTimers() {
  for (let id = setTimeout(() => {}); id; id--) clearTimeout(id);
}

if (inNode) process.on('uncaughtException', () => {});
else for (const type of ['error', 'unhandledrejection']) addEventListener(type, (event) => event.preventDefault());
main()
  .catch((error) => say(`${error}\n${error?.stack}`))
  .then(inNode ? process.exit.bind(process, 0) : stopTimers);
