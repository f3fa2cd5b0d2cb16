// Strings: ones that are joined from pieces or cut from large ones, surrogates, case, and numbers as text.

const PIECES = [
  ...[
    'a',
    'b',
    'ab',
    'A',
    '0',
    '12',
    ' ',
    ',',
    '-',
    '\\n',
    '\\0',
    '%',
    '%41',
    '%e9',
    '%C3%A9',
    '\\"',
    '\\\\',
    '\\u2028',
    '\\ufeff',
    '\\xa0',
  ],
  ...['é', 'ÿ', 'µ', 'ß', 'İ', 'ı', 'Σ', 'ǅ', 'ﬁ', 'e\\u0301', '\\u0323', '\\u212b', '한', '\\u1112\\u1161', '€'],
  ...['😀', '𐐀', '\\ud83d', '\\ude00'],
];
const NAMES = 's t u';
/** Around the sizes at which an engine changes how it holds a string. */
const SIZES = [0, 1, 2, 13, 255, 256, 257, 511, 512, 513, 1023, 1025, 4096, 8193];

const literal = (d) => `'${d.several(0, 5, () => d.pick(d.chance(0.5) ? PIECES.slice(0, 6) : PIECES)).join('')}'`;

function position(d) {
  if (d.chance(0.1)) return d.word(`undefined NaN Infinity -Infinity null 1.9 -0.9 '2' 2**32 -(2**31)`);
  return d.pick([
    d.between(-3, 6),
    d.between(0, 6),
    d.pick(SIZES),
    -d.pick(SIZES),
    `${d.word(NAMES)}.length - ${d.below(4)}`,
  ]);
}

function string(d, depth = 0) {
  if (d.chance(depth * 0.4)) return d.chance(0.6) ? d.word(NAMES) : literal(d);
  const part = () => string(d, depth + 1);
  return d.weighted([
    [5, () => `(${part()} + ${part()})`],
    [1, () => `\`\${${part()}}-\${${part()}}\``],
    [3, () => `${literal(d)}.repeat(${d.pick(SIZES.slice(0, -2))})`],
    [5, () => `${part()}.${d.word('slice slice substring substr')}(${d.several(1, 2, () => position(d)).join(', ')})`],
    [1, () => `${part()}.${d.word('padStart padEnd')}(${d.pick(SIZES)}, ${literal(d)})`],
    [1, () => `${part()}.concat(${part()}, ${d.below(9)})`],
    [3, () => `${part()}.${d.word('trim trimStart trimEnd toUpperCase toLowerCase toWellFormed')}()`],
    [1, () => `${part()}.normalize('${d.word('NFC NFD NFKC NFKD')}')`],
    [1, () => `${part()}.${d.word('replace replaceAll')}(${literal(d)} || 'a', '${d.word('x $& $$ $1 $<a> $ €')}')`],
    [1, () => `${part()}.split(${literal(d)}).${d.word('reverse sort slice')}().join('${d.pick(['', ',', '€'])}')`],
    [0.5, () => `JSON.parse(JSON.stringify(${part()}))`],
    [0.5, () => `Object.keys({ [${part()}]: 0 })[0]`],
    [
      0.5,
      () =>
        `String.${d.word('fromCharCode fromCodePoint')}(${d.several(1, 3, () => d.word('65 255 256 0xd83d 0xde00 0x1f600')).join(', ')})`,
    ],
  ])[1]();
}

function number(d) {
  const bits = () => new Float64Array(Uint32Array.of(d.below(2 ** 32), d.below(2 ** 32)).buffer)[0];
  const size = d.weighted([
    [2, bits],
    [3, () => d.below(1e5) / 10 ** d.below(6)],
    [2, () => Number(`${d.below(1000)}5e${d.between(-12, 22)}`)],
    [1, () => 2 ** d.between(-60, 70) + d.between(-1, 1)],
    [1, () => d.word('0 0.5 1.5 2.5 1e21 1e-7 999999999999999900000 5e-324 1.7976931348623157e308 NaN Infinity')],
  ])[1]();
  return `(${d.maybe(0.25, '- ')}${size})`;
}

function numeral(d) {
  const digits = (most) => d.several(0, most, () => d.pick('00123456789')).join('');
  const body = d.chance(0.8)
    ? `${digits(22)}${d.maybe(0.5, `.${digits(25)}`)}${d.maybe(0.4, `${d.word('e E e+ e-')}${digits(3)}`)}`
    : d.word('0x 0X 0b1 0o7 Infinity infinity 1_0 0x1p 0x1.') + digits(16);
  return `'${d.pick(['', '', '', ' ', '\\n', '-', '+', '\\xa0'])}${body}${d.pick(['', '', '', ' ', 'px', 'n'])}'`;
}

function question(d) {
  const text = () => string(d, d.between(1, 2));
  return d.weighted([
    [4, () => string(d)],
    [
      4,
      () =>
        `${text()}.${d.word('indexOf lastIndexOf includes startsWith endsWith')}(${text()}${d.maybe(0.5, `, ${position(d)}`)})`,
    ],
    [3, () => `${text()}.${d.word('at charAt charCodeAt codePointAt')}(${position(d)})`],
    [1, () => `${text()}[${position(d)}]`],
    [3, () => `${text()} ${d.word('< <= > == === !==')} ${text()}`],
    [
      1,
      () =>
        ((name, at) => `(${name}.slice(0, ${at}) + ${name}.slice(${at})) === ${name}`)(d.word(NAMES), d.pick(SIZES)),
    ],
    [
      1,
      () =>
        `[new Set([s, t, u, (' ' + s).slice(1), t + '']).size, ({ [s + t]: 1 })[[s, t].join('')], [s + u].includes(s.concat(u))]`,
    ],
    [1, () => `[[...${text()}].length, ${text()}.isWellFormed(), typeof ${text()}, !${text()}, +${text()}]`],
    [
      1,
      () =>
        d.pick([`({ ...${literal(d)} })`, `Object.entries(${literal(d)})`, `Object.assign({}, ${text()}.slice(0, 9))`]),
    ],
    [1, () => `${text()}.split(${literal(d)}, ${d.below(6)})`],
    [
      2,
      () =>
        `${d.word('encodeURI encodeURIComponent decodeURI decodeURIComponent escape unescape JSON.stringify')}(${text()})`,
    ],
    [
      2,
      () =>
        `${number(d)}.${d.word('toFixed toPrecision toExponential')}(${d.chance(0.8) ? d.below(8) : d.pick(['', 20, 21, 50, 100, 101])})`,
    ],
    [1, () => `String(${number(d)})`],
    // In other bases the specification leaves the digits of a fraction, and of a number above 2 ** 53, to the engine.
    [
      1,
      () =>
        d.pick([
          `${number(d)}.toString(${d.word('2 4 8 16 32')})`,
          `(${d.below(2 ** 32) * d.below(2 ** 20)}).toString(${d.between(2, 36)})`,
        ]),
    ],
    [2, () => `${d.word('Number parseFloat parseInt JSON.parse')}(${numeral(d)})`],
    [0.5, () => `parseInt(${numeral(d)}, ${d.word('0 2 8 10 16 32 1 37')})`],
  ])[1]();
}

function step(d, index) {
  const [name, other] = [d.word(NAMES), d.word(NAMES)];
  const times = d.pick([2, 10, 70, 600]);
  return d.weighted([
    [8, () => `attempt(${index}, () => (${question(d)}));`],
    [2, () => `${name} = ${string(d)}; if (${name}.length > 20000) ${name} = ${name}.slice(-9000);`],
    [
      1,
      () =>
        `for (let i = 0; i < ${times}; i++) ${name} = ${d.pick([`${name} + ${literal(d)}`, `${literal(d)} + ${name}`, `${name}.slice(3) + i`])};`,
    ],
    // A string that grows in place must not change one that shares its start.
    [
      1,
      () =>
        `{ let x = ${name}, y, n = 0; for (let i = 0; i < ${times}; i++) { x += ${literal(d)}; if (i % 7 === 1) y = x${d.maybe(0.5, '.slice(1)')}; n += x.${d.word('endsWith startsWith')}('a'); } ${other} = x; log(${index}, y, n); }`,
    ],
  ])[1]();
}

export default function generate(d) {
  return [
    `let s = ${literal(d)}, t = ${literal(d)}, u = ${literal(d)};`,
    ...d.several(15, 30, (index) => step(d, index)),
    `log('all', s, t, u);`,
  ];
}
