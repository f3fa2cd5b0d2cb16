// MIME types, and other values with parameters.
const { isToken } = require('native:fetch');

const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;

/** HTTP has less white space than trimEnd() knows. @param {string} text */
function trimEnd(text) {
  let end = text.length;
  while (end && '\t\n\r '.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

/**
 * The first value of each parameter, by its lower-case name.
 * @param {string} text
 * @param {boolean} [escapes] False for a form's parts, where a backslash escapes nothing and any character may stand.
 */
function parametersOf(text, escapes = true) {
  const pattern = escapes
    ? /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\.?)*)"?[^;]*|([^;]*)))?/gs
    : /;[\t\n\r ]*([^;=]*)(?:=(?:"([^"]*)"?[^;]*|([^;]*)))?/gs;
  /** @type {Map<string, string>} */
  const parameters = new Map();
  for (const [, name, quoted, bare = ''] of text.matchAll(pattern)) {
    const value = (escapes ? quoted?.replace(/\\(.)/gs, '$1') : quoted) ?? (trimEnd(bare) || undefined);
    if (value === undefined || !isToken(name) || (escapes && NOT_QUOTABLE.test(value))) continue;
    if (!parameters.has(name.toLowerCase())) parameters.set(name.toLowerCase(), value);
  }
  return parameters;
}

/** @param {string | null} text */
function parseMimeType(text) {
  const essence = text?.split(';', 1)[0].trim().toLowerCase() ?? '';
  const halves = essence.split('/');
  if (!text || halves.length !== 2 || !halves.every(isToken)) return undefined;
  return { essence, parameters: parametersOf(text) };
}

/** @param {string} value */
const quote = (value) => (isToken(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`);

/** In its usual spelling, or "" if it is invalid. @param {string | null} text */
function normalMimeType(text) {
  const type = parseMimeType(text);
  if (!type) return '';
  return type.essence + [...type.parameters].map(([name, value]) => `;${name}=${quote(value)}`).join('');
}

module.exports = { NOT_QUOTABLE, normalMimeType, parametersOf, parseMimeType, quote, trimEnd };
