// `cases.cjs SUBJECT SEED COUNT` prints one line for each random case: what was asked, and the answer or error.
const assert = require('node:assert');
const path = require('node:path');
const { StringDecoder } = require('node:string_decoder');
const util = require('node:util');
const { below, chance, pick, seed, textOf, times, twice } = require('./random.cjs');
const { primitive, value } = require('./values.cjs');

const ENCODINGS = ['utf8', 'utf16le', 'latin1', 'ascii', 'hex', 'base64', 'base64url'];

const OPTIONS = {
  depth: [0, 1, 4, null],
  colors: [true],
  compact: [true, false, 1, 2, 5],
  breakLength: [20, 50, 120, Infinity],
  maxArrayLength: [0, 3, 10, null],
  maxStringLength: [0, 5, null],
  sorted: [true],
  getters: [true],
  showHidden: [true],
  showProxy: [true],
  numericSeparator: [true],
};

const byte = () => pick(below(128), below(256), pick(0x80, 0xbf, 0xa0, 0x90), pick(0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xd8, 0xdc));
const bytes = () => Buffer.from(times(below(12), byte));
const text = () => pick(textOf(8, 'a', 'F', '0', '9', 'ab'), textOf(8, 'a', 'Q', '/', '-', '=', ' ', 'é', '€', '😀', '\ud800', '1'));
const offset = () => (chance(6) ? pick(undefined, -1, -3, 1.5, NaN, 99, null) : below(8));
const encoding = () => (chance(10) ? pick(undefined, 'UCS-2', 'binary', 'nope') : pick(...ENCODINGS));
const some = (...makers) => makers.slice(0, below(makers.length + 1)).map((make) => make());
const NUMBERS = Object.keys(Buffer.prototype).filter((name) => /^read/.test(name)).map((name) => name.slice(4)).sort();

function bufferCall() {
  const type = pick(...NUMBERS);
  const width = /Int[LB]E/i.test(type) ? [pick(1, 3, 6, 0)] : [];
  const number = pick(below(256), -below(200), below(2e9), 2 ** 40);
  return pick(
    ['toString', encoding(), ...some(offset, offset)],
    ['write', text(), ...pick([], [encoding()], [offset(), encoding()], [offset(), offset(), encoding()])],
    ['fill', pick(text(), below(300), bytes()), ...some(offset, offset, encoding)],
    [pick('indexOf', 'lastIndexOf', 'includes'), pick(byte(), textOf(1, 'a', '\x01'), bytes().subarray(0, 1)), ...some(offset)],
    ['copy', bytes(), ...some(offset, offset, offset)],
    ['compare', bytes(), ...some(offset, offset, offset, offset)],
    [pick('slice', 'subarray'), ...some(offset, offset)],
    [pick('swap16', 'swap32', 'swap64', 'toJSON')],
    // One mistake at a time: of two, the runtimes may name different ones.
    [`read${type}`, width[0] === 0 ? 0 : offset(), ...width],
    [`write${type}`, type.startsWith('Big') ? BigInt(number) ** 2n * BigInt(Math.sign(number)) : number, offset() ?? 0, ...width],
  );
}

const pathText = (...more) => textOf(6, '/', '/', '.', '..', 'a', 'bc', '.js', ...more);

/** Each gives the question, and a function that answers it. */
const SUBJECTS = {
  inspect() {
    const subject = value(1 + below(4), chance(3));
    const names = times(pick(0, 0, 1, 2, 3), () => pick(...Object.keys(OPTIONS)));
    const options = Object.fromEntries(names.map((name) => [name, pick(...OPTIONS[name])]));
    return [options, () => util.inspect(subject, options)];
  },
  format() {
    const template = textOf(5, '%s', '%d', '%i', '%f', '%O', '%c', '%%', '%', 'x', ' ');
    const values = times(below(4), () => (chance(3) ? value(2, true) : primitive()));
    return [template, () => util.format(template, ...values)];
  },
  assert() {
    const [a, b] = twice(() => [value(3, chance(2))]);
    const part = Object(pick(b, b[0], b[0]?.[0], b[0]?.a));
    if (chance(2) && !(part instanceof DataView)) Reflect.set(part, pick(0, 1, 'a'), pick(below(3), 'x', [1], {}));
    const name = pick('deepStrictEqual', 'deepStrictEqual', 'deepEqual', 'strictEqual', 'notDeepStrictEqual', 'partialDeepStrictEqual');
    return [name, () => assert[name](a[0], b[0])];
  },
  buffer() {
    const subject = bytes();
    const [name, ...args] = bufferCall();
    return [util.inspect([subject, name, args], { breakLength: Infinity }), () => util.inspect([subject[name](...args), subject, args[0]])];
  },
  encode() {
    const args = [text(), encoding()];
    return [args, () => [Buffer.from(...args).toString('hex'), Buffer.byteLength(...args)]];
  },
  decode() {
    const chunks = times(1 + below(3), bytes);
    const label = pick('utf-8', 'utf-16le', 'utf-16be', 'latin1', 'koi8-r', 'iso-8859-2');
    const [web, node] = [new TextDecoder(label, { fatal: chance(4) }), new StringDecoder(pick(...ENCODINGS))];
    const answer = () => [
      chunks.map((chunk) => node.write(chunk)).join('') + node.end(),
      chunks.map((chunk) => web.decode(chunk, { stream: true })).join('') + web.decode(),
    ];
    return [[label, node.encoding, chunks.map((chunk) => chunk.toString('hex'))], answer];
  },
  path() {
    const name = pick('normalize', 'join', 'dirname', 'basename', 'extname', 'parse', 'isAbsolute', 'resolve', 'relative');
    const root = name.startsWith('re') ? '/' : '';
    const args = [root + pathText(), name === 'basename' ? pick('.js', 'a', undefined) : root + pathText()];
    // Node gives `/..` the extension `.`, and keeps a path of slashes as its own base name if asked to drop a suffix.
    if (/^(?:\/\.\.)?\/*$/.test(args[0]) && /parse|basename/.test(name)) args[0] += 'a';
    return [[name, args], () => path[name](...args)];
  },
  win32() {
    const name = pick('normalize', 'join', 'dirname', 'basename', 'extname', 'parse', 'isAbsolute', 'resolve', 'relative');
    const root = () => pick('C:\\', 'd:/', '\\\\host\\share\\', ...(name.startsWith('re') ? [] : ['C:a', 'a', '\\a']));
    const args = times(name === 'basename' ? 1 : 2, () => root() + pathText('\\'));
    return [[name, args], () => path.win32[name](...args)];
  },
  glob() {
    const file = times(1 + below(3), () => pick('a', 'b', '.a', 'a.js', 'ab')).join('/');
    const glob = times(1 + below(3), () => pick('a', '*', '**', '*.js', '?', '[ab]', '{a,b}*', '+(a|b)', '!(a)', '.*')).join('/');
    return [[file, glob], () => path.matchesGlob(file, glob)];
  },
};

function answerCase(subject, number) {
  seed(number);
  const [question, ask] = SUBJECTS[subject]();
  try {
    return JSON.stringify([number, question, ask()]);
  } catch (error) {
    // The engines word their own errors differently.
    return JSON.stringify([number, question, error.code ? `${error.code}: ${error.message}` : error.name]);
  }
}

module.exports = { answerCase, subjects: Object.keys(SUBJECTS) };

if (require.main === module) {
  const [subject, first, count] = process.argv.slice(2);
  for (let i = 0; i < Number(count); i++) console.log(answerCase(subject, Number(first) + i));
}
