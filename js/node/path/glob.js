// Glob patterns: `*`, `**`, `?`, `[a-z]`, `{a,b}`, `{1..9}` and `@(a|b)`. A wildcard matches no leading dot.

/** One part of a path: a name, a test of names, or `**`. @typedef {string | RegExp | typeof ANY_DEPTH} Part */

const ANY_DEPTH = Symbol('**');
const MAX_EXPANSIONS = 100_000;

/** @type {Record<string, string>} */
const CLASSES = {
  alnum: '\\p{L}\\p{Nl}\\p{Nd}',
  alpha: '\\p{L}\\p{Nl}',
  ascii: '\\x00-\\x7f',
  blank: '\\p{Zs}\\t',
  cntrl: '\\p{Cc}',
  digit: '\\p{Nd}',
  graph: '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}',
  lower: '\\p{Ll}',
  print: '\\P{C}',
  punct: '\\p{P}',
  space: '\\s',
  upper: '\\p{Lu}',
  word: '\\p{L}\\p{Nl}\\p{Nd}\\p{Pc}',
  xdigit: 'A-Fa-f0-9',
};

/**
 * The items of the bracketed list that opens at `start`, and where it ends.
 * @param {string} text @param {number} start @param {string} marks What opens, separates and closes.
 */
function listAt(text, start, [opens, separates, closes]) {
  const items = [];
  for (let at = start + 1, from = at, depth = 0; at < text.length; at++) {
    if (text[at] === opens) depth++;
    else if (depth) depth -= Number(text[at] === closes);
    else if (text[at] === separates || text[at] === closes) {
      items.push(text.slice(from, at));
      if (text[at] === closes) return { items, end: at + 1 };
      from = at + 1;
    }
  }
  return undefined;
}

const tooMany = () => new RangeError(`A glob pattern may expand to at most ${MAX_EXPANSIONS} patterns`);

/** `1..9`, `01..10..3` or `a..f`. @param {string} text */
function sequenceOf(text) {
  const [, first, last, step = 1] =
    /^(-?\d+)\.\.(-?\d+)(?:\.\.-?(\d+))?$/.exec(text) ?? /^([a-z])\.\.([a-z])(?:\.\.-?(\d+))?$/i.exec(text) ?? [];
  if (first === undefined) return undefined;
  const letters = Number.isNaN(+first);
  const [from, to] = [first, last].map((end) => (letters ? end.charCodeAt(0) : +end));
  const stride = +step || 1;
  const length = Math.floor(Math.abs(to - from) / stride) + 1;
  if (length > MAX_EXPANSIONS) throw tooMany();
  const width = /(?:^|\.)-?0\d/.test(text) ? Math.max(first.length, last.length) : 0;
  return Array.from({ length }, (_, index) => {
    const value = from + index * stride * Math.sign(to - from);
    if (letters) return String.fromCharCode(value);
    return value < 0 ? `-${`${-value}`.padStart(width - 1, '0')}` : `${value}`.padStart(width, '0');
  });
}

/** @param {string} pattern @param {string[]} patterns Gains them. */
function expandBraces(pattern, patterns = []) {
  for (let at = -1; (at = pattern.indexOf('{', at + 1)) >= 0;) {
    const list = listAt(pattern, at, '{,}');
    const choices = list && (list.items.length > 1 ? list.items : sequenceOf(list.items[0]));
    if (!choices) continue;
    for (const choice of choices) expandBraces(pattern.slice(0, at) + choice + pattern.slice(list.end), patterns);
    return patterns;
  }
  if (patterns.push(pattern) > MAX_EXPANSIONS) throw tooMany();
  return patterns;
}

/** @param {string} text */
const literal = (text) => text.replace(/[$(-+./?[-^{-}]/g, '\\$&');

/** What stands between square brackets. A range that runs backwards is empty. @param {string} set */
const setSource = (set) =>
  set.replace(/\[:(\w+):\]|(.)-(.)|./gsu, (token, name, from, to) => {
    const member = (/** @type {string} */ text) => literal(text).replace('-', '\\-');
    if (from) return from.codePointAt(0) > to.codePointAt(0) ? '' : `${member(from)}-${member(to)}`;
    return name && Object.hasOwn(CLASSES, name) ? CLASSES[name] : member(token);
  });

const SET = /\[([!^]?)((?:\[:\w+:\]|[^])(?:\[:\w+:\]|[^\]])*)\]/uy;

/**
 * @param {string} glob Of one part of a path, or a piece of that.
 * @param {boolean} first Whether it begins the part.
 * @param {string} after The source of what follows it, for `!(a)`, which is about the whole name.
 * @returns {string}
 */
function toSource(glob, first, after = '') {
  let source = '';
  for (let at = 0; at < glob.length;) {
    const mark = glob[at];
    const noDot = first && at === 0 ? '(?!\\.)' : '';
    const list = '@?*+!'.includes(mark) && glob[at + 1] === '(' && listAt(glob, at + 1, '(|)');
    if (list) {
      const rest = toSource(glob.slice(list.end), false, after);
      const any = `(?:${list.items.map((item) => toSource(item, Boolean(noDot), rest + after)).join('|')})`;
      if (mark === '!') return `${source}${noDot}(?!${any}${rest}${after}$)[^]*?${rest}`;
      return source + any + (mark === '@' ? '' : mark) + rest;
    }
    SET.lastIndex = at;
    const set = mark === '[' && SET.exec(glob);
    if (set) source += `${set[0] === '[.]' ? '' : noDot}[${set[1] && '^'}${setSource(set[2])}]`;
    else if (mark === '*') source += glob[at - 1] === '*' ? '' : `${noDot}[^]*`;
    else source += mark === '?' ? `${noDot}[^]` : literal(mark);
    at += set ? set[0].length : 1;
  }
  return source;
}

/** @param {string} text @returns {Part} */
function partOf(text) {
  if (text === '**') return ANY_DEPTH;
  return /[*?]|\[.+\]|[@+!]\(.*\)/s.test(text) ? new RegExp(`^(?!$)${toSource(text, true)}$`, 'u') : text;
}

/**
 * Each pattern that the braces stand for, in parts. The first is empty if it is absolute, and the last if it wants
 * a folder. A `.` is left only at the start.
 * @param {string} pattern
 * @returns {Part[][]}
 */
function compile(pattern) {
  return [...new Set(expandBraces(pattern.replaceAll('\\', '/')))].map((glob) => {
    /** @type {string[]} */
    const texts = [];
    glob.split(/\/+/).forEach((text, index) => {
      const previous = texts.at(-1);
      if (text === '..' && previous && !['.', '..', '**'].includes(previous)) texts.pop();
      else if (text === '.' ? index === 0 : text !== '**' || previous !== '**') texts.push(text);
    });
    return texts.map(partOf);
  });
}

/** @param {string | RegExp} part @param {string} name */
const fits = (part, name) => (typeof part === 'string' ? part === name : part.test(name));

/** @param {string[]} names @param {Part[]} parts */
function matchesParts(names, parts) {
  // How many names the parts so far can account for.
  let counts = [0];
  for (let index = parts[0] === '.' && parts.length > 1 ? 1 : 0; index < parts.length && counts.length; index++) {
    const part = parts[index];
    if (part === ANY_DEPTH) {
      const reached = new Set(counts);
      for (const count of reached) if (count < names.length && names[count][0] !== '.') reached.add(count + 1);
      // At the end it needs something to match, if only the nothing after a final slash.
      const before = counts;
      counts = [...reached].filter(
        (count) => index < parts.length - 1 || !before.includes(count) || reached.has(count - 1),
      );
    } else
      counts = counts.filter((count) => count < names.length && fits(part, names[count])).map((count) => count + 1);
  }
  return counts.includes(names.length) || (names.at(-1) === '' && counts.includes(names.length - 1));
}

/** @param {string} pattern @returns {(path: string) => boolean} For normal paths. */
function matcher(pattern) {
  const patterns = compile(pattern);
  return (path) => {
    const names = path.split('/');
    return patterns.some((parts) => matchesParts(names, parts));
  };
}

/** @param {string} path @param {string} pattern */
const matches = (path, pattern) => matcher(pattern)(path);

module.exports = { ANY_DEPTH, compile, fits, matcher, matches };
