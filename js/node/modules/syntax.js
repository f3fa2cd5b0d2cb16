// What a file's syntax says of the kind of module that it is.
const { lineOf } = require('native:stack');
const { findWord } = require('native:words');

const STATEMENT = /(?:import\s*(?:\s[^\s(:=]|[{*"'./])|export\s*(?:\s[^\s(:=]|[{*/]))/y;
const REDECLARED = /\b(?:let|const|class)\b[^=;]{0,200}\b(?:require|module|exports|__filename|__dirname)\b/;

/**
 * Tells an ES module from a CommonJS file with a mistake in it.
 * @param {any} error From compiling it as CommonJS.
 * @param {string} source
 */
function needsModule(error, source) {
  if (!(error instanceof SyntaxError)) return false;
  for (const at of [...findWord(source, 'import'), ...findWord(source, 'export')]) {
    STATEMENT.lastIndex = at;
    if (source[at - 1] !== '.' && STATEMENT.test(source)) return true;
  }
  if (error.message.includes('redefinition')) return REDECLARED.test(source);
  // The engine stops at the token after `await`, which may be on a later line.
  const lines = source.split('\n', lineOf(error));
  return /\bawait\b/.test(lines.slice(-3).join('\n'));
}

/**
 * The engine blames a wrapper's last line for a bracket that the file left open. This blames the file's end.
 * @param {any} error From compiling the wrapped file.
 * @param {string} source
 * @param {string} file
 */
function withinFile(error, source, file) {
  const lines = source.split('\n');
  if (lineOf(error) <= lines.length) return error;
  const column = lines[lines.length - 1].length + 1;
  const early = new SyntaxError('Unexpected end of input');
  early.stack = `${early}\n    at ${file}:${lines.length}:${column}`;
  return early;
}

module.exports = { needsModule, withinFile };
