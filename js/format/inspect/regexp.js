// Colours a regular expression: each level of nesting moves one step along a palette.
const { paint } = require('./colors.js');

// Named parts are an opener, a name and a closer, or a repeat's bounds.
const IN_PATTERN = /(\\[pPu]\{|\\k<|\(\?<(?![=!]))([^}>]*)([}>])|\{(\d+)(,?)(\d*)\}|\(\?<?[:=!]|\\x..|\\?[^]/y;
const IN_CLASS = /\\[pP]\{[^}]*\}|\\?[^]/y;

/** @param {string} text Such as `/a+/g`. @param {string[]} palette */
function highlight(text, palette) {
  const end = text.lastIndexOf('/');
  let output = '';
  let level = 2;
  let classStart = -1;
  /** @param {string} part @param {number} [shift] */
  const add = (part, shift = 0) => {
    if (part) output += paint(part, palette[(level + shift) % palette.length]);
  };

  add('/', -2);
  for (let at = 1; at < end;) {
    const reader = classStart < 0 ? IN_PATTERN : IN_CLASS;
    reader.lastIndex = at;
    const [token, opener, name, closer, min, comma, max] = /** @type {string[]} */ (reader.exec(text));
    if (classStart >= 0) {
      const isRange = token === '-' && at > classStart + 1 && text[at + 1] !== ']';
      add(token, token === ']' ? -1 : isRange ? 1 : 0);
      if (token === ']') classStart = -1;
    } else if (token[0] === '(') {
      add('(', -1);
      add((opener ?? token).slice(1), -1);
      add(name);
      add(closer, -1);
      level++;
    } else if (opener) {
      const shift = opener === '\\k<' ? -2 : -1;
      add(opener, shift);
      add(name, shift + 1);
      add(closer, shift);
    } else if (min) {
      add('{', -1);
      add(min, 1);
      add(comma);
      add(max, 1);
      add('}', -1);
    } else {
      if (token === ')') level--;
      if (token === '[') classStart = at;
      add(token, ')['.includes(token) ? -1 : '|*+?^$'.includes(token) ? 2 : token === '.' ? 1 : 0);
    }
    at += token.length;
  }
  add('/', -2);
  add(text.slice(end + 1), -1);
  return output;
}

module.exports = { highlight };
