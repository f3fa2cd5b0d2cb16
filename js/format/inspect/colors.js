// Terminal colours, and which kind of value gets which.

/** The codes that turn each on and off. @type {Record<string, [number, number]>} */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
});

const HUES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];
const BRIGHT_HUES = ['Gray', ...HUES.slice(1).map((hue) => `${hue}Bright`)];

/** @param {string[]} hues @param {number} first */
function addHues(hues, first) {
  hues.forEach((hue, i) => (colors[hue[0].toLowerCase() + hue.slice(1)] = [first + i, 39]));
  hues.forEach((hue, i) => (colors[`bg${hue}`] = [first + 10 + i, 49]));
}

addHues(HUES, 30);
Object.assign(colors, { framed: [51, 54], overlined: [53, 55] });
addHues(BRIGHT_HUES, 90);

for (const [name, aliases] of Object.entries({
  gray: ['grey', 'blackBright'],
  bgGray: ['bgGrey', 'bgBlackBright'],
  dim: ['faint'],
  strikethrough: ['crossedout', 'strikeThrough', 'crossedOut'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  doubleunderline: ['doubleUnderline'],
})) {
  for (const alias of aliases) {
    Object.defineProperty(colors, alias, {
      get: () => colors[name],
      set(codes) {
        colors[name] = codes;
      },
      configurable: true,
    });
  }
}

/** @param {string} text @param {string} color */
const paint = (text, color) => (colors[color] ? `\x1b[${colors[color][0]}m${text}\x1b[${colors[color][1]}m` : text);

/** @param {string} text @returns {string} */
const highlightRegExp = (text) => require('./regexp.js').highlight(text, highlightRegExp.colors);
highlightRegExp.colors = ['green', 'red', 'yellow', 'cyan', 'magenta'];

/** @type {Record<string, string | ((text: string) => string)>} */
const styles = Object.assign(Object.create(null), {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: highlightRegExp,
  module: 'underline',
});

/** @param {string} text @param {string} kind */
function stylizeWithColor(text, kind) {
  const style = styles[kind];
  return typeof style === 'function' ? style(text) : paint(text, style);
}

module.exports = { colors, paint, styles, stylizeWithColor };
