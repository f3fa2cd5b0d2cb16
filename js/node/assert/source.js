// The text of the call that a script made to assert.
const host = require('native:host');
const { scriptFrames } = require('../util/frames.js');

/** @param {string} file */
function sourceOf(file) {
  if (file === host.options.file && host.options.source !== undefined) return host.options.source;
  try {
    return host.readText(file.startsWith('file:') ? require('../lib/url.js').fileURLToPath(file) : file);
  } catch {
    return '';
  }
}

/** As much of it as stands on its first line, or nothing if that cannot be read. */
function callText() {
  const [frame] = scriptFrames(1);
  const line = frame && sourceOf(frame.getFileName() ?? '').split(/\r?\n/)[Number(frame.getLineNumber()) - 1];
  // The column is that of the function's name, or of the call's opening bracket.
  const bracket = line ? line.indexOf('(', Number(frame.getColumnNumber()) - 1) : -1;
  if (bracket < 0) return undefined;
  let start = bracket;
  while (start > 0 && /[\w$.?]/.test(line[start - 1])) start--;
  let depth = 0;
  for (const { 0: token, index } of line.slice(bracket).matchAll(/(["'`])(?:\\.|(?!\1).)*\1|[()]/g)) {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    if (depth === 0) return line.slice(start, bracket + index + 1);
  }
  return line.slice(start);
}

module.exports = { callText };
