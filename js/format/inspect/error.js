// How an error prints: its stack, under the name of its class.
const { stackOf } = require('../stack.js');
const { readSafely, title } = require('./text.js');

const FRAME = '\n    at';

/** @param {Printer} printer @param {any} error @param {number} level */
function stackText(printer, error, level) {
  const stack = readSafely(error, 'stack');
  const headline = () =>
    Error.prototype.toString.call({ name: readSafely(error, 'name'), message: readSafely(error, 'message') });
  if (!stack) return headline();
  if (typeof stack === 'string') return stackOf(error);
  return `${headline()}\n    ${printer.within(error, () => printer.inner(stack, level - 1, 4))}`;
}

/** Puts the name of a subclass where the stack has only the name that it inherited. @param {string} stack @param {Identity} identity @param {unknown} given */
function named(stack, identity, given) {
  const name = String(given);
  if (identity.name === null) {
    const kind = /^[A-Z][\w [\]()-]+(?=:|\n {4}at)|^[\w-]*Error$/.exec(stack)?.[0];
    const label = title(identity, kind ?? 'Error').trimEnd();
    return kind ? stack.replace(kind, label) : `${label}: ${stack}`;
  }
  if (!name.endsWith('Error') || !stack.startsWith(name) || !':\n'.includes(stack.charAt(name.length))) return stack;
  const label = title(identity, 'Error').trimEnd();
  return (label.includes(name) ? label : `${label} [${name}]`) + stack.slice(name.length);
}

/** Replaces a long run of frames that the cause's stack has too. @param {Printer} printer @param {string[]} frames @param {unknown} cause */
function foldCause(printer, frames, cause) {
  if (!(cause instanceof Error) || typeof readSafely(cause, 'stack') !== 'string') return;
  const stack = stackOf(cause);
  const theirs = stack.includes(FRAME) ? stack.slice(stack.indexOf(FRAME) + 1).split('\n') : [];
  for (let start = 0; start < frames.length - 3; start++) {
    const match = theirs.indexOf(frames[start]);
    let count = 0;
    while (match >= 0 && start + count < frames.length && frames[start + count] === theirs[match + count]) count++;
    if (count > 3) {
      const note = `    ... ${count - 2} lines matching cause stack trace ...`;
      frames.splice(start + 1, count - 2, printer.style(note, 'undefined'));
      return;
    }
  }
}

/** Replaces the frames of a recursion, past its first round. @param {Printer} printer @param {string[]} frames */
function foldRepeats(printer, frames) {
  for (let start = 0; start < frames.length; start++) {
    const period = frames.indexOf(frames[start], start + 1) - start;
    if (period < 1) continue;
    let end = start + period;
    while (frames[end] === frames[end - period]) end++;
    const rounds = Math.floor((end - start) / period) - 1;
    if (rounds * period < 3) continue;
    const above = rounds > 1 ? `${period} lines ${rounds} times...` : 'lines ...';
    const note = `    ... collapsed ${rounds * period} duplicate lines matching above ${above}`;
    frames.splice(start + period, rounds * period, printer.style(note, 'undefined'));
    start += period;
  }
}

/** Dims our own frames, and underlines the names of packages. @param {Printer} printer @param {string} frame */
function highlight(printer, frame) {
  if (/[( ]phased:/.test(frame)) return printer.style(frame, 'undefined');
  return frame.replace(/(?<=\/node_modules\/)(?:@[^/]*\/)?[^/]*/g, (name) => printer.style(name, 'module'));
}

/**
 * Also leaves in `keys` just the properties that the text does not show.
 * @param {Printer} printer @param {any} error @param {Identity} identity @param {(string | symbol)[]} keys
 */
function errorText(printer, error, identity, keys) {
  let stack = stackText(printer, error, identity.level);
  for (const key of printer.options.showHidden ? [] : ['name', 'message', 'stack']) {
    const value = keys.includes(key) && readSafely(error, key);
    if (keys.includes(key) && (typeof value !== 'string' || stack.includes(value))) keys.splice(keys.indexOf(key), 1);
  }
  if ('cause' in error && !keys.includes('cause')) keys.push('cause');
  if (Object.hasOwn(error, 'errors') && Array.isArray(readSafely(error, 'errors')) && !keys.includes('errors'))
    keys.push('errors');

  stack = named(stack, identity, readSafely(error, 'name') ?? 'Error');
  const message = readSafely(error, 'message');
  const messageAt = typeof message === 'string' ? stack.indexOf(message) : -1;
  const framesAt = stack.indexOf(FRAME, messageAt > 0 ? messageAt + message.length : 0);
  if (framesAt < 0) return printer.indented(`[${stack}]`);

  const frames = stack.slice(framesAt + 1).split('\n');
  foldCause(printer, frames, readSafely(error, 'cause'));
  if (frames.length > 10) foldRepeats(printer, frames);
  const lines = printer.options.colors ? frames.map((frame) => highlight(printer, frame)) : frames;
  return printer.indented(`${stack.slice(0, framesAt)}\n${lines.join('\n')}`);
}

module.exports = { errorText };
