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

module.exports = { readSafely, title };
