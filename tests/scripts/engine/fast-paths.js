// The interpreter's fast paths give what its general cases give. Each line was checked against Node.
const { createHash } = require('node:crypto');

const digest = (parts) => createHash('sha1').update(parts.join()).digest('hex').slice(0, 12);
const long = 'x'.repeat(9000);
// prettier-ignore
const VALUES = [
  undefined, null, true, false, 0, -0, 1, -1, 0.5, 0.5 + 0.5, NaN, Infinity, 2 ** 31, 1n, 2n ** 70n, 2n ** 70n,
  '', 'a', 'abc'[0], 'ab', ['a', 'b'].join(''), '1', '12'[0], 'é', 'ж', 'жa'[1], long + long, long.repeat(2), 'number',
  Symbol.iterator, {}, [], [1], () => {}, new String('a'), new Uint8Array(3),
];
const TESTS = ['a < b', 'a <= b', 'a > b', 'a >= b', 'a == b', 'a != b', 'a === b', 'a !== b', '!a', 'a === null'];
TESTS.push('a === undefined', 'a !== null', 'a && b', 'a || b', 'a ?? b', 'a?.length', 'a[1]', 'a[0] === b');
TESTS.push('typeof a === "number"', 'typeof a !== "string"', 'typeof a === "object"', 'typeof a === "0"');
// A test as a value, before a short jump of each kind, before a long one, and before a backward one.
const PLACES = [
  'const value = TEST; return typeof value + !value',
  'if (TEST) return 1; return 2',
  'if (!(TEST)) return 1; return 2',
  'if ((TEST) || a === 7) return 1; return 2',
  `let n = 0; if (TEST) { ${'n = n * 2 + 1;'.repeat(30)} } return n`,
  'let n = 0; do if (++n > 2) break; while (TEST); return n',
];
for (const test of TESTS) {
  const answers = PLACES.flatMap((place) => {
    const run = new Function('a', 'b', `try { ${place.replace('TEST', test)} } catch (error) { return error.name }`);
    return VALUES.flatMap((a) => VALUES.map((b) => run(a, b)));
  });
  console.log(test, digest(answers));
}

// Adding to a string in place changes no other holder of it.
function grow(pieces) {
  const [kept, holder, keys] = [[], { text: '' }, {}];
  let [local, simple, captured] = ['', '', ''];
  const add = (piece) => void (captured += piece);
  for (let i = 0; i < 3000; i++) {
    const piece = pieces[i % pieces.length];
    local += pieces[i % pieces.length];
    simple += piece;
    holder.text += piece;
    add(piece);
    if (i % 97 === 0) kept.push(local, simple.slice(1), holder.text, captured);
    if (i % 389 === 0) keys[local] = keys[holder.text] = i;
    if (i === 5) local += local;
  }
  return digest([local, simple, holder.text, captured, ...kept, ...Object.keys(keys)]);
}
console.log(grow(['a', 'bc', '']), grow(['a', 'é', 'ж', 'def']), grow(['a', 'y'.repeat(600), '7']));
const frozen = { text: ['a', 'b'].join('') };
Object.freeze(frozen).text += 'c';
const other = { text: ['a', 'b'].join('') };
let copy = other.text;
copy += 'c';
console.log(frozen.text, other.text, copy);

// A length that is not the built-in one.
class Short extends Uint8Array {
  get length() {
    return 1;
  }
}
const own = Object.defineProperty(new Uint8Array(4), 'length', { value: 9 });
const buffer = new ArrayBuffer(4, { maxByteLength: 8 });
const tracking = new Uint8Array(buffer);
buffer.resize(6);
const orphan = Object.setPrototypeOf(new Uint8Array(2), new Proxy({}, { get: () => 'proxied' }));
const huge = Object.assign([], { length: 2 ** 32 - 1 });
console.log([new Short(4), own, tracking, orphan, huge, Object.create([1, 2])].map((value) => value.length));

// Arrays that change as they are walked, and fields that meet what is there.
const seen = [];
const walked = [1, 2, 3];
for (const value of walked) if (seen.push(value) === 1) walked.push(4, 5, 6, 7, 8);
else if (value === 5) walked.length = 6;
const { 0: first, 5: missing, map } = [9];
// eslint-disable-next-line no-dupe-keys
console.log(seen, first, missing, map === [].map, { a: 1, b: 2, a: 3 });
class Given {
  constructor(object) {
    return object;
  }
}
class Stamped extends Given {
  stamp = 1;
}
for (const object of [{ stamp: 0 }, [], Object.preventExtensions({}), new Proxy({}, { defineProperty: () => false })])
  try {
    console.log(new Stamped(object).stamp);
  } catch (error) {
    console.log(error.name);
  }

// A character that is not ASCII, at each place in a word.
const texts = Array.from({ length: 20 }, (_, at) => `${'a'.repeat(at)}é`.padEnd(at + (at % 11), 'b'));
console.log(texts.every((text) => JSON.parse(JSON.stringify(text)) === decodeURIComponent(encodeURIComponent(text))));
console.log(texts.every((text) => Buffer.from(text).toString() === text && Buffer.byteLength(text) === text.length + 1));

// A method of a string or an array is found anew after any change, at a call that has already run.
{
  const call = (value) => value.shout?.() ?? 'none';
  const own = Object.assign([1], { shout: () => 'own' });
  const orphan = Object.setPrototypeOf([1], { shout: () => 'adopted' });
  const seen = () => console.log([[1], 'a', own, orphan, [1], 'a'].map(call).join());
  const plain = (value) => value.shout();
  seen();
  Array.prototype.shout = () => 'array';
  String.prototype.shout = () => 'string';
  console.log([[1], [2], 'a', 'b', own, orphan, [3]].map(plain).join());
  Object.defineProperty(Array.prototype, 'shout', { get: () => () => 'getter' });
  String.prototype.shout = () => 'another';
  console.log([[1], 'a'].map(plain).join());
  delete Array.prototype.shout;
  delete String.prototype.shout;
  seen();
  const grow = (value) => (value.length += 1);
  console.log([[1, 2], 'abc', [], ''].map(grow).join());
}

// A loop over an array sees what its body does to the array and to the iterator.
for (const change of [
  (list) => list.pop(),
  (list) => list.shift(),
  (list) => list.length < 7 && list.push(9),
  (list) => delete list[2],
  (list) => Object.defineProperty(list, 3, { get: () => 'got', configurable: true }),
  (list, iterator) => iterator.next(),
]) {
  for (const view of ['values', 'keys', 'entries']) {
    const list = [1, 2, 3, 4, 5];
    const iterator = list[view]();
    const seen = [];
    for (const item of iterator) {
      seen.push(item);
      change(list, iterator);
    }
    console.log(seen.join(' '));
  }
}

// Built-ins that add keys heed what the target allows.
for (const make of [
  () => [],
  () => [7, 8, 9],
  () => new Array(5),
  () => Object.preventExtensions([]),
  () => Object.defineProperty([], 'length', { writable: false }),
  () => Object.defineProperty({}, 1, { value: 'fixed' }),
  () => Object.defineProperty({}, 0, { get: () => 'getter', configurable: true }),
  () => new Uint8Array(1),
  () => new Proxy([], { defineProperty: (list, key) => Reflect.set(list, key, 'trapped') }),
]) {
  const target = make();
  const constructor = {
    [Symbol.species]: function () {
      return target;
    },
  };
  try {
    Object.assign([1, 2], { constructor }).map((n) => n * 2);
    console.log('mapped', Object.entries(target).join(' '), target.length);
  } catch (error) {
    console.log(error.name, Object.entries(target).join(' '), target.length);
  }
}
