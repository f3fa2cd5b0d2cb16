// The report of a fatal error: where it was thrown, that line of source, and the error.
const host = require('native:host');
const { stackOf } = require('../../format/stack.js');

const PLACE = /^ {4}at (?:async )?(?:.*? \()?(?!phased:)([^\s(].*?):(\d+):(\d+)\)?$/gm;
const MAX_LINE = 1000;

/** @param {string} file As a stack shows it. */
function sourceOf(file) {
  const path = file.startsWith('file://') ? require('../modules/urls.js').toPath(file) : file;
  const { source, file: name } = host.options;
  return source !== undefined && path.endsWith(name) ? source : host.readText(path);
}

/** The first place on the stack that is the script's, with a mark under its column. @param {string} stack */
function excerpt(stack) {
  const place = [...stack.matchAll(PLACE)].find(([frame]) => !frame.includes('(phased:'));
  // An error from `vm` begins with an excerpt of its own.
  if (!place || /^.*:-?\d+\n.*\n\s*\^\n\n/.test(stack)) return '';
  const [, file, row, column] = place;
  const lines = sourceOf(file).split(/\r?\n/);
  const number = Number(row);
  const line = lines[number - 1];
  if (line.length > MAX_LINE) return `${file}:${number}\n\n`;
  const before = line.slice(0, Math.max(0, Number(column) - 1));
  const thrown = /\bthrow\s+(?:new\s+)?[\w$.]*$/.exec(before);
  return `${file}:${number}\n${line}\n${before.slice(0, thrown?.index).replace(/[^\t]/g, ' ')}^\n\n`;
}

/**
 * The text of the first maker that does not throw: a getter may, and a source file may be gone.
 * @param {(() => string)[]} makers
 */
function firstOf(...makers) {
  for (const make of makers) {
    try {
      return make();
    } catch {
      continue;
    }
  }
  return '';
}

/** @param {any} error */
function report(error) {
  const stack = firstOf(() => (typeof error.stack === 'string' ? stackOf(error) : ''));
  const text = firstOf(
    () => (typeof error === 'string' ? error : require('../../format/inspect/inspect.js').inspect(error)),
    () => stack || String(error),
  );
  const hint = firstOf(() => require('./browser-hint.js').browserHint(error));
  host.write(2, `${firstOf(() => excerpt(stack))}${stack ? '' : 'Uncaught '}${text}\n${hint}`);
}

module.exports = { report };
