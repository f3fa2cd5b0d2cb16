// BigInt: arithmetic near the edges of machine words, conversions, and comparison with numbers and strings.

const EDGES = [7, 8, 15, 16, 30, 31, 32, 33, 52, 53, 54, 62, 63, 64, 65, 95, 96, 127, 128, 129, 192, 256, 1023, 1024];

function value(d) {
  const digits = (alphabet, most) => d.several(1, most, () => d.pick(alphabet)).join('');
  const size = d.weighted([
    [2, () => BigInt(d.below(12))],
    [5, () => 2n ** BigInt(d.pick(EDGES)) + BigInt(d.between(-2, 2))],
    [1, () => 10n ** BigInt(d.below(40))],
    [2, () => BigInt(digits('0123456789', 60))],
    // Words that are all ones or all zeros take the rare turns of carrying and of long division.
    [2, () => BigInt(`0x${digits(['00000000', 'ffffffff', '80000000', '7fffffff', '00000001'], 8)}`)],
    [1, () => (2n ** 53n + BigInt(d.below(4))) * 2n ** BigInt(d.below(80)) + BigInt(d.between(-1, 1))],
  ])[1]();
  return d.chance(0.4) ? -size : size;
}

function number(d) {
  if (d.chance(0.3))
    return `(${d.word('0 -0 0.5 -0.5 2.5 -2.5 NaN Infinity -Infinity 5e-324 1.7976931348623157e308')})`;
  return `(${Number(value(d)) + d.pick([0, 0, 0.5, -0.5])})`;
}

function text(d) {
  if (d.chance(0.3))
    return `'${d.pick(['', ' ', '-', '+', '-0', '1n', '1.0', '1e3', '0x', '-0x1', '+1', '1_0', '0b2', '00', '\\n1\\ufeff', 'Infinity'])}'`;
  const [prefix, radix] = d.pick([
    ['', 10],
    ['', 10],
    [' ', 10],
    ['0x', 16],
    ['0O', 8],
    ['0b', 2],
  ]);
  return `'${prefix}${value(d).toString(radix)}'`;
}

function big(d, depth = 0) {
  if (d.chance(depth * 0.35)) return d.chance(0.4) ? d.word('x y') : `(${value(d)}n)`;
  const operand = () => big(d, depth + 1);
  const bits = () => (d.chance(0.7) ? d.pick(EDGES) : d.below(70));
  return d.weighted([
    [8, () => `(${operand()} ${d.word('+ - * / % & | ^')} ${operand()})`],
    [3, () => `(${operand()} ${d.word('<< >>')} ${d.maybe(0.2, '-')}${bits()}n)`],
    [1, () => `(${operand()} ** ${d.between(-1, 4)}n)`],
    [2, () => `(${d.word('- ~')}${operand()})`],
    [3, () => `(${d.word('x++ x-- ++x --x y++ y-- --y o.z-- ++o.z list[0]--')})`],
    [3, () => `BigInt.${d.word('asIntN asUintN')}(${bits()}, ${operand()})`],
    [2, () => `BigInt(${d.pick([number, text])(d)})`],
    [1, () => `${d.word('BigInt64Array BigUint64Array')}.of(${operand()})[0]`],
    [
      1,
      () =>
        `(view.${d.word('setBigInt64 setBigUint64')}(0, ${operand()}), view.${d.word('getBigInt64 getBigUint64')}(0, ${d.chance(0.5)}))`,
    ],
    [0.5, () => `(Atomics.${d.word('add sub and or xor exchange store')}(words, 0, ${operand()}) + words[0])`],
    [0.5, () => `(Object(${operand()}) ${d.word('+ - *')} boxed(0, ${operand()}))`],
  ])[1]();
}

function question(d) {
  const other = () => d.pick([number, number, text, big, () => d.word('true null undefined')])(d);
  const near = value(d);
  const comparison = d.word('< <= > >= == != ===');
  return d.weighted([
    [6, () => big(d)],
    [2, () => `${big(d, 2)} ${comparison} ${other()}`],
    [2, () => `${other()} ${comparison} ${big(d, 2)}`],
    [2, () => `${near}n ${comparison} ${Number(near) + d.pick([0, 0, 0.5, -1.5])}`],
    [2, () => `Number(${big(d, 1)})`],
    [2, () => `${big(d, 1)}.toString(${d.between(2, 36)})`],
    [1, () => `${big(d, 2)} ${d.word('+ - * >>> ** &&')} ${d.pick([number, text])(d)}`],
    [1, () => `[new Set([x, ${near}n, ${near + 1n}n - 1n, y]).size, [x, ${near}n].indexOf(${near * 3n}n / 3n)]`],
    [1, () => `${d.word('BigInt64Array BigUint64Array')}.of(${d.several(2, 5, () => big(d, 3)).join(', ')}).sort()`],
    // Not parseFloat(): past the twentieth digit, the specification lets an engine round either way.
    [0.5, () => `${d.word('Boolean String JSON.stringify Math.abs isNaN')}(${big(d, 2)})`],
    [2, () => `${d.word('x y o.z')} ${d.word('= += -= %= &= ^=')} ${big(d, 3)}`],
  ])[1]();
}

export default function generate(d) {
  return [
    `let x = ${value(d)}n, y = ${value(d)}n, o = { z: ${value(d)}n }, list = [${value(d)}n];`,
    'const view = new DataView(new ArrayBuffer(8)), words = new BigInt64Array(1);',
    ...d.several(15, 30, (index) => `attempt(${index}, () => (${question(d)}));`),
    // A variable that no closure holds has instructions of its own.
    `{ let z = ${value(d)}n; ${d.several(1, 3, () => d.pick(['z++;', 'z--;', '--z;', `z += ${value(d)}n;`])).join(' ')} log('z', z); }`,
  ];
}
