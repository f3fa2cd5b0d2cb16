// Small pieces of inspected text.

/**
 * What precedes an object's bracket: `Map(2) `, `Foo [tag] `, `[Object: null prototype] `.
 * @param {{name: string | null, tag: string}} identity
 * @param {string} kind What to call it if it has no prototype.
 * @param {string} [size]
 */
function title({ name, tag }, kind, size = '') {
  if (name === null) return `[${kind}${size}: null prototype] ${tag && tag !== kind ? `[${tag}] ` : ''}`;
  const at = name.indexOf(tag);
  const next = name.charAt(at + tag.length);
  const implied = !tag || (at >= 0 && (!next || next !== next.toLowerCase()));
  return `${name}${size} ${implied ? '' : `[${tag}] `}`;
}

/** A property, or nothing if reading it throws. @param {any} object @param {PropertyKey} key */
function readSafely(object, key) {
  try {
    return object[key];
  } catch {
    return undefined;
  }
}

/** @param {number} indent */
const lineBreak = (indent) => '\n'.padEnd(indent + 1);

/** `... 2 more items`. @param {number} count @param {string} noun */
const remainder = (count, noun) => `... ${count} more ${noun}${count > 1 ? 's' : ''}`;

/** `01 02 ... 3 more bytes`. @param {Uint8Array} bytes @param {number} max */
function hexBytes(bytes, max) {
  const shown = Math.min(bytes.length, Math.max(0, Math.floor(max)) || 0);
  const text = require('native:print').hex(bytes, shown);
  return shown < bytes.length ? `${text} ${remainder(bytes.length - shown, 'byte')}` : text;
}

module.exports = { hexBytes, lineBreak, readSafely, remainder, title };
