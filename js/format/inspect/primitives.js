// The text of primitives and of keys.
const { escape, quote, quoteKey } = require('native:print');
const { lineBreak, remainder } = require('./text.js');

const MAX_UNSPLIT_LENGTH = 16;
const QUOTES_RESERVE = 4;

/** A string that is too long for its line is split after its own line ends. @param {Printer} printer @param {string} string @param {number} indent */
function stringText(printer, string, indent) {
  const excess = string.length - printer.maxCharacters;
  if (excess > 0) string = string.slice(0, printer.maxCharacters);
  const { length } = string;
  const splits = length > MAX_UNSPLIT_LENGTH && length + indent + QUOTES_RESERVE > printer.breakLength;
  const text =
    splits && !printer.tight && string.includes('\n')
      ? string
          .split(/(?<=\n)/)
          .map((line) => printer.style(quote(line), 'string'))
          .join(` +${lineBreak(indent + 2)}`)
      : printer.style(quote(string), 'string');
  return excess > 0 ? text + remainder(excess, 'character') : text;
}

/** Puts `_` between each three digits. @param {string} number */
function separated(number) {
  if (number.includes('e')) return number;
  const [whole, fraction] = number.split('.');
  const decimals = fraction ? `.${fraction.replace(/\d{3}(?=\d)/g, '$&_')}` : '';
  return whole.replace(/\d(?=(?:\d{3})+n?$)/g, '$&_') + decimals;
}

/** @param {Printer} printer @param {any} value @param {number} indent */
function primitiveText(printer, value, indent) {
  if (typeof value === 'string') return stringText(printer, value, indent);
  const kind = value === null ? 'null' : typeof value;
  let text = String(value);
  if (kind === 'number' || kind === 'bigint') {
    if (kind === 'bigint') text += 'n';
    else if (value === 0 && 1 / value < 0) text = '-0';
    if (printer.options.numericSeparator) text = separated(text);
  }
  return printer.stylize ? printer.style(text, kind) : text;
}

/** @param {Printer} printer @param {string | symbol} key */
function keyText(printer, key) {
  if (typeof key === 'symbol') return printer.style(escape(String(key)), 'symbol');
  if (key === '__proto__') return "['__proto__']";
  const text = quoteKey(key);
  return printer.stylize ? printer.style(text, text === key ? 'name' : 'string') : text;
}

module.exports = { keyText, primitiveText };
