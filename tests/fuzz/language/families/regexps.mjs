// Regular expressions, the string methods that take them, and replacement patterns.

const LETTERS = ['a', 'a', 'a', 'b', 'b', 'c', 'A', 'B', '1', ' ', '-', '_'];
const RARE = ['\\n', 'é', 'É', 'ß', 'ſ', 'K', '\\u212a', 'k', 'σ', 'ς', '😀', '\\ud83d', '\\ude00', '𐐀', '𐐨'];
const STATICS = ['$1', '$2', '$9', 'lastMatch', 'lastParen', 'leftContext', 'rightContext', 'input'];

const letter = (d) => d.pick(d.chance(0.85) ? LETTERS : RARE);

function subject(d, keepsPairs) {
  const text = d.several(0, 10, () => letter(d)).join('');
  return `'${keepsPairs ? text : text.replace(/[😀𐐀𐐨]|\\ude00/gu, 'é')}'`;
}

class Pattern {
  groups = 0;
  names = [];

  constructor(dice, flags) {
    this.d = dice;
    this.sets = flags.includes('v');
    this.unicode = this.sets || flags.includes('u');
  }

  /** Not \p{ASCII}, whose case V8 does not fold. */
  escape() {
    const properties = '\\p{L} \\p{Lu} \\P{Ll} \\p{Script=Greek} \\p{Nd} \\p{Emoji_Presentation} \\u{1f600}';
    return this.d.word(this.unicode && this.d.chance(0.3) ? properties : '\\d \\D \\w \\w \\W \\s \\S \\x61 \\cJ \\.');
  }

  class(depth = 0) {
    const { d } = this;
    const item = () =>
      d.weighted([
        [3, () => letter(d).replace('-', '\\-')],
        [2, () => d.word('a-c A-Z 0-9 a-z à-ÿ')],
        [2, () => this.escape()],
        [this.sets && depth < 2 ? 1 : 0, () => this.class(depth + 1)],
      ])[1]();
    if (this.sets && depth < 2 && d.chance(0.3))
      return `[${this.class(depth + 1)}${d.word('-- &&')}${this.class(depth + 1)}]`;
    if (this.sets && depth === 0 && d.chance(0.1)) return `[\\q{ab|c|abc}${item()}]`;
    return `[${d.maybe(0.25, '^')}${d.several(d.chance(0.05) ? 0 : 1, 3, item).join('')}]`;
  }

  group(depth) {
    // With no alternatives inside, since V8 applies a modifier to the classes of the first one only.
    if (this.d.chance(0.04)) return `(${this.d.word('?i: ?-i: ?s: ?m:')}${this.term(3)}${this.term(3)})`;
    const kind = this.d.weighted([
      [4, ''],
      [3, '?:'],
      [1, '?<'],
    ])[1];
    if (kind === '' || kind === '?<') this.groups++;
    if (kind === '?<') this.names.push(`n${this.groups}`);
    return `(${kind === '?<' ? `?<${this.names.at(-1)}>` : kind}${this.alternatives(depth + 1)})`;
  }

  term(depth) {
    const { d } = this;
    if (d.chance(0.1)) return d.word('^ $ \\b \\B');
    if (depth < 3 && d.chance(0.08)) return `(${d.word('?= ?! ?<= ?<!')}${this.alternatives(depth + 1)})`;
    const atom = d.weighted([
      [6, () => letter(d)],
      [1.5, () => '.'],
      [2, () => this.escape()],
      [2, () => this.class()],
      [depth < 2 ? 4 : 0, () => this.group(depth)],
      [this.groups ? 1 : 0, () => `(?:\\${d.between(1, this.groups)})`],
      [this.names.length ? 1 : 0, () => `\\k<${d.pick(this.names)}>`],
      [0.1, () => d.word('{ } ] \\8 \\07 \\c \\k \\u{61} a{,2} \\p (?=a)* [\\d-a] [b-a] \\-')],
    ])[1]();
    return atom + d.maybe(0.4, d.word('* * + + ? ? {2} {0} {0,2} {1,} {1,3}') + d.maybe(0.25, '?'));
  }

  alternatives(depth = 0) {
    const { d } = this;
    const sequence = () => d.several(d.chance(0.1) ? 0 : 1, 3, () => this.term(depth)).join('');
    return d.several(1, d.chance(0.3) ? 3 : 1, sequence).join('|');
  }
}

function replacement(d) {
  if (d.chance(0.25)) return `(...args) => (log('called', args), '$&')`;
  return JSON.stringify(d.several(1, 3, () => d.word("x $& $1 $2 $01 $10 $0 $$ $` $' $<n1> $<none> $< $")).join(''));
}

function use(d, text) {
  return d.weighted([
    [4, () => `re.exec(${text})`],
    [1, () => `re.test(${text})`],
    [2, () => `${text}.${d.word('match search')}(re)`],
    [1, () => `[...${text}.matchAll(re)]`],
    [3, () => `${text}.${d.word('replace replace replace replaceAll')}(re, ${replacement(d)})`],
    [2, () => `${text}.split(re${d.maybe(0.2, `, ${d.below(4)}`)})`],
    [1, () => `(re.lastIndex = ${d.below(4)}, re.exec(${text}))`],
    [1, () => `re.test(${text}) && [${STATICS.map((name) => `RegExp.${name}`).join(', ')}]`],
  ])[1]();
}

export default function generate(d) {
  const trial = (index) => {
    const flags =
      [...'dgimsy'].filter((flag) => d.chance(flag === 'g' ? 0.5 : 0.2)).join('') + d.pick(['', '', 'u', 'v']);
    const source = new Pattern(d, flags).alternatives();
    // With the u or v flag, V8 still lets these match between the halves of a surrogate pair.
    const keepsPairs = !(/[uv]/.test(flags) && /\\B|\(\?<?!/.test(source));
    return [
      `attempt(${index}, () => { re = /a/; return re = new RegExp(${JSON.stringify(source)}, '${flags}'); });`,
      ...d.several(3, 6, () => `attempt(${index}, () => [${use(d, subject(d, keepsPairs))}, re.lastIndex]);`),
    ];
  };
  return ['let re = /a/;', ...d.several(4, 8, trial).flat()];
}
