// Adding and removing terminal escape codes.
const { wantsColor } = require('native:print');
const { invalidArgType } = require('../../format/errors.js');
const { colors } = require('../../format/inspect/colors.js');
const { validateBoolean, validateOneOf, validateString } = require('../../format/validate.js');

// A command that ends in a terminator, such as a link; else a control sequence.
const ESCAPES =
  // eslint-disable-next-line no-control-regex
  /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|[\x1b\x9b][[\]()#;?]*(?:\d{1,4}(?:[;:]\d{0,4})*)?[\dA-PR-TZcf-nq-uy=><~]/g;

/** @param {string} text */
function stripVTControlCharacters(text) {
  validateString(text, 'str');
  return text.replace(ESCAPES, '');
}

/** What turns a format on and off. @param {any} format @returns {(string | number)[]} */
function codesOf(format) {
  const hex = /^#([\da-f]{3}|[\da-f]{6})$/i.exec(typeof format === 'string' ? format : '')?.[1];
  if (hex) {
    const pairs = (hex.length === 3 ? hex.replace(/./g, '$&$&') : hex).match(/../g) ?? [];
    return [`38;2;${pairs.map((pair) => parseInt(pair, 16)).join(';')}`, 39];
  }
  validateOneOf(format, 'format', Object.getOwnPropertyNames(colors));
  return colors[format];
}

/** @param {any} stream */
function takesColor(stream) {
  if (stream === undefined) return wantsColor(require('native:host').isTerminal(1));
  if (typeof stream?.write !== 'function' && typeof stream?.getWriter !== 'function') {
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  return wantsColor(Boolean(stream.isTTY));
}

/** @param {string | string[]} format @param {string} text @param {{validateStream?: boolean, stream?: unknown}} [options] */
function styleText(format, text, { validateStream = true, stream } = {}) {
  validateString(text, 'text');
  validateBoolean(validateStream, 'options.validateStream');
  const styles = [format]
    .flat()
    .filter((name) => name !== 'none')
    .map(codesOf);
  if (validateStream && !takesColor(stream)) return text;

  let [before, inside, after] = ['', text, ''];
  for (const [on, off] of styles) {
    const [open, close] = [`\x1b[${on}m`, `\x1b[${off}m`];
    // Where a nested style ends, this one goes on. Bold and dim share the code that ends them.
    const resumed = off === 22 ? close + open : open;
    inside = inside.replaceAll(close, (_, at, whole) => (at + close.length < whole.length ? resumed : close));
    before += open;
    after = close + after;
  }
  return before + inside + after;
}

module.exports = { stripVTControlCharacters, styleText };
