// Random values of every kind that inspect and deep equality tell apart.
const { below, chance, pick, textOf, times } = require('./random.cjs');

class Point {}
class List extends Array {}
class Registry extends Map {}
class Fault extends Error {}
class ParseError extends Error {}
class Tagged {
  get [Symbol.toStringTag]() {
    return 'tag';
  }
}

const SYMBOLS = [Symbol('s'), Symbol("it's"), Symbol.iterator.description, Symbol()];

const string = () =>
  chance(4) ? textOf(40, 'word ', 'a', '\n', "'", 'é') : textOf(5, 'a', 'bc', ' ', "'", '"', '`', '\\', '\n', '\0', '\x85', '漢', '😀', '\ud800', '${');
const number = () => pick(below(10), below(1000), below(2e9), -below(100), below(1000) / 8, pick(-0, NaN, -Infinity, 1e21, 1e-7));
const primitive = () => pick(number, number, string, string, () => pick(null, undefined, true, BigInt(below(1e9)), SYMBOLS[0]))();
const key = () => pick('a', 'b', 'c', 'someLongerName', `k${below(50)}`, `${below(9)}`, chance(3) ? pick('a-b', '$', '', 'é', "'", ...SYMBOLS) : 'd');
const size = () => pick(0, 1, 2, 3, below(8), chance(4) ? below(40) : 1);

function error(inner) {
  const Class = pick(Error, TypeError, Fault, ParseError);
  const made = new Class(pick('', 'bad', 'two\nlines'), chance(3) ? { cause: inner() } : undefined);
  made.stack = `${made}${pick('', '\n    at f (/a.js:1:2)', '\n    at f (/a.js:1:2)\n    at /b.js:3:4')}`;
  return chance(6) ? Object.assign(made, { name: pick('Other', 'OtherError') }) : made;
}

function promise(inner) {
  const made = pick(() => new Promise(() => {}), () => Promise.resolve([inner()]), () => Promise.reject(inner()))();
  made.catch(() => {});
  return made;
}

function iterator(inner) {
  const made = pick(new Map(times(size(), (i) => [i, inner()])), new Set(times(size(), inner)))[pick('keys', 'values', 'entries')]();
  if (chance(2)) made.next();
  return made;
}

const EXOTIC = [
  () => new Point(),
  () => new Tagged(),
  () => Object.create(null),
  (inner) => List.from(times(size(), inner)),
  (inner) => Object.assign(new Array(below(12)), { [below(12)]: inner() }),
  (inner) => new (pick(Map, Registry))(times(size(), () => [inner(), inner()])),
  (inner) => new Set(times(size(), inner)),
  () => pick(Uint8Array, Float64Array, Int16Array).from(times(pick(size(), 130), number)),
  () => Buffer.from(times(pick(size(), 60), () => below(256))),
  () => new ArrayBuffer(size()),
  () => new DataView(new ArrayBuffer(size())),
  () => new Date(pick(0, below(2e9) * 1000, NaN)),
  () => new RegExp(pick('a+', '[/x]', '(b|c)$'), pick('', 'gi')),
  () => Object(primitive() ?? 0),
  () => pick(() => {}, async (a) => a, Object.getOwnPropertyDescriptor({ method() {} }, 'method').value),
  (inner) => new Proxy(pick({ a: inner() }, [inner()]), {}),
  (inner) => ({ get g() { return 1; }, set s(_) {}, plain: inner() }),
  (inner) => Object.defineProperty({}, key(), { value: inner(), configurable: true, writable: true }),
  error,
  promise,
  iterator,
];

/** With `plain`, only what JSON has. `above` are the objects that will contain it. */
function value(depth, plain, above = []) {
  if (depth === 0 || chance(4)) return !plain && above.length && chance(8) ? pick(...above) : primitive();
  if (chance(5)) return times(pick(below(30), 95 + below(10)), pick(number, number, () => below(10), () => textOf(6, 'a', 'bc', '漢'), primitive));
  const inner = () => value(depth - 1, plain, above);
  const exotic = !plain && chance(2);
  const made = exotic ? pick(...EXOTIC)(inner) : chance(2) ? times(size(), inner) : {};
  const count = exotic || Array.isArray(made) ? Number(!plain && chance(4)) : size();
  for (let i = 0; i < count; i++) {
    // A Buffer inspects its properties afresh, so a cycle through one would never end.
    if (ArrayBuffer.isView(made)) made.extra = primitive();
    else Reflect.set(made, key(), value(depth - 1, plain, [...above, made]));
  }
  return made;
}

module.exports = { primitive, value };
