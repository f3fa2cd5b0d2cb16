// MIME types, and other values with parameters.
const { isToken } = require('native:fetch');

/**
 * The first value of each parameter, by its lower-case name.
 * @param {string} text
 * @param {boolean} [escapes] Whether a backslash escapes within quotes; in a form's parts it does not.
 */
function parametersOf(text, escapes = true) {
  const pattern = escapes
    ? /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\.?)*)"?[^;]*|([^;]*)))?/gs
    : /;[\t\n\r ]*([^;=]*)(?:=(?:"([^"]*)"?[^;]*|([^;]*)))?/gs;
  /** @type {Map<string, string>} */
  const parameters = new Map();
  for (const [, name, quoted, bare] of text.matchAll(pattern)) {
    const key = name.toLowerCase();
    const value = (escapes ? quoted?.replace(/\\(.)/gs, '$1') : quoted) ?? (bare?.trimEnd() || undefined);
    if (value !== undefined && isToken(key) && !parameters.has(key)) parameters.set(key, value);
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

/** In its usual spelling, or "" if it is invalid. @param {string | null} text */
function normalMimeType(text) {
  const type = parseMimeType(text);
  if (!type) return '';
  const quote = (/** @type {string} */ value) => (isToken(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`);
  return type.essence + [...type.parameters].map(([name, value]) => `;${name}=${quote(value)}`).join('');
}

module.exports = { normalMimeType, parametersOf, parseMimeType };
